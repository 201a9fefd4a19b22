#pragma once

#include <map>
#include <set>

#include "engine/study/study.hpp"

namespace stakes {

struct Assignment {
    std::string condition;
    int place = 0;  // within the condition; it decides the sides of options and the order of blocks and tasks
    int deal = 1;   // as TaskContext has it
    int visit = 1;
};

struct Play {
    std::size_t task;  // in Study::tasks
    int deal;
};

// A session's tasks, in its order. A task that a factor repeats is dealt anew by its turn, and not by its level, so
// that no level is tied to one schedule.
std::vector<Play> plays_of(const Study& study, const Assignment& assignment);

// For someone whose first visit had that assignment. Levels that vary between visits follow a Williams square.
const Condition& condition_on_visit(const Study& study, const Assignment& first, int visit);

// For people to read: the ID, and the visit if it is not the first.
std::string participant_label(const std::string& participant, int visit);

// The places that a booth's sessions hold. A stopped or excluded session holds none, so the next person takes it.
class Balance {
public:
    void take(const Assignment& assignment);
    int count(const std::string& condition) const;

    // One of the emptiest conditions, at random: the same as random blocks, but it also mends gaps.
    Assignment next(const Study& study, std::string_view booth) const;
    Assignment next_in(const std::string& condition) const;

private:
    std::map<std::string, std::set<int>> places_;
    std::map<std::string, int> people_;  // more than the places, if someone resumed after theirs was given away
};

}  // namespace stakes
