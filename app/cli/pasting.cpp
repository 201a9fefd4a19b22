#include "app/cli/pasting.hpp"

#include <algorithm>

#include "engine/importing/reading.hpp"

namespace stakes {
namespace {

// A pattern that matches just these files, or nothing if there is no simple one.
std::string pattern_for(std::span<const std::string> files) {
    const Path folder = Path(files[0]).parent_path();
    std::string start = Path(files[0]).filename().string();
    std::string end = start;
    for (const std::string& file : files) {
        const std::string name = Path(file).filename().string();
        if (Path(file).parent_path() != folder) return {};
        start.erase(std::ranges::mismatch(start, name).in1, start.end());
        while (!name.ends_with(end)) end.erase(0, 1);
    }
    const auto is_ascii = [](unsigned char letter) { return letter < 0x80; };
    const auto has_room = [&](const std::string& file) {
        return Path(file).filename().string().size() >= start.size() + end.size();
    };
    if (!std::ranges::all_of(start + end, is_ascii) || !std::ranges::all_of(files, has_room)) return {};
    std::error_code unreadable;
    const auto matches = std::ranges::count_if(
        std::filesystem::directory_iterator(folder.empty() ? "." : folder, unreadable), [&](const auto& entry) {
            const std::string name = entry.path().filename().string();
            return name.starts_with(start) && name.ends_with(end);
        });
    if (matches != std::ssize(files)) return {};
    start = (folder / start).string();
    return (start.empty() ? "" : as_typed({start})) + '*' + (end.empty() ? "" : as_typed({end}));
}

// The shell has spelt out any pattern of files, which a long list gets back.
std::string typed_briefly(std::span<const std::string> words) {
    constexpr std::ptrdiff_t most_listed = 24;
    const auto is_file = [](const std::string& word) {
        std::error_code absent;
        return std::filesystem::is_regular_file(word, absent);
    };
    Names parts;
    for (auto from = words.begin(); from != words.end();) {
        const auto to = std::max(from + 1, std::find_if_not(from, words.end(), is_file));
        const std::string pattern = to - from > most_listed ? pattern_for({from, to}) : "";
        parts.push_back(pattern.empty() ? as_typed({from, to}) : pattern);
        from = to;
    }
    return join(parts, " ");
}

}  // namespace

std::string with_commands(const Doubt& doubt, const Names& call) {
    const auto last_flag = std::ranges::find(call, "--");
    const std::string before = typed_briefly({call.begin(), last_flag});
    const std::string after = last_flag == call.end() ? "" : ' ' + typed_briefly({last_flag, call.end()});
    std::string text = doubt.what();
    for (const Fix& fix : doubt.fixes)
        text += fmt::format("\n{}:\n    {} {}{}", fix.when, before, as_typed(flag_words(fix.flags)), after);
    return text;
}

}  // namespace stakes
