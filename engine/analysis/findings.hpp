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

// Compares measures between conditions: means with intervals, ANOVA, and corrected pairwise tests.
class Comparison {
public:
    explicit Comparison(Names conditions);

    // Returns the result in a sentence, or nothing if no one has a value.
    std::string add(const std::string& measure, std::span<const Sample> samples);
    // Adds the tables that have rows, named NAME, NAME_anova and NAME_pairwise.
    void finish(Section& section, const std::string& name, const std::string& subject);

private:
    Names conditions_;
    Table means_;
    Table anovas_;
    Table pairs_;
};

}  // namespace stakes
