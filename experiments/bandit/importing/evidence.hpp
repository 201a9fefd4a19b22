#pragma once

#include <set>

#include "engine/importing/import.hpp"
#include "experiments/bandit/importing/probe.hpp"

namespace stakes::bandit {

// The form in which two names of a deck are equal: a picture's is without its folder and ending.
std::string deck_key(const std::string& name);

// A column's values on the draws that are looked at. Equal values have one label in every column, and blanks have -1.
struct Clue {
    const FileColumn* column = nullptr;
    std::vector<int> labels;  // by draw
    std::map<int, std::string> texts;
    Sample amounts;          // by draw, with 0 for a blank; empty unless all are numbers
    double change_rate = 0;  // from one draw of a game to the next
    double filled = 0;
    bool is_unused = false;

    const std::string& name() const { return column->name; }
    bool has_word(std::string_view words) const;  // in its name
    std::map<int, double> shares() const;         // by label

    // Whether it changes about as often as it would if each draw's were dealt anew, whatever the person had done.
    bool is_shuffled() const;
};

using Clues = std::vector<const Clue*>;

// The draws of some people from all over the file as they are read now, and the unused columns beside them.
class Evidence {
public:
    explicit Evidence(const Import& import);

    std::vector<Draw> draws;
    Sample rewards;  // as written
    Clue choice;
    std::vector<Clue> options;  // those in use
    std::vector<Clue> clues;    // that vary within someone
    int labels = 0;

    // Sets of columns that could name the decks on offer: alike, and never equal on one row. From left to right.
    std::vector<Clues> option_sets() const;
    // Whether it tells the reward, alone or with some choice, as the feedback's words or a deck's card would.
    bool tells_reward(const Clue& clue) const;
    // Whether it changes when the choice does and hardly otherwise, as accuracy would.
    bool follows_choice(const Clue& clue, double hardly = 0.25) const;
    // Whether it tells if the choice was that of the draw before.
    bool tells_switch(const Clue& clue) const;
    // Whether some game returns to one of its values.
    bool comes_back(const Clue& clue) const;

private:
    void add_person(const Import& import, int index);
    Clue clue_from(const Column& cells, const RowList& rows);

    std::map<std::string, int> label_of_;
};

std::string names_text(const Clues& clues, std::string_view separator);
// The readings in which columns say nothing, or name sets of decks.
Fix harmless(const Clues& clues);

Fix set_fix(const Clue& clue);

}  // namespace stakes::bandit
