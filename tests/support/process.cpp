#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "engine/core/error.hpp"

namespace stakes {
namespace {

std::vector<char*> pointers(Names& words) {
    std::vector<char*> found;
    for (std::string& word : words) found.push_back(word.data());
    found.push_back(nullptr);
    return found;
}

}  // namespace

Process::Process(Names words, const Names& environment) {
    Names variables = environment;
    for (char** inherited = environ; *inherited != nullptr; ++inherited) {
        const std::string name = split(*inherited, '=')[0] + '=';
        if (std::ranges::none_of(environment, [&](const std::string& own) { return own.starts_with(name); }))
            variables.emplace_back(*inherited);
    }
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, 1, (logs_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&files, 2, (logs_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
    began_ns_ = now_ns();
    const int error =
        posix_spawnp(&id_, words[0].c_str(), &files, nullptr, pointers(words).data(), pointers(variables).data());
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) fail("cannot start {}", words[0]);
}

Process::~Process() {
    signal(SIGTERM);
    if (eventually([&] { return !running(); }, 5)) return;
    signal(SIGKILL);
    waitpid(id_, nullptr, 0);
}

bool Process::running() {
    int status = 0;
    rusage usage{};
    if (ended_.status >= 0) return false;
    if (wait4(id_, &status, WNOHANG, &usage) == 0) return true;
    ended_ = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
              .seconds = to_ms(now_ns() - began_ns_) / 1000,
              .cpu_seconds = static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                             static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
              .peak_mb = static_cast<double>(usage.ru_maxrss) / 1024};
    return false;
}

void Process::signal(int number) {
    if (running()) kill(id_, number);
}

Ended Process::wait(double most_seconds) {
    while (!eventually([&] { return !running(); }, most_seconds)) signal(SIGKILL);
    ended_.out = out();
    ended_.err = contents(logs_ / "err");
    return ended_;
}

Names stakes_command(Names arguments) {
    arguments.insert(arguments.begin(), STAKES_BUILD "/stakes");
    return arguments;
}

Ended run_stakes_unprivileged(Names arguments) {
    Names command = stakes_command(std::move(arguments));
    if (geteuid() == 0) command.insert(command.begin(), {"setpriv", "--bounding-set=-dac_override"});
    return Process(command).wait();
}

Ended run_stakes(Names arguments, const Names& environment) {
    return Process(stakes_command(std::move(arguments)), environment).wait(3600);
}

bool eventually(const std::function<bool()>& condition, double most_seconds) {
    for (const Nanoseconds began = now_ns(); !condition();
         sleep_ms(std::min(20.0, 0.5 + to_ms(now_ns() - began) / 200))) {
        if (to_ms(now_ns() - began) > 1000 * most_seconds) return false;
    }
    return true;
}

}  // namespace stakes
