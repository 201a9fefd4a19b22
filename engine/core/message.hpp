#pragma once

#include <functional>

#include "engine/core/strings.hpp"

namespace stakes {

// News for the experimenter. Programs go by its kind, and only show its text.
struct Message {
    enum class Kind {
        news,
        error,
        disk_trouble,
        disk_recovered,
        display_locked,
        display_jittery,
        display_unfit,
        long_gap
    };

    Kind kind = Kind::news;
    std::string text;
};

constexpr auto spellings(Message::Kind /*kind*/) {
    return std::array{"news",           "error",           "disk_trouble",  "disk_recovered",
                      "display_locked", "display_jittery", "display_unfit", "long_gap"};
}

using Announce = std::function<void(const Message&)>;

}  // namespace stakes
