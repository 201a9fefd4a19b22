#pragma once

#include <optional>

#include "engine/core/files.hpp"
#include "engine/core/strings.hpp"

namespace stakes {

// A dialogue for choosing a folder. Those that are studies are marked.
class FolderPicker {
public:
    void open(const Path& from);
    // Returns the folder on the frame that it is chosen.
    std::optional<Path> draw(const char* title, const char* action, bool must_be_study);

private:
    void go(const Path& folder);

    bool opening_ = false;
    std::string typed_;
    std::vector<std::pair<std::string, bool>> entries_;  // a name, and whether it is a study
};

}  // namespace stakes
