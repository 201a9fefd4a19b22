#include "engine/importing/glimpse.hpp"

#include <algorithm>

#include "engine/importing/file_names.hpp"
#include "engine/importing/matrices.hpp"
#include "engine/importing/opening.hpp"

namespace stakes {

Glimpse glimpse(const Path& file, Experiments experiments, const Reading& reading) {
    constexpr std::size_t most_rows = 5;
    const std::vector<Role> every_role = all_roles(experiments);
    const Sheet sheet = reading.wide.empty() ? open_sheets(file, reading, known_names(every_role, reading))[0]
                                             : from_matrices(reading, every_role);
    Glimpse seen{Table(distinct_names(sheet.columns))};
    sheet.read([&](std::span<const std::string_view> cells, int /*line*/) {
        if (seen.rows.rows() < most_rows) seen.rows.add(Row(cells.begin(), cells.end()));
    });
    const NamedFile named = name_files({&file, 1})[0];
    for (const auto& [name, value] : named.entities) {
        if (seen.rows.find(name) != nullptr) continue;
        Column constant(name);
        while (constant.size() < seen.rows.rows()) constant.add(value);
        seen.rows.put(std::move(constant));
    }
    const Header header(sheet.name, names_of(seen.rows.columns));
    for (const Role& role : all_roles(*experiment_of(header, experiments, reading))) {
        if (role.name == "settings" || role.name == "session_kind" || role.name == "typed_id") continue;  // an export's
        Names found;
        if (role.numbered) {
            for (const Role& each : numbered_roles(role, header, {}))
                found.push_back(header.names[header.find(each.name)]);
        } else if (const std::vector<int> columns = header.candidates(role, reading);
                   !role.exported && !columns.empty()) {
            if (columns.size() == 1 || !role.decisive) found.push_back(header.names[columns[0]]);
        }
        seen.roles.emplace_back(role, reading.column_for(role.flag_name()).value_or(join(found, ",")));
    }
    return seen;
}

}  // namespace stakes
