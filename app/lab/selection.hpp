#pragma once

#include <map>
#include <set>

#include "app/lab/lab.hpp"
#include "engine/importing/reading.hpp"

namespace stakes {

// Why a session is left out. --include takes all but the last.
enum class LeftOut { excluded, stopped, repeats, declined };

constexpr auto spellings(LeftOut /*reason*/) { return std::array{"excluded", "stopped", "repeats", "declined"}; }

std::optional<LeftOut> reason_to_leave_out(const Session& session, const Names& include);

struct SelectionOptions {
    std::string kind;  // empty takes real sessions, or else pilots, or else simulated ones
    Names include;     // spellings of LeftOut
    std::string task;
    Names overrides;           // --set
    std::int64_t session = 0;  // only this one, whatever its state
    bool every_column = false;
    std::set<std::string> among;  // digests of the only sessions to consider; empty considers all
};

struct FreshFit {
    std::int64_t session;
    std::string task;
    std::string version;
    Fit fit;
};

// The trials that an analysis is to use, and a plain account of those that it is not.
struct Selection {
    std::string kind;                          // empty for imported files
    Path study;                                // likewise
    std::vector<Session> sessions;             // all of that kind
    std::map<std::int64_t, LeftOut> left_out;  // by session
    std::map<std::string, Study> designs;
    std::vector<Dataset> datasets;
    Names notes;               // fit to be published
    Names remarks;             // for the experimenter alone, since they name people and reasons
    Names model_problems;      // mistakes in the study's models, which were left out, and settings that none took
    bool as_recorded = false;  // whether fits of it may be stored
    std::vector<FreshFit> unstored_fits;
    ExclusionRules rules;                         // for files; a study's are in its design
    std::map<std::string, std::string> readings;  // of files, by task: a paragraph for the methods

    const Session& session(std::int64_t id) const;
    Names notes_and_remarks() const;
    std::size_t count_left_out(LeftOut reason) const;
    // Sentences that name nobody, each after a space, for what is published.
    std::string left_out_counts() const;
    // "Pilot data" or "Simulated data"; empty otherwise.
    std::string stamp() const;
};

Selection select_sessions(const Lab& lab, Store& store, const SelectionOptions& options);

}  // namespace stakes
