#pragma once

#include "app/lab/lab.hpp"

namespace stakes {

// A name without dashes is positional. A bool is a flag, and a list may be repeated.
struct Option {
    std::string name;
    std::string help;
    Field target;
    bool required = false;
    Names choices;
    double min = -infinity;
    double max = infinity;
    int count = 0;  // the exact number of values, for a list
};

inline Option bounded(std::string name, std::string help, Field target, double min, double max) {
    return {.name = std::move(name), .help = std::move(help), .target = target, .min = min, .max = max};
}

inline Option study_option(std::string& study) { return {"study", "The study's folder", &study, true}; }

using Options = std::vector<Option>;

inline Options operator+(Options first, const Options& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

class Command {
public:
    virtual ~Command() = default;
    virtual Options options() = 0;
    // Returns the exit status. Throwing InputError gives 2, and anything else 1.
    virtual int run(const Lab& lab, const Work& work) = 0;
};

namespace command {
#define COMMAND(function, name, help) std::unique_ptr<Command> function();
#include "app/cli/list.inc"
#undef COMMAND
}  // namespace command

int run_command_line(int count, const char* const* arguments);

// Results go to standard output, and everything else to standard error.
void print(std::string_view text);
void print(const Table& table, const std::string& format);  // table, csv or json
void tell(const std::string& message);
// Empty unless someone is at the terminal to answer.
std::optional<std::string> ask(const std::string& question);

}  // namespace stakes
