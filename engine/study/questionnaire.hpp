#pragma once

#include <span>

#include "engine/core/settings.hpp"

namespace stakes {

struct Item {
    enum class Kind { scale, slider, text };

    std::string name;
    std::string ask = "Your question";
    std::string kind = "scale";
    Names options;
    bool reversed = false;
    std::string subscale;
    bool filler = false;
    std::optional<double> expected;
    double min = 0;
    double max = 100;
    double step = 1;
    Names labels;

    Kind form() const;
    bool is_scored() const { return form() != Kind::text && !filler && !expected; }
    int slider_stops() const;

    void describe(SettingVisitor& visitor);
};

constexpr auto spellings(Item::Kind /*kind*/) { return std::array{"scale", "slider", "text"}; }

// The items that make one score: all that are scored, or those of a subscale.
struct ItemSet {
    std::string name;
    std::vector<std::size_t> items;
};

struct Questionnaire {
    static constexpr int most_items = 500;

    std::string name = "questionnaire";
    std::string when = "before";
    Numbers visits;
    std::string intro;
    std::string prompt;
    Names scale;
    int first_score = 1;
    std::string score = "sum";
    bool may_skip = true;
    int most_skipped = 0;
    std::string items_file;
    std::vector<Item> items;

    const Names& options_of(const Item& item) const { return item.options.empty() ? scale : item.options; }
    // Of an item's options, or of its slider's stops.
    int answers_to(const Item& item) const;
    // What the answer at that place counts for, before and after any reversal.
    double value_of(const Item& item, int place) const;
    double score_of(const Item& item, int place) const;
    std::vector<ItemSet> scales() const;
    // From a score for each item, NaN where it was skipped.
    double score_on(const ItemSet& of, std::span<const double> item_scores) const;

    void describe(SettingVisitor& visitor);
    void describe_item(SettingVisitor& visitor, std::size_t index);
};

}  // namespace stakes
