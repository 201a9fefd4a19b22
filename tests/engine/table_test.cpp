#include <rapidcheck.h>
#include <nlohmann/json.hpp>

#include "engine/table/csv_reader.hpp"
#include "engine/table/json.hpp"
#include "engine/table/writing.hpp"
#include "tests/support/check.hpp"

namespace stakes {
namespace {

Sheet sheet_of(std::string text) {
    return csv_sheet("f.csv", std::move(text), [](std::string_view cell) {
        return index_of(Names{"id", "n", "a", "b"}, cell) >= 0;
    });
}

TEST_CASE("any text survives a round trip through CSV and JSON, and no cell is a formula") {
    CHECK(rc::check([] {
        const auto letters = rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab=+-@'\",;\n 1")));
        const std::string text = *letters + "x";
        RC_PRE(trim(text) == text);
        Table table({"id", "n"});
        table.add({text, -1.5});
        sheet_of(to_csv(table)).read([&](std::span<const std::string_view> cells, int) {
            RC_ASSERT(!has("=+-@", cells[0].substr(0, 1)));
            RC_ASSERT(std::string(unguard(cells[0])) == text && std::string(cells[1]) == "-1.5");
        });
        RC_ASSERT(nlohmann::json::parse(to_json(table))[0]["id"].get<std::string>() == text);
    }));
}

TEST_CASE("tables keep full precision, whole nanoseconds and empty cells") {
    Table table({"time", "x", "mixed"});
    table.add({std::int64_t{9'007'199'254'740'993}, 0.1 + 0.2, 1});
    table.add({{}, missing, "two"});
    CHECK(to_csv(table) == "time,x,mixed\n9007199254740993,0.30000000000000004,1\n,,two\n");
    CHECK_HAS(to_tsv(table), "n/a\tn/a\ttwo");
}

TEST_CASE("a ragged row and an open quote are refused with their line") {
    const auto read = [](std::string_view text) { sheet_of(std::string(text)).read([](auto, int) {}); };
    CHECK_REFUSED(read("a,b\n1,2\n\n1,2,5\n"), "f.csv:4: this row has 3 cells");
    CHECK_REFUSED(read("a,b\n1,\"2\n3,4\n"), "f.csv:2: a quote opens");
}

}  // namespace
}  // namespace stakes
