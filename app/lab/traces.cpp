#include "app/lab/traces.hpp"

#include <glib.h>

#include <algorithm>

#include "app/lab/ledger.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

bool has_word(std::string_view text, std::string_view word) {
    const auto joins = [&](std::size_t at) { return at < text.size() && g_ascii_isalnum(text[at]); };
    for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        if (!joins(at - 1) && !joins(at + word.size())) return true;
    }
    return false;
}

std::string searchable_bytes(const Path& file) {
    try {
        return read_file(file, 100 * megabyte);
    } catch (const InputError&) {
        return {};
    }
}

}  // namespace

std::vector<Path> traces_in(const Path& study, const Names& ids, std::span<const Session> sessions,
                            const std::set<Path>& known) {
    namespace fs = std::filesystem;
    const Path folder = fs::canonical(study);
    std::vector<Path> found;
    for (const auto& entry : fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
        const Path& file = entry.path();
        std::error_code unreadable;
        if (!entry.is_regular_file(unreadable) || known.contains(file) || file == data_file(folder) ||
            file == Ledger::file_in(folder))
            continue;
        const std::string name = file.lexically_relative(folder).string();
        const std::string bytes = searchable_bytes(file);
        const auto names_them = [&](const std::string& id) { return has_word(name, id) || has_word(bytes, id); };
        const auto holds = [&](const Session& session) { return bytes.find(session.uuid) != std::string::npos; };
        if (std::ranges::any_of(ids, names_them) || std::ranges::any_of(sessions, holds)) found.push_back(file);
    }
    std::ranges::sort(found);
    return found;
}

}  // namespace stakes
