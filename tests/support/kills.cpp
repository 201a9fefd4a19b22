#include "tests/support/kills.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <csignal>

#include "app/lab/replaying.hpp"
#include "engine/table/writing.hpp"
#include "tests/support/virtual_screen.hpp"

namespace stakes {
namespace {

constexpr std::uint32_t card_face = 0xF7F5EF;

Names trial_rows(const Path& study) {
    return split(to_csv(query(study,
                              "SELECT session, step, trial, choice, reward, total FROM bandit_attempts WHERE outcome = "
                              "'finished' UNION ALL "
                              "SELECT session, step, trial, first_state, sale_frame, total FROM sell_wait_attempts "
                              "WHERE outcome = 'finished' ORDER BY 1, 2")),
                 '\n');
}

// Returns what is wrong, or nothing.
std::string inspect(const Path& study, const Names& before, bool card_showing, double frozen_at) {
    const auto count = [&](const std::string& sql) { return query(study, sql).columns[0].value(0).whole(); };
    if (query(study, "PRAGMA integrity_check").columns[0].text(0) != "ok") return "the database is corrupt";
    if (std::ranges::mismatch(before, trial_rows(study)).in1 != before.end())
        return "a saved trial was lost or changed";
    for (const std::string type : {"bandit", "sell_wait"}) {
        if (count("SELECT count(*) FROM (SELECT 1 FROM " + type +
                  "_trials GROUP BY session HAVING count(*) != max(trial) OR count(DISTINCT trial) != count(*))") > 0)
            return "a trial is doubled or skipped";
    }
    if (count("SELECT count(*) FROM (SELECT total - sum(reward) OVER (PARTITION BY session ORDER BY trial) AS gap FROM "
              "bandit_trials) WHERE gap != 0") > 0)
        return "a total is wrong";
    // A card takes 100 ms to turn, so a face seen sooner than that into a trial is the last trial's.
    const std::string just_began =
        fmt::format("SELECT {:.3f} - (julianday(max(saved_at)) - 2440587.5) * 86400 < 0.1 FROM sessions", frozen_at);
    if (card_showing && count(just_began) == 0 &&
        count("SELECT outcome = 'finished' FROM bandit_attempts ORDER BY session DESC, step DESC LIMIT 1") == 0)
        return "a card on the screen was not saved";
    Store store = lab().open(study, Store::Access::read);
    const std::vector<Session> sessions = store.sessions();
    return sessions.empty() ? "" : join(replay_session(lab(), store, sessions.back().id).mismatches);
}

}  // namespace

Killed kill_sessions(int kills, int seed) {
    const Scratch scratch;
    const std::string study =
        scratch.study("s", replace_all(quick_study, "trials = 4\ncriterion", "trials = 10\ncriterion"));
    VirtualScreen screen;
    Random random(seed, "kills");
    Killed result;
    Names rows;
    for (int kill = 0; kill < kills; ++kill) {
        const Table last = has_data(data_file(study))
                               ? query(study, "SELECT id, status FROM sessions ORDER BY id DESC LIMIT 1")
                               : Table();
        const bool resume = last.rows() > 0 && last["status"].text(0) != status::complete;
        result.sessions = (last.rows() > 0 ? last["id"].value(0).integer() : 0) + (resume ? 0 : 1);
        Names arguments{"run", study, "--pilot", "--participant", fmt::format("p{}", result.sessions)};
        if (resume) arguments.emplace_back("--resume");
        Process session(stakes_command(arguments), screen.environment());
        const Nanoseconds end_ns = now_ns() + static_cast<Nanoseconds>(random.uniform(0, 2.6) * second_ns);
        for (; now_ns() < end_ns; sleep_ms(std::min(random.uniform(10, 60), to_ms(end_ns - now_ns())))) {
            screen.press(random.below(8) == 0 ? "space" : random.below(2) == 0 ? "f" : "j", 1);
        }
        // Frozen first, so that the screen and the disk are seen at one instant.
        session.signal(SIGSTOP);
        const std::chrono::duration<double> frozen_at = std::chrono::system_clock::now().time_since_epoch();
        sleep_ms(20);
        const bool card_showing = screen.pixel(252, 280) == card_face || screen.pixel(552, 280) == card_face;
        session.signal(SIGKILL);
        const Ended ended = session.wait();
        if (ended.status != 128 + SIGKILL && ended.status != 0) result.faults.push_back(ended.err);
        if (!has_data(data_file(study))) continue;
        result.with_a_card_showing += card_showing ? 1 : 0;
        if (const std::string fault = inspect(study, rows, card_showing, frozen_at.count()); !fault.empty())
            result.faults.push_back(fmt::format("kill {}: {}", kill + 1, fault));
        rows = trial_rows(study);
        result.trials = static_cast<int>(rows.size()) - 1;
    }
    return result;
}

}  // namespace stakes
