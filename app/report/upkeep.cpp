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

// One remedy for one output.
class Mending {
public:
    Mending(const Path& study, const Written& written) : study_(std::filesystem::canonical(study)), written_(&written) {
        Names gone;
        for (const auto& [file, digest] : written.files) {
            std::error_code unreachable;
            if (digest_of(file) == digest) {
                intact_.insert(file);
                continue;
            }
            strayed_.insert(file);
            if (std::filesystem::exists(file, unreachable) || unreachable) {
                news_.push_back(fmt::format("Out of reach, as it was changed or cannot be read: {}", file.string()));
            } else {
                gone.push_back(file.string());
            }
        }
        if (!gone.empty())
            news_.push_back(fmt::format("Out of reach, as it was moved or deleted, or its drive is away: {}",
                                        gone.size() == written.files.size() ? describe(written) : some_of(gone)));
    }

    // Returns why not, if it cannot be.
    std::optional<std::string> remake(const Lab& lab, const Work& work) {
        try {
            auto [material, output] = produce(lab, study_, written_->recipe, work);
            // What was deleted from it, or written over since, stays so.
            std::erase_if(output.files, [&](const OutputFile& file) {
                const Path path = path_of(written_->recipe, file);
                return !intact_.contains(path) && (strayed_.contains(path) || std::filesystem::exists(path));
            });
            std::set<Path> left_over = intact_;
            for (const OutputFile& file : output.files) left_over.erase(path_of(written_->recipe, file));
            add_missing(news_, deliver(material, std::move(output), work));
            intact_ = std::move(left_over);
        } catch (const std::runtime_error& error) {
            return error.what();
        }
        remove();
        news_.push_back("Made again: " + describe(*written_));
        return {};
    }

    // Returns whether there was anything to remove, and all of it went.
    bool remove() {
        const std::size_t news = news_.size();
        std::vector<Path> settled(strayed_.begin(), strayed_.end());
        for (const Path& file : intact_) {
            std::error_code error;
            std::filesystem::remove(file, error);
            if (error) news_.push_back(fmt::format("Out of reach ({}): {}", error.message(), file.string()));
            if (!error) remove_empty_folders(settled.emplace_back(file).parent_path());
        }
        if (written_->id != 0) Ledger(study_).forget(written_->id, settled);
        return !intact_.empty() && news_.size() == news;
    }

    Names apply(Remedy remedy, const Lab& lab, const Work& work) {
        const bool remaking = remedy == Remedy::remake && !intact_.empty();
        const std::optional<std::string> obstacle = remaking ? remake(lab, work) : std::nullopt;
        if (remaking && !obstacle) return news_;
        if (obstacle && written_->standing != Standing::withdrawn) {
            news_.push_back(fmt::format("Kept, as it cannot be made again ({}): {}", *obstacle, describe(*written_)));
        } else if (remove()) {
            news_.push_back(
                fmt::format("Removed{}: {}", obstacle ? ", as it cannot be made again" : "", describe(*written_)));
        }
        return news_;
    }

private:
    // A BIDS folder is named after its participant.
    void remove_empty_folders(Path folder) const {
        std::error_code not_empty;
        const Path& top = is_within(written_->recipe.place, study_) ? study_ : written_->recipe.place;
        while (folder != top && is_within(folder, top) && std::filesystem::remove(folder, not_empty))
            folder = folder.parent_path();
    }

    Path study_;
    const Written* written_;
    std::set<Path> intact_;
    std::set<Path> strayed_;
    Names news_;
};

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
    report.recipe.selecting.among.clear();
    report.files = {{file, digest}};
    report.foreign = false;
    return report;
}

// It is never left as it was. A running session has the processor, and writes a new one as it ends.
Names renew(Written report, const Lab& lab, const Path& study, const Work& work) {
    report.standing = Standing::withdrawn;
    return apply(study_is_locked(study) ? Remedy::remove : Remedy::remake, lab, study, report, work);
}

}  // namespace

std::vector<Written> written_from(const Lab& lab, const Path& study) {
    Store store = lab.open(study, Store::Access::glance);
    if (!std::filesystem::exists(Ledger::file_in(study))) return {};
    return Ledger(study).outputs(store.sessions(), withdrawn_digests(store));
}

std::string describe(const Written& written) {
    const std::string place = written.recipe.place.lexically_normal().string();
    return written.files.size() == 1 ? written.files[0].file.string()
                                     : fmt::format("{} in {}", counted(written.files.size(), "file"), place);
}

Names apply(Remedy remedy, const Lab& lab, const Path& study, const Written& written, const Work& work) {
    if (written.foreign) return {"Out of reach, as it was written from another copy of the data: " + describe(written)};
    if (remedy == Remedy::keep) return {"Kept, until `stakes files` removes or remakes it: " + describe(written)};
    return Mending(study, written).apply(remedy, lab, work);
}

Names follow_changes(const Lab& lab, const Path& study, bool sessions_came, const Work& work) {
    if (!has_data(data_file(study))) return {};
    std::vector<Written> outputs = written_from(lab, study);
    const std::optional<Written> report = take_own_report(study, outputs);
    Names news;
    if (report && (sessions_came || report->standing != Standing::current)) news = renew(*report, lab, study, work);
    Names outdated;
    for (const Written& each : outputs) {
        if (each.standing != Standing::current && !each.foreign) outdated.push_back(describe(each));
    }
    if (!outdated.empty())
        news.push_back(
            fmt::format("Out of date, until `stakes files` removes or remakes them: {}.", some_of(outdated)));
    return news;
}

Names withdraw_participant(const Lab& lab, const Path& study, std::span<const Session> sessions,
                           const std::function<Remedy(const Written&)>& choose, const Work& work) {
    written_from(lab, study);  // a ledger that cannot be read refuses the withdrawal now, and not halfway
    const Names ids = erase_sessions(lab, study, sessions);
    Names news{fmt::format("Erased {}.", counted(sessions.size(), "session"))};
    std::vector<Written> outputs = written_from(lab, study);
    const std::optional<Written> report = take_own_report(study, outputs);
    const Work to_the_end{work.threads, work.report};
    if (report && report->standing != Standing::current) add_missing(news, renew(*report, lab, study, to_the_end));
    std::set<Path> named;
    for (const Written& each : outputs) {
        if (!each.holds_any(sessions)) continue;
        add_missing(news, apply(each.foreign ? Remedy::keep : choose(each), lab, study, each, to_the_end));
        for (const FileDigest& file : each.files) named.insert(file.file);
    }
    // What the study still remembers was just dealt with, or never held them.
    for (const Written& each : written_from(lab, study)) {
        for (const FileDigest& file : each.files) {
            if (digest_of(file.file) == file.digest) named.insert(file.file);
        }
    }
    for (const Path& file : traces_in(study, ids, sessions, named))
        news.push_back("Out of reach, as Stakes has no record of writing it, but it may hold them: " + file.string());
    news.emplace_back("Other booths' copies, backups, and copies that you made elsewhere are not touched.");
    return news;
}

}  // namespace stakes
