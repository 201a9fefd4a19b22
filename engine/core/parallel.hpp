#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <string_view>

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
};

// Calls job(0) to job(count - 1). Jobs write to their own index, so results do not depend on the threads.
void parallel_for(const Work& work, std::string_view what, std::size_t count,
                  const std::function<void(std::size_t)>& job);

}  // namespace stakes
