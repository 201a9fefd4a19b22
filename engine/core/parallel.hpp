#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <string_view>
#include <vector>

namespace stakes {

struct Cancelled : std::exception {
    const char* what() const noexcept override { return "cancelled"; }
};

// How long work runs: on how many threads, who hears of its progress, and whether to give up.
struct Work {
    int threads = 0;  // 0 uses every core
    // May be called from several threads at once.
    std::function<void(std::string_view what, std::size_t done, std::size_t total)> report;
    const std::atomic<bool>* cancel = nullptr;

    static Work serial() { return {.threads = 1}; }
    Work unreported() const { return {threads, nullptr, cancel}; }
};

struct Chunk {
    std::size_t first;
    std::size_t end;

    std::size_t size() const { return end - first; }
};

// Cuts `count` people into chunks of a fixed size, so that sums over the chunks do not depend on the threads.
std::vector<Chunk> chunks_of(std::size_t count, std::size_t size);

// Calls job(0) to job(count - 1). Jobs write to their own index, so results do not depend on the threads.
void parallel_for(const Work& work, std::string_view what, std::size_t count,
                  const std::function<void(std::size_t)>& job);

}  // namespace stakes
