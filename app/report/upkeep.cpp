#include "app/report/upkeep.hpp"

#include <algorithm>

#include "app/lab/housekeeping.hpp"
#include "app/lab/traces.hpp"
#include "app/report/producing.hpp"
#include "app/report/report.hpp"
#include "engine/core/error.hpp"
#include "engine/store/safety.hpp"
#include "engine/store/withdrawal.hpp"

namespace stakes {
namespace {

using Standing = Written::Standing;

constexpr std::string_view for_want_of_a_remake = ", as it cannot be made again";

// The study's report.html, as the ledger has it or else as a session would write it. It is taken out of `outputs`.
std::optional<Written> take_own_report(const Path& study, std::vector<Written>& outputs) {
    const Path file = std::filesystem::weakly_canonical(std::filesystem::absolute(report_file(study)));
    const std::string digest = digest_of(file);
    if (digest.empty() || !is_own_page(read_file(file, std::filesystem::file_size(file)))) return {};
    Written report{.recipe = usual_report(study), .standing = Standing::amended};
    report.recipe.place = file;
    const auto listed = std::ranges::find(outputs, file, [](const Written& each) { return each.recipe.place; });
    if (listed != outputs.end()) {
        report = *listed;
        outputs.erase(listed);
    }
    report.recipe.product = Product::report;
    report.recipe.selecting.among.clear();
    report.files = {{file, digest}};
    report.gone.clear();
    report.foreign = false;
    return report;
}

// It is never left as it was. A running session has the processor, and writes a new one as it ends.
void renew(const Written& report, const Lab& lab, const Path& study, const Work& work, Names& news) {
    Mending mending(study, report, news);
    if (study_is_locked(study)) return mending.remove(", until the running session ends");
    if (mending.remake(lab, work)) mending.remove(for_want_of_a_remake);
}

}  // namespace

std::vector<Written> written_from(const Lab& lab, const Path& study, Names& news) {
    Store store = lab.open(study, Store::Access::glance);
    if (!std::filesystem::exists(Ledger::file_in(study))) return {};
    return Ledger(study).outputs(store.sessions(), withdrawn_digests(store), news);
}

Names apply(Remedy remedy, const Lab& lab, const Path& study, const Written& written, const Work& work) {
    if (written.foreign) return {"Out of reach, as it was written from another copy of the data: " + describe(written)};
    if (remedy == Remedy::keep) return {"Kept, until `stakes files` removes or remakes it: " + describe(written)};
    Names news;
    Mending mending(study, written, news);
    if (remedy == Remedy::remove) {
        mending.remove();
    } else if (const auto obstacle = mending.remake(lab, work); obstacle && written.standing == Standing::withdrawn) {
        mending.remove(for_want_of_a_remake);
    } else if (obstacle) {
        news.push_back(fmt::format("Kept{} ({}): {}", for_want_of_a_remake, *obstacle, describe(written)));
    }
    return news;
}

Names follow_changes(const Lab& lab, const Path& study, bool sessions_came, const Work& work) {
    Names news;
    std::vector<Written> outputs = written_from(lab, study, news);
    const std::optional<Written> report = take_own_report(study, outputs);
    if (report && (sessions_came || report->standing != Standing::current)) renew(*report, lab, study, work, news);
    Names outdated;
    for (const Written& each : outputs) {
        if (each.standing != Standing::current && !each.foreign && !each.files.empty())
            outdated.push_back(describe(each));
    }
    if (!outdated.empty())
        news.push_back(
            fmt::format("Out of date, until `stakes files` removes or remakes them: {}.", some_of(outdated)));
    return news;
}

Names withdraw_participant(const Lab& lab, const Path& study, std::span<const Session> sessions,
                           const std::function<Remedy(const Written&)>& choose, const Work& work) {
    const Names ids = erase_sessions(lab, study, sessions);
    Names news{fmt::format("Erased {}.", counted(sessions.size(), "session"))};
    std::vector<Written> outputs = written_from(lab, study, news);
    const std::optional<Written> report = take_own_report(study, outputs);
    const Work to_the_end{work.threads, work.report};
    if (report && report->standing != Standing::current) renew(*report, lab, study, to_the_end, news);
    for (const Written& each : outputs) {
        if (!each.holds_any(sessions)) continue;
        const bool within_reach = !each.foreign && !each.files.empty();
        add_missing(news, apply(within_reach ? choose(each) : Remedy::remove, lab, study, each, to_the_end));
    }
    // Each of these was just named, or is as it was written without them.
    std::set<Path> accounted_for;
    for (const Written& each : written_from(lab, study, news)) {
        for (const auto& [file, digest] : each.files) {
            if (each.holds_any(sessions) || digest_of(file) == digest) accounted_for.insert(file);
        }
    }
    for (const Path& file : traces_in(study, ids, sessions, accounted_for))
        news.push_back("Out of reach, as Stakes has no record of writing it, but it may hold them: " + file.string());
    news.emplace_back("Other booths' copies, backups, and copies that you made elsewhere are not touched.");
    return news;
}

}  // namespace stakes
