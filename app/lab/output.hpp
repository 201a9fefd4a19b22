#pragma once

#include "app/lab/selection.hpp"

namespace stakes {

// What a command writes. Only `other` cannot be made again from its recipe.
enum class Product { other, report, exhibits, fits, pooled, csv, bids, payments, hbayesdm };

constexpr auto spellings(Product /*product*/) {
    return std::array{"other", "report", "exhibits", "fits", "pooled", "csv", "bids", "payments", "hbayesdm"};
}

struct Recipe {
    Product product = Product::other;
    Path place;  // a report's file, or else a folder
    SelectionOptions selecting;
    Names models;
    Names participants;         // who gets a section of the report
    bool with_private = false;  // notes, reasons, booths' names and the sessions left out
    int seed = 1;               // of pooled draws
};

struct OutputFile {
    Path name;  // within the place; empty if that is the file
    std::string content;
    // It has no rows, and is written only so that an earlier one does not outlive its own.
    bool only_to_replace = false;
    // For a kind of file that shows whether it is as Stakes wrote it.
    bool (*is_own)(std::string_view content) = nullptr;
};

using OutputFiles = std::vector<OutputFile>;

struct Output {
    Recipe recipe;
    OutputFiles files;
    std::map<std::int64_t, std::string> bids_labels;  // that it gives out, by session
};

}  // namespace stakes
