#pragma once

#include "engine/core/files.hpp"
#include "engine/core/strings.hpp"

namespace stakes {

// What a file's name says of its rows.
struct NamedFile {
    Path path;
    std::string label;   // its stem, with its folder if another file has that stem too
    std::string person;  // the label, without a run or session by which it differs from another
    std::vector<std::pair<std::string, std::string>> entities;  // such as BIDS's sub and run
};

// In the order given, but with each person's runs and sessions in the order of their numbers.
std::vector<NamedFile> name_files(std::span<const Path> files);

}  // namespace stakes
