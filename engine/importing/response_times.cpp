#include "engine/importing/response_times.hpp"

#include <algorithm>

namespace stakes {
namespace {

// Where the name gives no unit, a median below the first is in seconds, and one from the second on in ms. Between them,
// the times could be frames.
constexpr double most_seconds = 30;
constexpr double least_ms = 200;

Names time_roles(const Source& source) {
    const std::string in_ms(source.experiment->type.column_for(Use::response_ms));
    return in_ms.empty() ? Names() : Names{in_ms, "rt_s", "rt"};
}

// By file, since a lab's programs may differ. Empty if the unit is unclear, or the times belie the one `stated`.
Sample ms_per_unit(const Import& import, const Sample& times, double stated) {
    const Source& source = *import.source;
    const std::size_t step = 1 + times.size() / (200 * source.files.size());  // a median needs no more
    std::vector<Sample> by_file(source.files.size());
    for (std::size_t row = 0; row < times.size(); ++row) {
        Sample& own = by_file[source.lines[import.rows[row]].file];
        if (!std::isnan(times[row]) && (own.empty() || row % step == 0)) own.push_back(times[row]);
    }
    Sample medians;
    for (Sample& own : by_file) medians.push_back(quantile(std::move(own), 0.5));
    const double usual = quantile(medians, 0.5);
    const bool is_belied = (stated == 1) == (usual < most_seconds) && !std::isnan(usual);
    if (!std::isnan(stated)) return is_belied ? Sample() : Sample(medians.size(), stated);
    if (usual >= most_seconds && usual < least_ms) return {};
    for (double& median : medians) median = median < most_seconds ? 1000 : 1;
    return medians;
}

}  // namespace

void choose_response_times(Source& source) {
    Names roles = time_roles(source);
    if (roles.empty()) return;
    const std::string response = source.header_of(source.response().name);
    const auto dot = response.rfind('.');
    FileColumn* sibling = dot == std::string::npos ? nullptr : source.find(response.substr(0, dot) + ".rt");
    if (sibling != nullptr && !sibling->dropped && !source.reading->names("rt") && !source.ignores(sibling->name))
        source.by_role["rt"] = sibling;
    std::ranges::stable_partition(roles, [&](const std::string& role) { return source.reading->names(role); });
    const auto chosen = std::ranges::find_if(
        roles, [&](const std::string& role) { return source.reading->names(role) || source.of(role) != nullptr; });
    for (auto role = roles.begin(); role != roles.end(); ++role) {
        if (role != chosen) source.set_aside(*role);
    }
}

void settle_response_times(Import& import) {
    Source& source = *import.source;
    const Names roles = time_roles(source);
    const auto role = std::ranges::find_if(roles, [&](const std::string& each) { return source.of(each) != nullptr; });
    if (role == roles.end()) return;
    Sample times = import.data.numbers(import.everyone(), *role);
    for (std::size_t row = 0; row < times.size(); ++row) {
        if (times[row] < 0 || (!source.is_trial[import.rows[row]] && !import.is_excluded(row))) times[row] = missing;
    }
    const double stated = *role == "rt" ? missing : *role == "rt_s" ? 1000 : 1;
    const bool is_vouched_for = !std::isnan(stated) && (source.reading->names(*role) || import.from_stakes());
    const Sample factors = is_vouched_for ? Sample(source.files.size(), stated) : ms_per_unit(import, times, stated);
    const std::string header = source.header_of(*role);
    import.drop(*role);
    if (factors.empty()) {
        source.remarks.push_back(fmt::format(
            "Column {0} was set aside, because its unit is unclear. Add --column {1}={0} or --column rt_s={0}.", header,
            roles[0]));
        return;
    }
    source.by_role[roles[0]] = source.find(header);
    for (std::size_t row = 0; row < times.size(); ++row) times[row] *= factors[source.lines[import.rows[row]].file];
    import.data.trials.put(Column(roles[0], times));
    import.times_in_seconds = std::ranges::count(factors, 1000) > 0;
}

}  // namespace stakes
