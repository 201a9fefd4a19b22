#include <algorithm>

#include "experiments/bandit/importing/steps.hpp"

namespace stakes::bandit {
namespace {

bool says_forced(const std::string& text) {
    const std::string word = bare(text);
    return word.starts_with("force") || word.starts_with("instructed") ||
           is_among(word, "imposed computer guided fixed");
}

bool says_free(const std::string& text) {
    return bare(text).starts_with("free") || is_among(bare(text), "self voluntary");
}

// By its words, or by its name.
std::set<int> forced_labels(const Clue& clue) {
    const auto any_value = [&](bool (*says)(const std::string&)) {
        return std::ranges::any_of(clue.texts, [&](const auto& entry) { return says(entry.second); });
    };
    const bool by_free = any_value(says_free);
    const bool could_mean_else =
        any_value([](const std::string& text) { return is_among(bare(text), "computer fixed"); });
    const bool by_forced = any_value(says_forced) && (by_free || !could_mean_else);
    const bool named_forced = clue.has_word("forced force instructed imposed isforced");
    const bool named_free =
        clue.has_word("free isfree freechoice") || is_among(bare(clue.name()), "choicetrial ischoice");
    const auto is_forced = [&](const std::string& text) {
        if (by_forced) return says_forced(text);
        if (by_free) return !says_free(text);
        return named_forced ? yes_or_no(text) != 0 : named_free && yes_or_no(text) == 0;
    };
    std::set<int> forced;
    for (const auto& [label, text] : clue.texts) {
        if (is_forced(text)) forced.insert(label);
    }
    return forced;
}

// As the deck that had to be taken would: it is blank on most rows, and the choice on all the others.
bool dictates_choice(const Clue& clue, const Evidence& evidence) {
    for (std::size_t at = 0; at < clue.labels.size(); ++at) {
        if (clue.labels[at] >= 0 && clue.labels[at] != evidence.choice.labels[at]) return false;
    }
    return clue.filled < 0.9 && clue.texts.size() > 1 && !evidence.tells_reward(clue);
}

// Makes those of the column's values 1, and the others 0.
Fix recoding_as_forced(const std::string& column, const Names& values,
                       const std::function<bool(const std::string&)>& is_forced) {
    Names changes;
    Names marks;
    for (const std::string& value : values) {
        changes.push_back(fmt::format("{}={:d}", value, is_forced(value)));
        if (is_forced(value)) marks.push_back(value);
    }
    return {"If there was no choice where it is " + join(marks, " or "), {recode_flag(column, changes)}};
}

// Of two codes that say nothing, the first trial's is the likelier, unless most trials have it.
[[noreturn]] void doubt_codes(const Import& import, const Column& given, std::size_t row) {
    const std::string header = import.source->header_of("forced");
    Fixes fixes;
    const auto offer = [&](const std::function<bool(const std::string&)>& is_forced) {
        fixes.push_back(recoding_as_forced(header, given.levels(), is_forced));
    };
    const Names& levels = given.levels();
    if (levels.size() == 2 && std::ranges::none_of(levels, [](const std::string& level) {
            return says_free(level) || yes_or_no(level) == 0;
        })) {
        const auto first =
            std::ranges::count(first_rows(given.size()), 0, [&](std::uint32_t each) { return given.level(each); });
        const bool first_is_forced = 10 * first <= 6 * std::ssize(given) && !says_forced(levels[1]);
        for (const bool as_first : {first_is_forced, !first_is_forced})
            offer([&](const std::string& level) { return (level == levels[0]) == as_first; });
    } else if (levels.size() <= 16) {
        offer([](const std::string& level) { return !says_free(level) && yes_or_no(level) != 0; });
    }
    fixes.push_back({"If the column means something else", {column_flag("forced", "")}});
    doubt(fixes, "{}: {} is {}, but must be 1 where there was no choice and 0 elsewhere.", import.place(row), header,
          given.text(row));
}

Sample marked_as_forced(const Import& import) {
    const Column* given = import.data.trials.find("forced");
    Sample forced(import.rows.size());
    if (given == nullptr) return forced;
    Sample meanings;
    for (const std::string& level : given->levels())
        meanings.push_back(fold(level) == "forced" ? 1 : fold(level) == "free" ? 0 : yes_or_no(level));
    for (std::size_t row = 0; row < forced.size(); ++row) {
        forced[row] = given->empty(row) || import.data.trials["choice"].empty(row) ? 0 : meanings[given->level(row)];
        if (std::isnan(forced[row])) doubt_codes(import, *given, row);
    }
    return forced;
}

void mark_openings(const Import& import, double draws, Sample& forced) {
    const Column& choice = import.data.trials["choice"];
    const Column* game = import.data.trials.find("game");
    for (const Person& person : import.data.people) {
        double drawn = 0;
        for (std::size_t row = person.first, last = row; row < person.first + person.count; ++row) {
            if (choice.empty(row)) continue;
            if (game != nullptr && game->level(row) != game->level(std::exchange(last, row))) drawn = 0;
            if (++drawn <= draws) forced[row] = 1;
        }
    }
}

// As in a column n_forced that says 4 throughout.
void doubt_count_of_forced(const Import& import) {
    for (const FileColumn* column : import.source->spare()) {
        const auto count = to_number(column->levels()[0]);
        if (column->levels().size() > 1 || bare(column->name).find("forced") == std::string::npos ||
            !(count >= 2 && count <= 100))
            continue;
        doubt({{"If each game starts with that many", {{opening_flag, {plain(count.value_or(0), 0)}}}},
               {"If every row is a free choice", {ignore_flag(column->name)}}},
              "{}: column {} says that {} draws were forced, and none is marked so.", import.first_file(), column->name,
              column->levels()[0]);
    }
}

}  // namespace

void settle_forced(Import& import) {
    Table& trials = import.data.trials;
    const Numbers opening = import.reading().numbers(opening_flag);
    if (trials.find("forced") == nullptr && opening.empty()) return doubt_count_of_forced(import);
    Sample forced = marked_as_forced(import);
    if (!opening.empty()) mark_openings(import, opening[0], forced);
    Sample times = import.data.numbers(import.everyone(), "rt_ms");
    for (std::size_t row = 0; row < times.size(); ++row) times[row] = forced[row] == 1 ? missing : times[row];
    if (trials.find("rt_ms") != nullptr) trials.put(Column("rt_ms", times));
    trials.put(Column("forced", forced));
}

Fix forced_fix(const Clue& clue, const std::set<int>& forced) {
    Names values;
    Names marks;
    bool as_it_is = true;
    for (const auto& [label, text] : clue.texts) {
        values.push_back(text);
        if (forced.contains(label)) marks.push_back(text);
        as_it_is = as_it_is && yes_or_no(text) == (forced.contains(label) ? 1 : 0);
    }
    Fix fix =
        recoding_as_forced(clue.name(), values, [&](const std::string& text) { return index_of(marks, text) >= 0; });
    if (as_it_is) fix.flags.clear();
    fix.flags.push_back(column_flag("forced", clue.name()));
    return fix;
}

void doubt_forced_trials(const Import& import, const Evidence& evidence) {
    if (import.data.trials.find("forced") != nullptr) return;
    for (const Clue& clue : evidence.clues) {
        if (clue.texts.size() > 16) continue;
        std::set<int> forced = forced_labels(clue);
        if (dictates_choice(clue, evidence)) {
            for (const auto& [label, text] : clue.texts) forced.insert(label);
        }
        const auto is_forced = [&](int label) { return forced.contains(label); };
        const auto first = std::ranges::find_if(clue.labels, is_forced);
        if (first == clue.labels.end() || std::ranges::all_of(clue.labels, is_forced)) continue;
        doubt({forced_fix(clue, forced), harmless({&clue})},
              "{}: column {} seems to mark trials with no free choice, which would be scored as choices.",
              import.place(evidence.draws[first - clue.labels.begin()].row), clue.name());
    }
}

}  // namespace stakes::bandit
