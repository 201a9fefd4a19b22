#include <algorithm>
#include <set>

#include "engine/importing/persons.hpp"
#include "engine/importing/splitting.hpp"

namespace stakes {
namespace {

class IdentityCheck {
public:
    IdentityCheck(const Source& source, const RowsById& people) : source_(&source), people_(&people) {
        // Numbers that start again for each ID, and never within one, show that an ID is one stream of trials.
        const Column* trial = source.of("trial");
        numbered_ = trial != nullptr && (people.size() == 1 || 3 * trial->levels().size() <= 2 * source.rows());
    }

    void run() const {
        doubt_shared_ids();
        for (const FileColumn* column : source_->spare()) doubt_column(*column);
        if (source_->of("trial") == nullptr) {
            for (const FileColumn* column : source_->spare()) doubt_counter(*column);
            doubt_crowd();
        }
        if (numbered_ || source_->ignores(stretch_column) || source_->reading->column_for("game") == "") return;
        for (const std::vector<PersonRows>& parts : *people_) {
            for (const PersonRows& part : parts) doubt_stretches(part.rows);
        }
    }

private:
    std::string id_at(std::size_t row) const { return source_->of("participant")->text(row); }

    static RowList all_rows(const std::vector<PersonRows>& parts) {
        RowList rows;
        for (const PersonRows& part : parts) rows.insert(rows.end(), part.rows.begin(), part.rows.end());
        std::ranges::sort(rows);
        return rows;
    }

    // Patients and controls are often both numbered from 1.
    void doubt_shared_ids() const {
        const std::string group = source_->header_of("condition");
        if (bare(group) != "group" || source_->reading->names("condition")) return;
        for (const std::vector<PersonRows>& parts : *people_) {
            if (parts.size() < 2 || parts[0].visit != parts[1].visit) continue;
            doubt({{"If each group has people of its own",
                    {column_flag("participant", group + ',' + source_->header_of("participant"))}},
                   {"If the same people were in both", {column_flag("condition", group)}}},
                  "{}: the ID {} is in the groups {} and {}.", source_->place(parts[1].rows[0]),
                  id_at(parts[1].rows[0]), parts[0].condition, parts[1].condition);
        }
    }

    // By its shape alone, where the IDs are not to be trusted.
    bool is_shaped_like_people(const FileColumn& column) const {
        if (numbered_ || !has_weak_ids(*source_) ||
            (piece_named(column.name) != Piece::unknown && !bare(column.name).ends_with("id")))
            return false;
        const RowList all = first_rows(source_->rows());
        const Runs runs(*source_, column, all);
        const Runs ids(*source_, *source_->of("participant"), all);
        if (runs.values < 3 || runs.trials < 10 * runs.values) return false;
        if (runs.takes_turns()) return false;
        return is_nested_in_ids(*source_, column) || (runs.is_in_blocks() && (ids.values == 1 || ids.takes_turns()));
    }

    void doubt_column(const FileColumn& column) const {
        const Piece named = piece_named(column.name);
        const bool is_person =
            named == Piece::person ? !numbered_ || has_weak_ids(*source_) : is_shaped_like_people(column);
        if (column.levels().size() < 2 || (!is_person && named != Piece::sample)) return;
        for (const std::vector<PersonRows>& parts : *people_) {
            if (parts.empty() || (!is_person && numbered_ && parts.size() == 1)) continue;
            const RowList rows = all_rows(parts);
            const Runs runs(*source_, column, rows);
            if (runs.values < 2 || (!runs.is_in_blocks() && !(is_person && has_weak_ids(*source_))) ||
                (runs.values == runs.trials && runs.trials > 5 && !has_weak_ids(*source_)))
                continue;
            Fixes fixes = ways_to_split(*source_, column, rows);
            fixes.push_back({"If it says nothing of whose the trials are", {ignore_flag(column.name)}});
            const bool from_name = source_->of("participant")->from == FileColumn::From::file_name;
            doubt(fixes, "{}: column {} has {} values on rows that would be fitted as one person, {}.",
                  source_->place(rows[0]), column.name, runs.values,
                  from_name ? "since no column was found for the participant"
                            : fmt::format("{} {}", source_->header_of("participant"), id_at(rows[0])));
        }
    }

