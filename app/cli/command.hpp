#pragma once

#include "app/lab/lab.hpp"
#include "engine/core/message.hpp"
#include "engine/core/option.hpp"

namespace stakes {

inline Option study_option(std::string& study) { return {"study", "The study's folder", &study, true}; }

class Command {
public:
    virtual ~Command() = default;
    virtual Options options(const Lab& lab) = 0;
    // Returns the exit status. Throwing InputError gives 2, and anything else 1.
    virtual int run(const Lab& lab, const Work& work) = 0;

    bool json_messages = false;  // the console asks for them, so that it need not read sentences
};

namespace command {
#define COMMAND(function, name, help) std::unique_ptr<Command> function();
#include "app/cli/list.inc"
#undef COMMAND
}  // namespace command

int run_command_line(const Lab& lab, int count, const char* const* arguments);

// Results go to standard output, and everything else to standard error.
void print(std::string_view text);
void print(const Table& table, const std::string& format);  // table, csv or json
void tell(const std::string& message);
void tell(const Names& lines);
void announce(const Message& message, bool as_json);
// Empty unless someone is at the terminal to answer.
std::optional<std::string> ask(const std::string& question);

}  // namespace stakes
