#include "engine/formula/trace.hpp"

#include <algorithm>

namespace stakes::formula {

Tracer::Tracer(const Model& model, const std::vector<Situation>& situations, std::span<const double> values)
    : situations_(&situations),
      needs_(model.needs.size()),
      program_(program_for(model, Purpose::trace, situations)),
      registers_(program_->registers),
      emitted_(std::ranges::max(program_->results)) {
    std::ranges::copy(values, registers_.begin() + Program::first_parameter);
    run(program_->setup, nullptr);
}

void Tracer::run(const Tape& tape, const double* numbers) {
    double* held = registers_.data();
    double* emitted = emitted_.data();
    for (const auto& [op, to, a, b, c, d, form] : tape) {
        if (op == Op::blend) {
            held[to] = held[a] * (held[b] - held[c]) + held[d];
        } else if (op == Op::emit) {
            *emitted++ = held[a] * (held[b] - held[c]);
        } else {
            held[to] = op == Op::number     ? numbers[a]
                       : op == Op::constant ? program_->constants[a]
                                            : calculate(op, held[a], held[b], held[c]);
        }
    }
}

TracedTrial Tracer::step(std::size_t situation, const double* numbers) {
    run(program_->tapes[situation], numbers);
    const Situation& now = (*situations_)[situation];
    if (now.opens) return {&now};
    const std::span<const double> all(emitted_.data(), program_->results[situation]);
    return {&now, all.first(needs_), all.subspan(needs_, now.options), all.subspan(needs_ + now.options)};
}

std::optional<Obstacle> obstacle_in(const TracedTrial& trial, std::size_t event) {
    using enum Obstacle::Kind;
    constexpr double rounding = probability_rounding;
    const Situation& situation = *trial.situation;
    if (!situation.scored) return {};
    if (const auto unmet = std::ranges::find(trial.needs, 0.0); unmet != trial.needs.end())
        return Obstacle{unmet_need, event, static_cast<std::size_t>(unmet - trial.needs.begin())};
    double total = 0;
    bool negative = false;
    for (int at = 0; at < (situation.offered.empty() ? situation.options : std::ssize(situation.offered)); ++at) {
        const double chance = trial.probabilities[situation.offered.empty() ? at : situation.offered[at]];
        total += chance;
        negative = negative || chance < -rounding;
    }
    if (!std::isfinite(total) || (negative && std::abs(total - 1) <= rounding)) return Obstacle{undefined, event};
    if (std::abs(total - 1) > rounding) return Obstacle{not_probabilities, event, 0, total};
    if (situation.chosen >= 0 && trial.probabilities[situation.chosen] <= 0) return Obstacle{impossible_choice, event};
    return {};
}

ModelFault fault_of(const Model& model, const Obstacle& obstacle, std::string_view where) {
    return {
        model.file, model.choose.lines.back().spot,
        fmt::format("the probabilities of the {0}s on offer sum to {1}, and not to 1, {2}. Use softmax(...), or divide "
                    "them by their sum, as in p / sum(p).",
                    model.vocabulary->option, fmt::format("{:.7g}", obstacle.total), where)};
}

Traced trace(const Model& model, const Series& series, std::span<const double> values, const Watcher& watch) {
    // One logarithm serves as many trials as a double can hold the product of.
    constexpr double least_product = 1e-100;
    Tracer tracer(model, series.situations, values);
    double log_likelihood = 0;
    double product = 1;
    for (std::size_t at = 0; at < series.events.size(); ++at) {
        const Event& event = series.events[at];
        const TracedTrial trial = tracer.step(event.situation, &series.numbers[event.first_number]);
        if (trial.situation->opens) continue;
        if (auto obstacle = obstacle_in(trial, at)) return {missing, obstacle};
        if (watch) watch(at, trial);
        const double chance = trial.situation->scored ? trial.probabilities[trial.situation->chosen] : 1;
        if (chance < least_product) log_likelihood += std::log(chance);
        if (chance >= least_product) product *= chance;
        if (product < least_product) log_likelihood += std::log(std::exchange(product, 1));
    }
    return {log_likelihood + std::log(product)};
}

}  // namespace stakes::formula
