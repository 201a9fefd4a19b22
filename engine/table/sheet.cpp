#include "engine/table/sheet.hpp"

#include <algorithm>

namespace stakes {

HeaderScore header_score(std::span<const std::string_view> cells, const KnownName& known) {
    constexpr std::ptrdiff_t enough = 6;
    const auto hits = std::ranges::count_if(cells, [&](std::string_view cell) { return !cell.empty() && known(cell); });
    return {std::min(hits, enough), hits == 0 ? cells.size() : 0};
}

bool holds_data(std::span<const std::string_view> cells, const Names& header) {
    return !std::ranges::all_of(cells, &std::string_view::empty) && !std::ranges::equal(cells, header);
}

}  // namespace stakes
