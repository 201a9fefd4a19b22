#pragma once

#include <map>
#include <set>

#include "engine/study/study.hpp"

namespace stakes {

struct Assignment {
    std::string condition;
    int place = 0;  // within the condition; it decides the sides of options and the order of blocks and tasks
    int deal = 1;   // as TaskContext has it
};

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
