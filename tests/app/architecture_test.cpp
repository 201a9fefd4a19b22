
#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

TEST_CASE("each folder includes only what docs/architecture.md allows it") {
    const Path root = STAKES_SOURCE;
    std::map<std::string, std::string> allowed;
    for (const std::string& line : split(contents(root / "docs/architecture.md"), '\n')) {
        const Names cells = split(line, '|');
        if (line.starts_with("| `") && cells.size() == 4) allowed[split(cells[1], '`')[1]] = cells[3];
    }
    const auto module = [](const std::string& path) {
        const Names parts = split(path, '/');
        return parts[0] == "experiments" || parts[0] == "stimuli" || parts.size() == 2 ? parts[0]
                                                                                       : parts[0] + '/' + parts[1];
    };
    int includes = 0;
    for (const char* top : {"app", "engine", "stimuli", "experiments"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(root / top)) {
            const std::string file = entry.path().lexically_relative(root).string();
            for (const std::string& line :
                 file.ends_with("pp") && file != "app/main.cpp" ? split(contents(entry), '\n') : Names()) {
                if (!line.starts_with("#include \"")) continue;
                const std::string target = split(line, '"')[1];
                const std::string used = module(target);
                const bool own =
                    used == module(file) && (used != "experiments" || split(target, '/')[1] == split(file, '/')[1]);
                const bool listed = has(allowed[module(file)], '`' + split(used, '/').back() + '`') ||
                                    (has(allowed[module(file)], "all of `engine`") && used.starts_with("engine"));
                CHECK_MESSAGE((own || listed || used == "engine/core"), fmt::format("{} includes {}", file, target));
                ++includes;
            }
        }
    }
    CHECK(includes > 300);
}

TEST_CASE("the settings page is what the program prints") {
    CHECK(contents(STAKES_SOURCE "/docs/settings.md") == run_stakes({"settings"}).out);
}

}  // namespace
}  // namespace stakes
