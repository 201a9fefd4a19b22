#include "engine/importing/trial_order.hpp"

#include <algorithm>
#include <set>

#include "engine/importing/splitting.hpp"

namespace stakes {
namespace {

class Orderer {
public:
    Orderer(const Source& source, RowList& rows)
        : source_(&source), rows_(&rows), numbers_(&source.cells("trial")), game_(&source.cells("game")) {}

    bool run() {
        if (*numbers_) doubt_unnumbered();
        const bool counts_on = !*numbers_ || first_fall(*rows_) == nullptr || repeats_in(*rows_) == 0;
        if (counts_on) sort_by_number(*rows_);
        // A game that comes back after a long run of another starts afresh, unless its numbers go on.
        if (*game_) {
            const Runs games(*source_, *game_->column, *rows_);
            if (!games.is_in_blocks() && games.trials >= 6 * games.runs) refuse_stray_game();
            if (games.takes_turns() || (!counts_on && !games.is_in_blocks())) gather_games();
        }
        for (auto from = rows_->begin(); !counts_on && from != rows_->end();) {
            const auto first = std::find_if(from, rows_->end(), [&](std::uint32_t row) { return is_trial(row); });
            const auto to = std::find_if(first, rows_->end(), [&](std::uint32_t row) {
                return is_trial(row) && game_->kind(row) != game_->kind(*first);
            });
            sort_by_number({from, to});
            from = to;
        }
        return moved_;
    }

private:
    using Part = std::span<std::uint32_t>;

    bool is_trial(std::size_t row) const { return source_->is_trial[row]; }
    double number(std::size_t row) const { return (*numbers_)[row].number(); }

    RowList trials_of(Part rows) const {
        RowList trials;
        std::ranges::copy_if(rows, std::back_inserter(trials), [&](std::uint32_t row) { return is_trial(row); });
        return trials;
    }

    // The first trial whose number is not above the one before, or null.
    const std::uint32_t* first_fall(Part rows) const {
        double last = -infinity;
        const auto found = std::ranges::find_if(
            rows, [&](std::uint32_t row) { return is_trial(row) && number(row) <= std::exchange(last, number(row)); });
        return found == rows.end() ? nullptr : &*found;
    }

    std::size_t repeats_in(Part rows, const Cells& within = {}) const {
        std::vector<std::pair<int, double>> numbers;
        for (const auto row : trials_of(rows)) numbers.emplace_back(within.kind(row), number(row));
        std::ranges::sort(numbers);
        return std::ranges::unique(numbers).size();
    }

    void doubt_unnumbered() const {
        const auto stray =
            std::ranges::find_if(*rows_, [&](std::uint32_t row) { return is_trial(row) && std::isnan(number(row)); });
        const auto is_numbered = [&](std::uint32_t row) { return is_trial(row) && !std::isnan(number(row)); };
        if (stray == rows_->end() || std::ranges::none_of(*rows_, is_numbered)) return;
        doubt({{"If such rows are practice", {leave_out_flag(numbers_->column->name, "")}}, rows_as_they_stand()},
              "{}: this row has a {} but no trial number.", source_->place(*stray), source_->response().name);
    }

    // One mistyped cell would make three games of one.
    void refuse_stray_game() const {
        const RowList trials = trials_of(*rows_);
        for (std::size_t at = 1; at + 1 < trials.size(); ++at) {
            const int around = game_->kind(trials[at - 1]);
            const bool numbers_on = !*numbers_ || number(trials[at + 1]) - number(trials[at - 1]) > 1;
            if (game_->kind(trials[at]) != around && game_->kind(trials[at + 1]) == around && numbers_on &&
                game_->kind(trials[at]) >= 0)
                refuse(
                    "{}: the game is {} here, amid the trials of game {}. Correct it in the file, or use --column "
                    "context={} if such trials take turns.",
                    source_->place(trials[at]), (*game_)[trials[at]].text(), (*game_)[trials[at - 1]].text(),
                    game_->column->name);
        }
    }

    void gather_games() {
        std::map<int, std::size_t> rank;
        for (const auto row : *rows_) rank.emplace(game_->kind(row), rank.size());
        std::ranges::stable_sort(*rows_, {}, [&](std::uint32_t row) { return rank[game_->kind(row)]; });
    }

