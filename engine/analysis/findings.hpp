#pragma once

#include "engine/figure/figure.hpp"
#include "engine/table/table.hpp"

namespace stakes {

struct Exhibit {
    std::string name;  // of its file, and its key in JSON
    std::string caption;
    Table table;
    bool bulky = false;  // a row per person or more: for files, not for reading through
};

struct Section {
    std::string title;
    Names paragraphs;
    std::vector<Figure> figures;
    std::vector<Exhibit> tables;
    std::string listing;  // shown after the paragraphs, line by line
};

// What an analysis says, as plain data. The command line, the report and the console each show the same.
struct Findings {
    Names headlines;
    std::vector<Section> sections;

    void append(Findings more);
    // Labels every figure, as with "Simulated data".
    void stamp(const std::string& label);
};

// "p = .012" or "p < .001".
std::string p_text(double p);
// "0.52 [0.41, 0.63]", to three significant digits.
std::string interval_text(double value, double lower, double upper);
std::string percent(double share);

}  // namespace stakes
