#include <algorithm>

#include "experiments/bandit/importing/steps.hpp"

namespace stakes::bandit {
namespace {

bool is_only_a_flag(const Sample& values) {
    return std::ranges::all_of(values, [](double value) { return std::isnan(value) || value == 0 || value == 1; });
}

// Whether some rewards are negative, and each of those has a loss to account for it.
bool is_net_of(const Sample& losses, const Sample& rewards, const Column& choice) {
    bool any = false;
    for (std::size_t row = 0; row < rewards.size(); ++row) {
        if (choice.empty(row) || !(rewards[row] < 0)) continue;
        if (!(std::abs(losses[row]) >= -rewards[row])) return false;
        any = true;
    }
    return any;
}

// A column called reward may hold the gains alone, or what is left of them.
void settle_reward_beside_loss(Import& import) {
    const Sample rewards = import.data.numbers(import.everyone(), "reward");
    Sample losses = import.data.numbers(import.everyone(), "loss");
    const auto first_loss = std::ranges::find_if(losses, [](double loss) { return std::abs(loss) > 0; });
    const bool is_net = is_net_of(losses, rewards, import.data.trials["choice"]);
    bool only_repeats_it = is_only_a_flag(losses);
    for (std::size_t row = 0; row < rewards.size(); ++row)
        only_repeats_it = only_repeats_it && !(losses[row] == 1 && rewards[row] > 0);
    if (first_loss == losses.end() || (!import.reading().names("loss") && only_repeats_it)) return import.drop("loss");
    const std::string reward = import.source->header_of("reward");
    const std::string loss = import.source->header_of("loss");
    if (!is_net && !import.reading().names("loss")) {
        const std::size_t row = first_loss - losses.begin();
        doubt({{fmt::format("If {} holds only the gains", reward),
                {column_flag("gain", reward), column_flag("loss", loss)}},
               {"If the losses are taken off already", {column_flag("loss", "")}}},
              "{}: {} is {} here, and {} may leave the losses out.", import.place(row), loss, losses[row], reward);
    }
    Sample gains = rewards;
    for (std::size_t row = 0; row < gains.size() && is_net; ++row)
        gains[row] += std::isnan(losses[row]) ? 0 : std::abs(losses[row]);
    import.data.trials.put(Column("gain", gains));
    if (is_net) return;
    import.source->by_role["gain"] = import.source->by_role["reward"];
    import.drop("reward");
}

// A sheet may leave the cell empty where nothing was won.
void doubt_single_reward(const Import& import) {
    const Column& choice = import.data.trials["choice"];
    const Column& reward = import.data.trials["reward"];
    const FileColumn* written = import.source->of("reward");
    Limits seen{missing, missing};
    std::optional<std::size_t> blank;
    for (std::size_t row = 0; row < choice.size(); ++row) {
        widen(seen, choice.empty(row) ? missing : reward.number(row));
        if (!blank && !choice.empty(row) && reward.empty(row)) blank = row;
    }
    const bool range_is_stated =
        !import.reading().numbers(range_flag).empty() || import.source->of("reward_min") != nullptr;
    if (!blank || seen.least != seen.most || written == nullptr || range_is_stated) return;
    doubt({{"If the other trials earned 0", {recode_flag(written->name, {written->text(import.rows[*blank]) + "=0"})}}},
          "{}: this trial has no reward, and the only one in the file is {}.", import.place(*blank), seen.least);
}

}  // namespace

// hBayesDM's files give losses as negative numbers, and others as positive ones.
void settle_gains(Import& import) {
    Table& trials = import.data.trials;
    const auto has = [&](const char* role) { return trials.find(role) != nullptr; };
    const Reading& reading = import.reading();
    if (has("reward") && has("loss") && !has("gain")) settle_reward_beside_loss(import);
    if (has("gain") && (reading.names("gain") || (reading.names("loss") && import.source->of("gain") != nullptr)) &&
        !reading.names("reward"))
        import.drop("reward");
    if (!has("gain")) return;
    Sample gains = import.data.numbers(import.everyone(), "gain");
    const Sample losses = import.data.numbers(import.everyone(), "loss");
    if (has("reward") && !reading.names("gain") &&
        (!has("loss") || (is_only_a_flag(gains) && is_only_a_flag(losses)))) {
        import.drop("gain");
        return import.drop("loss");
    }
    Sample rewards = import.data.numbers(import.everyone(), "reward");
    for (std::size_t row = 0; row < gains.size(); ++row) {
        const double net =
            std::isnan(losses[row]) ? gains[row] : (std::isnan(gains[row]) ? 0 : gains[row]) - std::abs(losses[row]);
        if (!has("reward")) rewards[row] = net;
        const bool agrees = !(std::abs(rewards[row] - net) > 1e-6 * (1 + std::abs(net)));
        if (!agrees && !reading.names("reward") && !trials["choice"].empty(row)) {
            const std::string reward = import.source->header_of("reward");
            doubt({{"If the gain and the loss are right", {column_flag("reward", "")}},
                   {fmt::format("If {} is", reward), {column_flag("reward", reward)}}},
                  "{}: {} is {}, but the gain less the loss is {}.", import.place(row), reward, rewards[row], net);
        }
        if (!agrees || std::isnan(losses[row]) || std::isnan(rewards[row])) gains[row] = missing;
    }
    if (!has("reward") && has("loss")) import.notes.emplace_back("Each reward is the gain minus the size of the loss.");
    trials.put(Column("reward", rewards));
    trials.put(Column("gain", gains));
}

void join_feedback_rows(Import& import) {
    Table& trials = import.data.trials;
    const Column& choice = trials["choice"];
    const Column& reward = trials["reward"];
    for (std::size_t row = 0; row < choice.size(); ++row) {
        if (!choice.empty(row) && std::abs(reward.number(row)) > 0) return doubt_single_reward(import);
    }
    RowList sources = first_rows(choice.size());
    bool any = false;
    for (const Person& person : import.data.people) {
        std::optional<std::size_t> waiting;
        for (std::uint32_t row = person.first; row < person.first + person.count; ++row) {
            if (!choice.empty(row)) waiting = row;
            if (reward.empty(row) || !waiting) continue;
            sources[*waiting] = row;
            if (reward.number(row) == 0) continue;  // which a log may write on all its other rows
            waiting.reset();
            any = true;
        }
    }
    if (!any) return;
    for (Column& column : trials.columns) {
        if (column.name == "reward" || column.name == "gain" || column.name.starts_with("outcome_"))
            column = column.picked(sources);
    }
    import.notes.emplace_back("No row of a choice earns anything, so each choice has the next reward after it.");
}

}  // namespace stakes::bandit
