#include "engine/core/parallel.hpp"

#include <algorithm>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace stakes {

std::vector<Chunk> chunks_of(std::size_t count, std::size_t size) {
    std::vector<Chunk> chunks;
    for (std::size_t first = 0; first < count; first += size) chunks.push_back({first, std::min(count, first + size)});
    return chunks;
}

void parallel_for(const Work& work, std::string_view what, std::size_t count,
                  const std::function<void(std::size_t)>& job) {
    std::atomic<std::size_t> next = 0;
    std::mutex guard;
    std::size_t done = 0;
    std::size_t failed_at = count;
    std::exception_ptr failure;
    const auto worker = [&] {
        for (std::size_t index = next++; index < count; index = next++) {
            try {
                if (work.cancel != nullptr && *work.cancel) throw Cancelled();
                job(index);
                if (!work.report) continue;
                const std::scoped_lock lock(guard);
                work.report(what, ++done, count);
            } catch (...) {
                next = count;
                const std::scoped_lock lock(guard);
                if (index < failed_at) {
                    failed_at = index;
                    failure = std::current_exception();
                }
            }
        }
    };
    {
        const std::size_t threads = work.threads > 0 ? work.threads : std::thread::hardware_concurrency();
        std::vector<std::jthread> helpers;
        try {
            for (std::size_t started = 1; started < std::min(threads, count); ++started) helpers.emplace_back(worker);
        } catch (const std::system_error&) {
            // There is no memory for another thread's stack, so fewer threads do the work.
        }
        worker();
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace stakes
