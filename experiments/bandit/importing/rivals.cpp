#include "experiments/bandit/importing/rivals.hpp"

#include <algorithm>

namespace stakes::bandit {

double Rivals::least_lead() const {
    constexpr double per_draw = 0.01;
    return std::max(clear_lead, per_draw * static_cast<double>(evidence->draws.size()));
}

Clues Rivals::labels() const {
    Clues found;
    for (const Clue& clue : evidence->clues) {
        if (4 * clue.texts.size() <= clue.labels.size() && clue.filled >= 0.9) found.push_back(&clue);
    }
    return found;
}

void Rivals::add(double lead, std::string cause, Fixes fixes, Clues clues) {
    found_.push_back({lead, std::move(cause), std::move(fixes), std::move(clues)});
}

void Rivals::doubt_if_any() {
    if (found_.empty()) return;
    std::ranges::stable_sort(found_, std::greater(), &Rival::lead);
    const Rival& best = found_[0];
    Fixes fixes = best.fixes;
    for (const Rival& other : std::span(found_).subspan(1)) {
        if (other.clues == best.clues) fixes.push_back(other.fixes[0]);
    }
    if (!best.clues.empty()) fixes.push_back(harmless(best.clues));
    doubt(fixes, "{}: {}.", import->first_file(), best.cause);
}

}  // namespace stakes::bandit
