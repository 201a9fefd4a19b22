#pragma once

#include <sys/types.h>

#include "tests/support/sandbox.hpp"

namespace stakes {

struct Ended {
    int status = -1;  // 128 plus the signal, if one ended it
    std::string out;
    std::string err;
    double seconds = 0;
    double cpu_seconds = 0;
    double peak_mb = 0;
};

// A child of this process, ended by its id when this goes out of scope. `environment` holds NAME=VALUE.
class Process {
public:
    explicit Process(Names words, const Names& environment = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    bool running();
    void signal(int number);
    // Kills it if it outlasts the limit.
    Ended wait(double most_seconds = 600);
    std::string out() const { return contents(logs_ / "out"); }

private:
    Scratch logs_;
    pid_t id_ = 0;
    Nanoseconds began_ns_;
    Ended ended_;
};

Names stakes_command(Names arguments);
// File permissions bind it even if the tests run as root.
Ended run_stakes_unprivileged(Names arguments);
Ended run_stakes(Names arguments, const Names& environment = {});

// Polls until `condition` holds. Returns whether it did in time.
bool eventually(const std::function<bool()>& condition, double most_seconds = 30);

}  // namespace stakes
