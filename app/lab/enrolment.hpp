#pragma once

#include "app/lab/lab.hpp"
#include "engine/study/assignment.hpp"

namespace stakes {

struct SessionRequest {
    Path folder;
    std::string participant;
    std::string condition;  // empty takes the next in the balance
    bool resume = false;
    bool again = false;  // a further visit
    bool pilot = false;
    std::string group;
    bool after_gap = false;  // resume, however long ago it stopped
};

// The ID without spaces around it. Throws InputError if it cannot be one.
std::string checked_id(const std::string& typed);

// Of one kind of session in one booth and group. First visits count, unless they were stopped, declined or excluded.
Balance balance_of(std::span<const Session> sessions, std::string_view kind, std::string_view booth,
                   std::string_view group = {});

// Throws InputError unless the study has it. Case does not matter.
std::string group_named(const Study& study, const std::string& typed);

// The stored session to resume, or null if the request is for a new one.
const Session* session_to_resume(std::span<const Session> sessions, const SessionRequest& request);

// A new session, not yet stored. Throws InputError, with the ways forward, if the ID is taken.
Session enrol(const Study& study, std::span<const Session> sessions, const SessionRequest& request,
              const std::string& booth);

// The ID after this booth's last of this kind, such as p08 after p07. The first holds the booth's name or a code for
// it, so that booths that take their suggestions can be merged.
std::string next_id(std::span<const Session> sessions, std::string_view kind, const std::string& booth);

}  // namespace stakes
