#include "engine/importing/summary.hpp"

#include <algorithm>
#include <set>

namespace stakes {
namespace {

std::string roles_text(const Import& import) {
    const std::string_view times = import.data.experiment->type.column_for(Use::response_ms);
    Names parts;
    for (const Role& role : import.source->roles) {
        const FileColumn* column = import.source->of(role.name);
        if (column == nullptr) continue;
        std::string from = column->name;
        if (column->from == FileColumn::From::file_name)
            from = from == role.name ? "the file's name" : from + " in the file's name";
        if (role.name == times && import.times_in_seconds) from += ", in seconds";
        parts.push_back(from == role.name ? from : fmt::format("{} (from {})", role.name, from));
    }
    return join(parts);
}

std::string unused_text(const Source& source) {
    Names unused;
    for (const FileColumn& column : source.columns) {
        const bool is_own = column.from == FileColumn::From::table;
        const bool is_entity =
            column.from == FileColumn::From::file_name && column.name != "file" && column.levels().size() > 1;
        const bool is_padding = column.levels().empty() && !column.dropped && column.name.starts_with("column_");
        if ((is_own || is_entity) && !is_padding && source.is_unused(column)) unused.push_back(column.name);
    }
    return unused.empty() ? "Every column was used." : fmt::format("Not used: {}.", join(unused));
}

std::string people_text(const Import& import) {
    const Dataset& data = import.data;
    const Column& response = data.trials[import.source->response().name];
    const Column* game = data.trials.find("game");
    Sample trials;
    Sample games;
    std::vector<std::set<std::string_view>> members(data.conditions.size());
    for (const Person& person : data.people) {
        members[person.condition].insert(person.participant);
        trials.push_back(0);
        games.push_back(0);
        for (std::size_t row = person.first, last = row; row < person.first + person.count; ++row) {
            if (response.empty(row)) continue;
            if (++trials.back() == 1 || (game != nullptr && game->level(row) != game->level(last))) ++games.back();
            last = row;
        }
    }
    Names conditions;
    for (std::size_t at = 0; at < members.size(); ++at)
        conditions.push_back(fmt::format("{} in {}", members[at].size(),
                                         data.conditions[at].name.empty() ? "none" : data.conditions[at].name));
    const auto excluded = std::ranges::count(import.data.numbers(import.everyone(), "excluded"), 1);
    const auto used = static_cast<std::size_t>(total_of(trials));
    return fmt::format("{} in {}{}; {} trials each{}; {} used, {}and {} without a {} skipped.",
                       counted(data.individuals(), "participant"), counted(members.size(), "condition"),
                       members.size() > 1 ? " (" + some_of(conditions) + ")" : "", span_of(trials),
                       game != nullptr ? fmt::format(", in {} games", span_of(games)) : "", counted(used, "trial"),
                       excluded > 0 ? fmt::format("{} marked as excluded, ", excluded) : "",
                       data.trials.rows() - used - excluded, import.source->response().name);
}

}  // namespace

std::string span_of(const Sample& values) {
    const auto [least, most] = std::ranges::minmax(values);
    return least == most ? plain(least) : plain(least) + " to " + plain(most);
}

Names summary_of(const Import& import, std::size_t filtered) {
    const Source& source = *import.source;
    const std::size_t files = import.reading().wide.empty() ? source.files.size() : import.reading().wide.size();
    Names lines{
        fmt::format("Read {} of {} trials from {}{}. Columns: {}.", counted(source.rows(), "row"), import.data.task,
                    counted(files, "file"), filtered > 0 ? fmt::format(", after --where left out {}", filtered) : "",
                    roles_text(import)),
        unused_text(source), people_text(import)};
    add_missing(lines, import.notes);
    add_missing(lines, source.notes);
    return lines;
}

}  // namespace stakes
