#pragma once

#include "app/lab/quality.hpp"

namespace stakes {

// The part of a methods section that no experiment knows: who took part, and on what display. `store` is null for
// files.
std::string sample_paragraph(const Selection& selection, const Dataset& data, const Qualities& qualities, Store* store);
// After a space; empty if no rule is declared.
std::string rules_sentence(const ExclusionRules& rules);

}  // namespace stakes
