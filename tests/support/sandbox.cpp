#include "tests/support/sandbox.hpp"

#include <cstdlib>
#include <thread>

#include "engine/core/error.hpp"
#include "engine/study/reading.hpp"
#include "engine/table/csv_reader.hpp"

namespace stakes {

Scratch::Scratch() {
    std::string name = (std::filesystem::temp_directory_path() / "stakes-test-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) fail("cannot make {}", name);
    folder_ = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view content) const {
    write_file(folder_ / name, content);
    return *this / name;
}

std::string Scratch::study(const std::string& name, std::string_view toml) const {
    write(name + "/study.toml", toml);
    return *this / name;
}

Sandbox::Sandbox() {
    for (const char* name : {"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        setenv(name, (home / "").c_str(), 1);
    setenv("XDG_CACHE_HOME", STAKES_BUILD "/test-cache", 1);
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS"}) unsetenv(name);
    setenv("SDL_VIDEODRIVER", "x11", 1);
}

const Lab& lab() {
    static const Lab shared;
    return shared;
}

Study study_from(std::string_view toml) { return read_study(toml, "study.toml", lab().types()); }

std::string contents(const Path& file) { return read_file(file, 1024 * megabyte); }

Table parse_csv(std::string_view text) {
    const std::string_view header = text.substr(0, text.find('\n'));
    const Sheet sheet =
        csv_sheet("csv", std::string(text), [&](std::string_view cell) { return header.find(cell) != header.npos; });
    Table table(sheet.columns);
    sheet.read([&](std::span<const std::string_view> cells, int) {
        Row row;
        for (const std::string_view cell : cells)
            row.push_back(cell.empty() ? Value() : to_number(cell) ? Value(to_number(cell).value_or(0)) : cell);
        table.add(row);
    });
    return table;
}

Table query(const Path& study, const std::string& sql) { return Database(data_file(study), false).query(sql); }

void sleep_ms(double milliseconds) {
    std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(milliseconds));
}

std::string refusal(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        return error.what();
    }
    return {};
}

const char* const quick_study = R"([[task]]
type = "bandit"
trials = 4
criterion = 10
practice_trials = 0
reveal_seconds = 0.2
words.instructions = []

[[task]]
type = "sell_wait"
coherences = [0.4]
costs = [0.009]
trials_per_cell = 2
block_trials = 4
practice_trials = 0
frames = 40
latest_switch = 40
cue_seconds = 0.1
least_wait_seconds = 0.1
most_wait_seconds = 0.2
feedback_seconds = 0.1
equal_time = false
words.instructions = []
)";

}  // namespace stakes
