#pragma once

#include "app/lab/lab.hpp"

namespace stakes {

// Duration and pay of a session, over all conditions.
struct Overview {
    int most_trials = 0;
    double least_minutes = infinity;
    double most_minutes = 0;
    double least_pay = infinity;
    double most_pay = -infinity;
    double degrees = 0;
    bool any_rate = true;
};

// A `visit` of 0 stands for any.
Overview overview(const Study& study, std::span<const Condition> conditions, int visit = 0);
std::string overview_text(const Study& study);
// The tasks, conditions, factors, groups, visits and questionnaires.
std::string plan_text(const Study& study);

// Throws InputError if participants would read a character that no installed font has.
void check_glyphs(const Study& study);

// Throws InputError if the scanner's pulses would count as answers.
void check_scanner_key(const Study& study);

// The design of each task in each condition, with what the experiments advise. The headlines are warnings.
Findings review(const Lab& lab, const Study& study, const Work& work);

}  // namespace stakes
