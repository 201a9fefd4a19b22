#include "app/lab/attaching.hpp"

#include "app/lab/item_table.hpp"
#include "engine/core/hash.hpp"
#include "engine/study/writing.hpp"

namespace stakes {
namespace {

constexpr std::uintmax_t most_file_bytes = 20 * megabyte;
constexpr std::uintmax_t most_bytes_in_all = 500 * megabyte;
constexpr std::size_t most_files = 500;

// A study is copied to other booths as a folder, and must not take other files of this machine along in its data.
Path path_within(const Path& folder, const std::string& name) {
    const Path relative = Path(name).lexically_normal();
    if (relative.is_absolute() || *relative.begin() == "..")
        refuse("study.toml names {}, which lies outside the study's folder. Copy it into {}.", name, folder.string());
    if (std::error_code absent; !std::filesystem::is_regular_file(folder / relative, absent))
        refuse("study.toml names {}, but there is no such file in {}", name, folder.string());
    return folder / relative;
}

}  // namespace

Study with_files(Study study, const Path& folder) {
    for (Questionnaire& each : study.questionnaires) {
        if (!each.items_file.empty()) read_items(each, path_within(folder, std::exchange(each.items_file, {})));
    }
    const Names names = files_named(setting_tree(study));
    if (names.size() > most_files)
        refuse("study.toml names {} pictures, and the limit is {}", names.size(), most_files);
    study.files.clear();
    std::uintmax_t size = 0;
    for (const std::string& name : names) {
        const auto bytes = std::make_shared<std::string>(read_file(path_within(folder, name), most_file_bytes));
        if ((size += bytes->size()) > most_bytes_in_all)
            refuse("the study's pictures take more than {} MB. Make them smaller.", most_bytes_in_all / megabyte);
        study.files.push_back({name, fingerprint(*bytes), bytes});
    }
    return study;
}

}  // namespace stakes
