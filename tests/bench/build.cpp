#include <sys/resource.h>

#include "engine/core/error.hpp"
#include "tests/bench/bench.hpp"

namespace stakes::bench {
namespace {

double children_cpu_seconds() {
    rusage used{};
    getrusage(RUSAGE_CHILDREN, &used);
    const auto seconds = [](const timeval& time) {
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    };
    return seconds(used.ru_utime) + seconds(used.ru_stime);
}

// What a first ./run does, with no compiler cache.
double clean_build_cpu_seconds(const std::string& option) {
    const Scratch folder;
    const double before = children_cpu_seconds();
    for (const Names& step :
         {Names{"cmake", "-S", STAKES_SOURCE, "-B", folder / "", "-G", "Ninja", "-DSTAKES_TESTS=0", option},
          {"ninja", "-C", folder / "", "stakes"}}) {
        const Ended ended = Process(step, {"CCACHE_DISABLE=1"}).wait(3600);
        if (ended.status != 0) fail("{} failed: {}{}", step[0], ended.out, ended.err);
    }
    return children_cpu_seconds() - before;
}

}  // namespace

void build(const Peers& /*peers*/) {
    const double usual = clean_build_cpu_seconds("-DSTAKES_UNITY=ON");
    const double file_by_file = clean_build_cpu_seconds("-DSTAKES_UNITY=OFF");
    fmt::print("A clean build takes {:.0f} s of CPU time, against {:.0f} s file by file: {:.2f}\n", usual, file_by_file,
               usual / file_by_file);
}

}  // namespace stakes::bench
