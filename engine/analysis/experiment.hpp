#pragma once

#include "engine/analysis/fitting.hpp"
#include "engine/analysis/importing.hpp"
#include "engine/analysis/reporting.hpp"

namespace stakes {

// A command that belongs to one task.
class TaskCommand {
public:
    struct Entry {
        std::string name;
        std::string help;
        std::unique_ptr<TaskCommand> (*make)();
    };

    virtual ~TaskCommand() = default;
    virtual Options options() = 0;
    virtual std::string run() = 0;  // returns its output
};

// All that the program knows of one task, by job. Only the first is needed.
struct Experiment {
    TaskType type;
    std::shared_ptr<const Fitting> fitting;
    std::shared_ptr<const Importing> importing;
    std::shared_ptr<const Reporting> reporting = std::make_shared<Reporting>();
    std::vector<TaskCommand::Entry> commands;

    Models models() const { return fitting ? fitting->models() : Models(); }
};

}  // namespace stakes
