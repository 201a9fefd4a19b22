#include <fmt/core.h>

#include <algorithm>

#include "experiments/bandit/analysis/analysis.hpp"
#include "experiments/bandit/dealer.hpp"

namespace stakes::bandit {
namespace {

// Writes a column afresh, with `own` giving the cells of those for whom `needs` holds.
void rewrite(Dataset& data, std::string_view name, const std::function<bool(const Person&)>& needs,
             const std::function<Row(const Person&)>& own) {
    const auto column = std::ranges::find(data.trials.columns, name, &Column::name);
    if (column == data.trials.columns.end() || std::ranges::none_of(data.people, needs)) return;
    Column made{std::string(name)};
    for (const Person& person : data.people) {
        const Row cells = needs(person) ? own(person) : Row();
        for (std::size_t at = 0; at < person.count; ++at)
            made.add(cells.empty() ? column->value(person.first + at) : cells[at]);
    }
    *column = std::move(made);
}

// Stimulus version 1 took each listed card for its own expected value.
Row optimal_by_expected_value(const Dataset& data, const Person& person) {
    const Design& design = design_of(*person.design);
    Dealer dealer(design, person.seed);
    Row cells(person.count);
    for (std::size_t at = 0; at < person.count && !dealer.done(); ++at) {
        const int deck = design.deck_named(data.trials["choice"].text(person.first + at));
        if (deck >= 0) cells[at] = dealer.is_optimal(deck);
        dealer.take(deck);
    }
    return cells;
}

}  // namespace

void complete_trials(Dataset& data) {
    rewrite(
        data, "optimal",
        [](const Person& person) {
            return person.stimulus_version == 1 && design_of(*person.design).has(Deck::Kind::listed);
        },
        [&](const Person& person) { return optimal_by_expected_value(data, person); });

    // A column that only some of the designs fill would read as missing data in the others.
    std::map<std::pair<const Task*, std::string_view>, bool> lacking;
    const auto lacks = [&](std::string_view column) {
        return [&lacking, column](const Person& person) {
            const auto [known, fresh] = lacking.try_emplace({person.design.get(), column});
            if (fresh) known->second = !person.design->fills(column);
            return known->second;
        };
    };
    for (const auto& [column, usual] : {std::pair{"game", 1}, {"forced", 0}, {"missed", 0}, {"transfer", 0}})
        rewrite(data, column, lacks(column), [cell = usual](const Person& person) { return Row(person.count, cell); });
    for (const auto& [column, sign] : {std::pair{"gain", 1}, {"loss", -1}}) {
        rewrite(data, column, lacks(column), [&, side = sign](const Person& person) {
            Row cells;
            for (const double reward : data.numbers(person, "reward"))
                cells.emplace_back(std::isnan(reward) ? missing : std::max(0.0, side * reward));
            return cells;
        });
    }
    int places = 0;
    for (const Person& person : data.trials.find("option_1") == nullptr ? std::span<const Person>() : data.people)
        places = std::max(places, design_of(*person.design).places());
    for (int place = 0; place < places; ++place) {
        const std::string column = fmt::format("option_{}", place + 1);
        if (data.trials.find(column) == nullptr) data.trials.put(Column(column, Sample(data.trials.rows(), missing)));
        rewrite(data, column, lacks("option_1"), [&](const Person& person) {
            const Design& design = design_of(*person.design);
            return Row(person.count, place < design.deck_count() ? Value(design.decks[place].name) : Value());
        });
    }
}

std::vector<TrialEvent> trial_events(const Dataset& data, const Person& person, std::size_t row) {
    const Design& design = design_of(*person.design);
    const auto cell = [&](const char* name) {
        const Column* column = data.trials.find(name);
        return column == nullptr ? Value() : column->value(row);
    };
    const bool missed = cell("choice").empty();
    const double seconds = missed ? design.timing.deadline_seconds.value_or(0) : cell("rt_ms").number() / 1000;
    std::vector<TrialEvent> events{
        {"decks", cell("onset_ns"), seconds},
        {"response", cell("press_ns")},
        {"feedback", missed ? Value() : cell("feedback_ns"), half_turn_seconds + design.reveal_seconds}};
    if (data.trials.find("loss_ns") != nullptr) events.push_back({"loss", cell("loss_ns"), design.reveal_seconds});
    if (data.trials.find("missed") != nullptr)
        events.push_back({"miss", missed ? cell("feedback_ns") : Value(), design.timing.miss_seconds});
    return events;
}

Table hbayesdm_table(const Dataset& data) {
    const bool has_games = data.trials.find("game") != nullptr;
    Table table({"subjID", "trial", "choice", "outcome", "gain", "loss"});
    if (has_games) table.columns.emplace_back("block");
    for (const Column& covariate : data.covariates.columns) table.columns.emplace_back(covariate.name);
    for (const Person& person : data.people) {
        const Design& design = design_of(*person.design);
        // Its models would take these trials for free choices among all the decks, with one card shown.
        if (design.offers_subsets() || design.has_forced_draws() || design.transfer > 0 ||
            design.has_feedback(Feedback::none))
            return {};
        const std::string label = person.task == data.task ? person.label() : person.label() + ' ' + person.task;
        const Sample points = data.numbers(person, "adjusted_reward");
        const Sample losses = data.numbers(person, "loss");
        for (std::size_t at = 0; at < person.count; ++at) {
            if (std::isnan(points[at])) continue;
            const double loss = design.has_losses() ? (losses[at] - std::max(0.0, -design.shift)) / design.scale
                                                    : std::max(0.0, -points[at]);
            Row row{label,
                    at + 1,
                    design.deck_named(data.trials["choice"].text(person.first + at)) + 1,
                    points[at],
                    points[at] + loss,
                    0 - loss};
            if (has_games) row.push_back(data.trials["game"].value(person.first + at));
            for (const Column& covariate : data.covariates.columns) row.push_back(covariate.value(person.listed));
            table.add(row);
        }
    }
    return table;
}

}  // namespace stakes::bandit