    // The row where a count of trials starts again within a game, if that is what the numbers are.
    std::optional<std::uint32_t> restart_in(const Cells& numbers, const RowList& rows) const {
        constexpr std::size_t least_count = 5;
        const Cells& game = source_->cells("game");
        std::optional<std::uint32_t> restart;
        std::size_t run = 1;
        for (std::size_t at = 1; at < rows.size(); ++at, ++run) {
            const double step = numbers[rows[at]].number() - numbers[rows[at - 1]].number();
            if (step == 1 || step == 2) continue;
            if (!(step < 0 && numbers[rows[at]].number() <= 2) || std::exchange(run, 0) < least_count) return {};
            if (!restart && game.kind(rows[at]) == game.kind(rows[at - 1])) restart = rows[at];
        }
        return run >= least_count ? restart : std::nullopt;
    }

    // Trial numbers under a name that is not known.
    void doubt_counter(const FileColumn& column) const {
        const Cells numbers = read_if_numbers(column, "point");
        if (!numbers) return;
        for (const std::vector<PersonRows>& parts : *people_) {
            for (const PersonRows& part : parts) {
                const auto restart = restart_in(numbers, part.rows);
                if (!restart && !counts_up(numbers, part.rows)) return;
                if (!restart) continue;
                Fixes fixes = ways_to_split(*source_, columns_that_renumber(*source_, part.rows, numbers), part.rows);
                for (Fix& fix : fixes) fix.flags.push_back(column_flag("trial", column.name));
                fixes.push_back({"If one person's learning went on regardless", {ignore_flag(column.name)}});
                doubt(fixes, "{}: column {} counts the trials of {}, and starts again here.", source_->place(*restart),
                      column.name, id_at(*restart));
            }
        }
    }

    static bool counts_up(const Cells& numbers, const RowList& rows) {
        return rows.size() < 3 || numbers[rows[2]].number() - numbers[rows[0]].number() >= 2;
    }

    void doubt_crowd() const {
        constexpr std::size_t most_likely = 5000;
        const FileColumn& ids = *source_->of("participant");
        if (people_->size() > 1 || ids.from != FileColumn::From::file_name || !has_weak_ids(*source_) ||
            source_->rows() <= most_likely)
            return;
        doubt({{"If they are one person's", {column_flag("participant", "")}}},
              "{}: found no column for the participant, and {} rows are many for one. Name it with --column "
              "participant=NAME.",
              source_->files[0].name, source_->rows());
    }

    void doubt_stretches(const RowList& rows) const {
        if (!lie_apart(*source_, rows)) return;
        const Cells& game = source_->cells("game");
        std::set<int> games;
        for (std::size_t at = 1; at < rows.size(); ++at) {
            const std::uint32_t before = rows[at - 1];
            const std::uint32_t row = rows[at];
            games.insert(game.kind(before));
            const bool goes_on = row == before + 1 && source_->lines[row].file == source_->lines[before].file;
            if (goes_on || !games.contains(game.kind(row))) continue;
            std::vector<const FileColumn*> changing = source_->spare();
            std::erase_if(changing, [&](const FileColumn* column) {
                const Runs runs(*source_, *column, rows);
                return column->level(row) == column->level(before) || runs.takes_turns() || runs.trials < 8 * runs.runs;
            });
            Fixes fixes = ways_to_split(*source_, changing, rows);
            fixes.push_back({"If one person's learning went on regardless",
                             {game ? ignore_flag(stretch_column) : column_flag("game", "")}});
            doubt(
                fixes,
                "{}: the ID {} comes back here, after its rows ended at {}, and no trial numbers show that it goes on.",
                source_->place(row), id_at(row), source_->place(before));
        }
    }

    const Source* source_;
    const RowsById* people_;
    bool numbered_;
};

}  // namespace

void doubt_identities(const Source& source, const RowsById& people) { IdentityCheck(source, people).run(); }

}  // namespace stakes
