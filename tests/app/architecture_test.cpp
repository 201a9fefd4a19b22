
#include <regex>

#include "engine/analysis/fit_table.hpp"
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

// The product's source files outside experiments/, by their path from the root.
std::map<std::string, std::string> shared_sources() {
    std::map<std::string, std::string> sources;
    for (const char* top : {"app", "engine"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(Path(STAKES_SOURCE) / top)) {
            if (entry.is_regular_file())
                sources[entry.path().lexically_relative(STAKES_SOURCE).string()] = contents(entry);
        }
    }
    return sources;
}

TEST_CASE("nothing in app or engine names a task, its columns, models, parameters or flags") {
    // The engine has columns and words of its own by these names.
    const Names shared{"excluded", "position", "game", "item", "missed", "guessing", "softmax"};
    Names words{"deck", "sell/wait"};
    Names literals;
    for (const Experiment& experiment : lab().experiments()) {
        words.push_back(experiment.type.name);
        add_missing(literals, names_of(experiment.type.columns + experiment.type.frame_column));
        add_missing(literals, names_of(experiment.models()));
        add_missing(literals, parameter_names(experiment.models()));
        add_missing(literals, names_of(experiment.importing->flags()));
    }
    for (const std::string& name : literals) {
        if (index_of(shared, name) >= 0) continue;
        words.push_back('"' + name + '"');
        if (has(name, "_"))
            words.insert(words.end(), {"SELECT " + name, ", " + name + ',', ' ' + name + " FROM"});  // in SQL
    }
    for (const auto& [file, text] : shared_sources()) {
        for (const std::string& word : words) CHECK_MESSAGE(!has(text, word), fmt::format("{} names {}", file, word));
    }
}

TEST_CASE("each header that is slow to compile is included by one library") {
    const std::map<std::string, std::string> homes{{"<CLI/", "app/cli/"},        {"<nlohmann/", "engine/table/"},
                                                   {"<Eigen/", "engine/model/"}, {"<boost/math/", "engine/model/"},
                                                   {"<tao/", "engine/formula/"}, {"<toml++/", "engine/study/"}};
    std::map<std::string, std::string> sources = shared_sources();
    for (const auto& entry : std::filesystem::recursive_directory_iterator(STAKES_SOURCE "/experiments")) {
        if (entry.is_regular_file()) sources[entry.path().string()] = contents(entry);
    }
    for (const auto& [file, text] : sources) {
        for (const auto& [header, home] : homes)
            CHECK_MESSAGE((!has(text, header) || (file.starts_with(home))), file, " includes ", header);
    }
}

// The linker would take one's functions for both, and say nothing.
TEST_CASE("no two headers define a type of the same name") {
    const std::regex definition(R"(^(?:struct|class) ([A-Z]\w*)\b[^;]*\{.*)");
    std::map<std::pair<std::string, std::string>, std::string> homes;
    for (const char* top : {"app", "engine", "stimuli", "experiments"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(Path(STAKES_SOURCE) / top)) {
            std::string space;
            for (const std::string& line :
                 entry.path().extension() == ".hpp" ? split(contents(entry), '\n') : Names()) {
                if (line.starts_with("namespace ")) space = line;
                if (std::smatch found; std::regex_match(line, found, definition))
                    CHECK(homes.try_emplace({space, found[1]}, entry.path().string()).first->second ==
                          entry.path().string());
            }
        }
    }
    CHECK(homes.size() > 200);
}

TEST_CASE("the settings page is what the program prints") {
    CHECK(contents(STAKES_SOURCE "/docs/settings.md") == run_stakes({"settings"}).out);
}

}  // namespace
}  // namespace stakes
