#include <CLI/CLI.hpp>

#include "app/cli/command.hpp"
#include "app/cli/pasting.hpp"
#include "app/cli/terminal.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

struct Entry {
    std::string name;
    std::string help;
    std::function<std::unique_ptr<Command>()> make;
};

struct OfTask : Command {
    explicit OfTask(const TaskCommand::Entry& entry) : command(entry.make()) {}

    Options options(const Lab& /*lab*/) override { return command->options(); }
    int run(const Lab& /*lab*/, const Work& /*work*/) override {
        print(command->run());
        return 0;
    }

    std::unique_ptr<TaskCommand> command;
};

std::vector<Entry> all_commands(const Lab& lab) {
    std::vector<Entry> all{
#define COMMAND(function, name, help) {name, help, command::function},
#include "app/cli/list.inc"
#undef COMMAND
    };
    for (const Experiment& experiment : lab.experiments()) {
        for (const TaskCommand::Entry& entry : experiment.commands)
            all.push_back({entry.name, entry.help, [&entry] { return std::make_unique<OfTask>(entry); }});
    }
    return all;
}

double number_for(const Option& option, const std::string& text, bool whole) {
    const double number = to_number(text).value_or(missing);
    if (option.admits(number, whole)) return number;
    refuse("{} is {}, but must be a {}number{}", option.name, text, whole ? "whole " : "",
           std::isfinite(option.min) ? fmt::format(" from {} to {}", plain(option.min), plain(option.max)) : "");
}

// CLI11 splits the words, and this reads them, so that every number is checked and refused in the same way.
void store(const Option& option, const Names& words) {
    for (const std::string& word : option.choices.empty() ? Names() : words) {
        if (index_of(option.choices, word) < 0)
            refuse("{} cannot be {}. {}", option.name, word, suggest(word, option.choices));
    }
    std::visit(
        [&]<class Held>(Held* held) {
            if constexpr (std::is_same_v<Held, Names>) {
                *held = words;
            } else if constexpr (std::is_same_v<Held, Numbers>) {
                held->clear();
                for (const std::string& word : words) {
                    for (const std::string& part : split(word, ','))
                        held->push_back(number_for(option, part, option.whole));
                }
                if (option.count > 0 && std::ssize(*held) != option.count)
                    refuse("{} takes {}, with a point for any decimals", option.name, counted(option.count, "number"));
            } else if constexpr (std::is_same_v<Held, std::string>) {
                *held = words.back();
            } else if constexpr (std::is_same_v<Held, int>) {
                *held = static_cast<int>(number_for(option, words.back(), true));
            } else if constexpr (!std::is_same_v<Held, bool>) {
                *held = number_for(option, words.back(), false);
            }
        },
        option.target);
}

void declare(CLI::App& app, const Option& option) {
    if (bool* const* flag = std::get_if<bool*>(&option.target))
        return void(app.add_flag(option.name, **flag, option.help));
    const std::string help = option.help + (option.choices.empty() ? "" : ": " + join(option.choices));
    CLI::Option* added = app.add_option(
        option.name, [option](const CLI::results_t& words) { return store(option, words), true; }, help);
    added->required(option.required)->type_name(option.name.starts_with('-') ? "VALUE" : "");
    if (option.count > 0) return void(added->expected(option.count));
    if (!std::holds_alternative<Names*>(option.target)) return;
    if (option.name.starts_with('-')) {
        added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    } else {
        added->expected(1, -1)->allow_extra_args();
    }
}

std::string overview(std::span<const Entry> commands) {
    std::string text =
        "Stakes runs decision tasks and fits their models.\n\nUsage: stakes [STUDY] | "
        "stakes COMMAND [--help]\n\n";
    for (const Entry& entry : commands) text += fmt::format("  {:<10}{}\n", entry.name, entry.help);
    return text;
}

int dispatch(const Lab& lab, Names words, bool& json_messages) {
    const std::vector<Entry> commands = all_commands(lab);
    if (!words.empty() && (words[0] == "--help" || words[0] == "-h" || words[0] == "help"))
        return print(overview(commands)), 0;
    if (!words.empty() && words[0] == "--version") return print("Stakes " STAKES_VERSION "\n"), 0;
    int index = words.empty() ? -1 : index_of(names_of(commands), words[0]);
    if (index >= 0) {
        words.erase(words.begin());
    } else if (words.empty() || std::filesystem::is_directory(words[0])) {
        index = 0;
    } else {
        refuse("{} is neither a command nor a study's folder. {}", words[0], suggest(words[0], names_of(commands)));
    }
    const Entry& entry = commands[index];
    const std::unique_ptr<Command> command = entry.make();
    ProgressLine progress;
    Work work{.report = [&](std::string_view what, std::size_t done, std::size_t total) {
        progress.report(what, done, total);
    }};
    CLI::App app(entry.help, "stakes " + entry.name);
    for (const Option& option : command->options(lab)) declare(app, option);
    declare(app, bounded("--threads", "How many to use; the default is one for each core", &work.threads, 1, 1024));
    declare(app, {"--json-messages", "Give errors, and a session's news, as lines of JSON for another program",
                  &json_messages});
    try {
        app.parse(Names(words.rbegin(), words.rend()));
    } catch (const CLI::CallForHelp&) {
        return print(app.help()), 0;
    } catch (const CLI::ParseError& error) {
        refuse("{}. See `stakes {} --help`.", error.what(), entry.name);
    }
    command->json_messages = json_messages;
    return command->run(lab, work);
}

}  // namespace

int run_command_line(const Lab& lab, int count, const char* const* arguments) {
    bool json_messages = false;
    try {
        return dispatch(lab, {arguments + 1, arguments + count}, json_messages);
    } catch (const Doubt& doubt) {
        announce({Message::Kind::error, with_commands(doubt, {arguments, arguments + count})}, json_messages);
        return 2;
    } catch (const std::exception& error) {
        announce({Message::Kind::error, cause_of(error)}, json_messages);
        return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
    }
}

}  // namespace stakes