    // A row that was moved has a number that belongs somewhere. One that a spreadsheet made a date or a fraction has
    // not.
    void doubt_mistyped(Part rows) const {
        const RowList trials = trials_of(rows);
        std::set<double> present;
        for (const auto row : rows) {
            if (!(*numbers_)[row].empty()) present.insert(number(row));
        }
        const auto is_fraction = [](double each) { return each != std::round(each); };
        const auto is_alone = [&](double each) { return !present.contains(each - 1) && !present.contains(each + 1); };
        const auto is_rare = [&](const auto& kind) {
            return 4 * std::ranges::count_if(present, kind) < std::ssize(present);
        };
        const bool are_whole = is_rare(is_fraction);
        const bool are_consecutive = is_rare(is_alone);
        for (std::size_t at = 0; at < trials.size(); ++at) {
            const double own = number(trials[at]);
            const double before = at > 0 ? number(trials[at - 1]) : missing;
            const double after = at + 1 < trials.size() ? number(trials[at + 1]) : missing;
            const bool stands_in_gap = after - before == 2 && !present.contains(before + 1);
            const bool is_odd = (are_whole && is_fraction(own)) || (are_consecutive && is_alone(own)) || stands_in_gap;
            if (is_odd && (own <= before || own >= after))
                doubt({rows_as_they_stand()},
                      "{}: the trial number {} looks mistyped, and would move its row. Correct it in the file.",
                      source_->place(trials[at]), numbers_->column->text(trials[at]));
        }
    }

    // A file of events tells each trial again for its response and its feedback. Their names take turns in one column.
    Fixes ways_to_keep_one_event(const RowList& trials) const {
        const Cells& response = source_->cells(source_->response().name);
        const auto opens_trial = [&](std::size_t at) {
            return at == 0 || number(trials[at]) != number(trials[at - 1]);
        };
        for (const FileColumn* column : source_->spare()) {
            bool names_events = !column->empty(trials[0]) && !to_number(column->text(trials[0]));
            for (std::size_t at = 1; at < trials.size() && names_events; ++at) {
                names_events = (column->level(trials[at]) == column->level(trials[0])) == opens_trial(at) &&
                               (opens_trial(at) || response.kind(trials[at]) == response.kind(trials[at - 1]));
            }
            if (names_events)
                return {{"If each trial has a row for each of its events",
                         {{"--where", {column->name + '=' + column->text(trials[0])}}}}};
        }
        return {};
    }

    [[noreturn]] void doubt_restart(Part rows, const std::uint32_t* fall) const {
        const auto before =
            std::find_if(std::reverse_iterator(fall), std::reverse_iterator<const std::uint32_t*>(rows.data()),
                         [&](std::uint32_t row) { return is_trial(row); });
        RowList in_file = *rows_;
        std::ranges::sort(in_file);
        Fixes fixes = ways_to_keep_one_event(trials_of(in_file));
        if (fixes.empty())
            fixes = ways_to_split(*source_, columns_that_renumber(*source_, in_file, *numbers_), in_file);
        fixes.push_back({"If one person's learning went on regardless", {column_flag("trial", "")}});
        doubt(fixes, "{}: the trials of {} go from {} to {}.", source_->place(*fall),
              source_->cells("participant")[*fall].text(), number(*before), number(*fall));
    }

    void sort_by_number(Part rows) {
        const std::uint32_t* fall = *numbers_ ? first_fall(rows) : nullptr;
        if (fall == nullptr) return;
        const auto turns = std::ranges::find(source_->roles, true, &Role::interleaves);
        const Cells& streams = source_->cells(turns == source_->roles.end() ? "" : turns->name);
        if (streams && repeats_in(rows) > 0 && each_rises(rows, streams)) return;
        const std::size_t repeated = repeats_in(rows, streams);
        if (repeated <= 1 + rows.size() / 20) doubt_mistyped(rows);
        if (repeated > 0) doubt_restart(rows, fall);
        std::ranges::stable_sort(rows, {},
                                 [&](std::uint32_t row) { return std::isnan(number(row)) ? infinity : number(row); });
        moved_ = true;
    }

    bool each_rises(Part rows, const Cells& streams) const {
        std::map<int, double> last;
        return std::ranges::all_of(trials_of(rows), [&](std::uint32_t row) {
            return std::exchange(last.try_emplace(streams.kind(row), -infinity).first->second, number(row)) <
                   number(row);
        });
    }

    const Source* source_;
    RowList* rows_;
    const Cells* numbers_;
    const Cells* game_;
    bool moved_ = false;
};

}  // namespace

bool put_in_order(const Source& source, RowList& rows) { return Orderer(source, rows).run(); }

}  // namespace stakes
