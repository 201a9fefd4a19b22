#include <sys/wait.h>
#include <unistd.h>

#include "engine/core/error.hpp"
#include "tests/bench/bench.hpp"

namespace stakes::bench {

Ended must(const Names& arguments, const Names& environment) {
    Ended ended = run_stakes(arguments, environment);
    if (ended.status != 0) fail("stakes {} failed: {}", join(arguments, " "), ended.err);
    return ended;
}

double median_seconds(const Names& arguments, int runs) {
    Sample times(runs);
    for (double& time : times) time = must(arguments).seconds;
    return quantile(times, 0.5);
}

double median_cpu_seconds(const Names& arguments, int runs) {
    Sample times(runs);
    for (double& time : times) time = must(arguments).cpu_seconds;
    return quantile(times, 0.5);
}

double seconds_for(const std::function<void()>& action) {
    const Nanoseconds began = now_ns();
    action();
    return to_ms(now_ns() - began) / 1000;
}

double number_after(const std::string& text, const std::string& label) {
    const auto at = text.find(label);
    if (at == std::string::npos) fail("found no \"{}\" in: {}", label, text);
    return std::stod(text.substr(at + label.size()));
}

}  // namespace stakes::bench

int main(int count, char** arguments) {
    using namespace stakes;
    struct Benchmark {
        std::string name;
        void (*run)(const bench::Peers&);
        bool by_default;
    };
    const std::vector<Benchmark> all{{"memory", bench::memory, true},
                                     {"frames", bench::frames, true},
                                     {"keys", bench::keys, true},
                                     {"launch", bench::launch, true},
                                     {"bandit", bench::bandit, true},
                                     {"pooled", bench::pooled, true},
                                     {"solver", bench::solver, true},
                                     {"recovery", bench::recovery, true},
                                     {"commands", bench::commands, true},
                                     {"approximation", bench::approximation, true},
                                     {"exact", bench::exact, false},
                                     {"kills", bench::kills, false},
                                     {"build", bench::build, false},
                                     {"draws", bench::draws, true},
                                     {"own-model", bench::own_model, true},
                                     {"standard-tasks", bench::standard_tasks, true},
                                     {"tables", bench::tables, true},
                                     {"doubts", bench::doubts, false},
                                     {"best", bench::best, false},
                                     {"stan", bench::stan, false},
                                     {"calibration", bench::calibration, false},
                                     {"comparison", bench::comparison, false}};
    try {
        Names chosen(arguments + 1, arguments + count);
        bench::Peers peers;
        if (const int at = index_of(chosen, "--peers"); at >= 0) {
            peers = std::filesystem::absolute(chosen.at(at + 1));
            chosen.erase(chosen.begin() + at, chosen.begin() + at + 2);
        }
        for (const std::string& name : chosen) {
            if (index_of(names_of(all), name) < 0)
                refuse("usage: ./run bench [--peers FOLDER] [NAME...]. {}", suggest(name, names_of(all)));
        }
        std::setvbuf(stdout, nullptr, _IOLBF, 0);
        for (const Benchmark& benchmark : all) {
            if (chosen.empty() ? !benchmark.by_default : index_of(chosen, benchmark.name) < 0) continue;
            fmt::print("\n== {} ==\n", benchmark.name);
            // Each in a process of its own, or the commands that it starts would inherit the others' peak memory.
            if (fork() == 0) {
                const Sandbox sandbox;
                benchmark.run(peers);
                return 0;
            }
            if (int status = 1; wait(&status) < 0 || status != 0) return 1;
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
