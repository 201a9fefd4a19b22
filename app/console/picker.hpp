#pragma once

#include <set>

#include "engine/core/files.hpp"
#include "engine/core/strings.hpp"

namespace stakes {

// A dialogue for choosing a folder, a study, or files of one folder. Folders that are studies are marked.
class Picker {
public:
    enum class Wanted { folder, study, file, files };

    explicit Picker(Wanted wanted) : wanted_(wanted) {}

    void open(const Path& from);
    // Returns what was chosen on that frame, and otherwise nothing.
    std::vector<Path> draw(const char* title, const char* action);

private:
    struct Entry {
        bool is_file = false;
        std::string name;
        bool is_study = false;

        auto operator<=>(const Entry&) const = default;
    };

    bool wants_files() const { return wanted_ == Wanted::file || wanted_ == Wanted::files; }
    void go(const Path& folder);
    void draw_entries();
    void tick_alike();
    std::vector<Path> choice() const;

    Wanted wanted_;
    bool opening_ = false;
    std::string typed_;
    std::vector<Entry> entries_;
    std::set<std::string> ticked_;
};

}  // namespace stakes
