#include "experiments/bandit/general_trials.hpp"

#include <algorithm>
#include <map>

#include "engine/core/error.hpp"
#include "experiments/bandit/fitting/decks.hpp"

namespace stakes::bandit {
namespace {

void settle_forced(Import& import) {
    const Column* given = import.data.trials.find("forced");
    if (given == nullptr) return;
    const Names yes{"1", "true", "yes", "forced"};
    const Names no{"0", "false", "no", "free"};
    Sample meanings;
    for (const std::string& level : given->levels())
        meanings.push_back(index_of(yes, fold(level)) >= 0 ? 1 : index_of(no, fold(level)) >= 0 ? 0 : missing);
    Column forced("forced");
    for (std::size_t row = 0; row < given->size(); ++row) {
        forced.add(given->empty(row) ? 0 : meanings[given->level(row)]);
        if (forced.empty(row))
            refuse(
                "{}: forced is {}, but must be 1 where there was no choice and 0 elsewhere. Ignore that column with "
                "--column forced=",
                import.place(row), given->text(row));
    }
    import.data.trials.put(std::move(forced));
}

void spell_options_as_choices(Import& import) {
    Table& trials = import.data.trials;
    std::map<std::string, std::string> spellings;
    for (const std::string& level : trials["choice"].levels()) spellings[fold(level)] = level;
    std::vector<Column> respelt;
    for (const Place& place : places_in(trials)) {
        if (place.option == nullptr)
            refuse(
                "{}: there is a column {}, but none for its option. Add that, or ignore the outcomes with --column "
                "outcomes=",
                import.files[0], place.outcome->name);
        Row names;
        for (const std::string& level : place.option->levels())
            names.emplace_back(spellings.emplace(fold(level), level).first->second);
        Column& column = respelt.emplace_back(place.option->name);
        for (std::size_t row = 0; row < trials.rows(); ++row)
            column.add(place.option->empty(row) ? Value() : names[place.option->level(row)]);
    }
    if (spellings.size() > most_decks)
        refuse(
            "{}: the options have {} different values, and the limit is {} decks. Name the right columns with --column "
            "options=A,B.",
            import.files[0], spellings.size(), most_decks);
    for (Column& column : respelt) trials.put(std::move(column));
}

void check_choices_were_offered(const Import& import) {
    const Column& choice = import.data.trials["choice"];
    const std::vector<Place> places = places_in(import.data.trials);
    for (std::size_t row = 0; row < choice.size(); ++row) {
        const auto offers_it = [&](const Place& place) {
            const std::string* deck = place.deck_in(row);
            return deck != nullptr && *deck == choice.levels()[choice.level(row)];
        };
        if (choice.empty(row) || std::ranges::any_of(places, offers_it)) continue;
        refuse(
            "{0}: the choice {1} is none of this trial's options. If it marks a missed trial, add --missing={1}. If "
            "those columns do not name the decks on offer, ignore them with --column options=",
            import.place(row), choice.text(row));
    }
}

}  // namespace

// hBayesDM's files give losses as negative numbers, and others as positive ones.
void settle_gains(Import& import) {
    Table& trials = import.data.trials;
    const Column* gain = trials.find("gain");
    if (gain == nullptr) return;
    const Column* loss = trials.find("loss");
    const Column* stated = trials.find("reward");
    Column reward("reward");
    Column kept("gain");
    for (std::size_t row = 0; row < gain->size(); ++row) {
        const double lost = loss == nullptr || loss->empty(row) ? missing : std::abs(loss->number(row));
        const double net = std::isnan(lost) ? gain->number(row) : (gain->empty(row) ? 0 : gain->number(row)) - lost;
        reward.add(net);
        const bool agrees = stated == nullptr || std::abs(stated->number(row) - net) < 1e-9;
        kept.add(agrees && !std::isnan(lost) ? gain->number(row) : missing);
    }
    if (stated == nullptr) {
        import.notes.emplace_back("Each reward is the gain minus the size of the loss.");
        trials.put(std::move(reward));
    }
    trials.put(std::move(kept));
}

void settle_kinds_of_trial(Import& import) {
    settle_forced(import);
    const std::vector<Place> places = places_in(import.data.trials);
    if (std::ranges::any_of(places, [](const Place& place) { return place.option != nullptr; })) {
        spell_options_as_choices(import);
        check_choices_were_offered(import);
    }
    const Column& choice = import.data.trials["choice"];
    const Column& reward = import.data.trials["reward"];
    const Column* forced = import.data.trials.find("forced");
    std::size_t without_feedback = 0;
    std::size_t first_without = 0;
    std::size_t without_choice = 0;
    for (std::size_t row = 0; row < choice.size(); ++row) {
        if (choice.empty(row)) continue;
        if (reward.empty(row) && without_feedback++ == 0) first_without = row;
        without_choice += forced != nullptr && forced->number(row) == 1 ? 1 : 0;
    }
    if (without_feedback > 0)
        import.notes.push_back(fmt::format(
            "With a choice but no reward: {} (the first at {}). Those are taken to have had no feedback, so they are "
            "scored and nothing is learnt from them.",
            counted(without_feedback, "trial"), import.place(first_without)));
    if (without_choice > 0)
        import.notes.push_back(
            fmt::format("Forced: {}. Those are learnt from, and not scored.", counted(without_choice, "trial")));
}

}  // namespace stakes::bandit
