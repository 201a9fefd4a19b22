#include <algorithm>

#include "experiments/bandit/analysis/pooled_model.hpp"

namespace stakes::bandit {
namespace {

using inference::GroupQuantity;
using inference::Posterior;
using Kind = GroupQuantity::Kind;

constexpr std::size_t most_paired_conditions = 12;
constexpr std::size_t most_drawn_models = 3;

std::string label_of(const GroupQuantity& quantity, const PooledModel& pooled) {
    constexpr std::array stems{"mean_", "sd_", "within_sd_", "difference_"};
    const bool by_condition =
        pooled.conditions.size() > 1 && (quantity.kind == Kind::mean || quantity.kind == Kind::difference);
    return stems.at(static_cast<std::size_t>(quantity.kind)) + pooled.model->parameters[quantity.parameter] +
           (by_condition ? ':' + pooled.conditions[quantity.condition] : "");
}

std::string why_no_estimates(const PooledModel& pooled, bool in_passing) {
    const std::string& name = pooled.model->name;
    if (!pooled.posterior) return fmt::format("{} was not pooled. It is {}.", name, pooled.left_out[0].second.note());
    if (pooled.posterior->verdict == Posterior::Verdict::undefined)
        return fmt::format(
            "Pooled {} gives no estimates: some chains found no values at which it is defined for everyone.", name);
    const GroupQuantity worst = std::ranges::max(pooled.posterior->quantities, {}, &GroupQuantity::r_hat);
    const bool in_modes = pooled.posterior->verdict == Posterior::Verdict::several_modes;
    return fmt::format("Pooled {} did not converge, so it gives no estimates: its chains {} (R-hat {:.3f} for {}). {}",
                       name, in_modes ? "sit in different modes" : "mix too slowly", worst.r_hat,
                       label_of(worst, pooled),
                       in_passing && !in_modes ? "`stakes fit --pooled` samples for longer."
                                               : "Try fewer parameters, or narrower priors.");
}

class Estimated {
public:
    Estimated(const Dataset& data, bool in_passing) : data_(&data), in_passing_(in_passing) {}

    void add(const PooledModel& pooled) {
        if (pooled.posterior && !pooled.left_out.empty()) add_left_out(pooled);
        if (!pooled.converged()) findings_.headlines.push_back(why_no_estimates(pooled, in_passing_));
        any_ = any_ || pooled.posterior;
        if (!pooled.posterior || pooled.posterior->quantities.empty()) return;
        add_diagnostics(pooled);
        if (!pooled.converged()) return;
        if (const int rescued = pooled.posterior->rescued; rescued > 0)
            notes_.push_back(fmt::format(
                "In the warm-up of {}, {} settled in a mode that holds next to none of the posterior, and began anew.",
                pooled.model->name, counted(rescued, "chain")));
        std::vector<std::size_t> parameters;
        for (const GroupQuantity& quantity : pooled.posterior->quantities) {
            if (quantity.kind == Kind::sd) parameters.push_back(quantity.parameter);
            if (quantity.kind == Kind::sd || quantity.kind == Kind::within_sd) add_spread(pooled, quantity);
        }
        add_conditions(pooled, parameters);
        for (std::size_t person = 0; person < pooled.people.size(); ++person) {
            for (const std::size_t at : parameters)
                add_row(individuals_, {pooled.people[person]->label(), pooled.conditions[pooled.condition_of[person]]},
                        pooled, pooled.posterior->members[person][at]);
        }
        ++models_;
    }

    Findings finish() {
        if (!any_) return std::move(findings_);
        Section section{
            "Pooled estimates",
            {"People are taken to be normally distributed on each parameter's link scale, with a mean for each "
             "condition and a common SD. Someone who was seen more than once is one person, who varies a "
             "little between those times. Values are posterior medians with 95% intervals, from eight chains."}};
        add_missing(section.paragraphs, notes_);
        if (!figure_.panels.empty()) section.figures.push_back(std::move(figure_));
        for (Exhibit* exhibit : {&conditions_, &differences_, &spreads_, &within_, &convergence_, &diagnostics_,
                                 &left_out_, &individuals_}) {
            if (exhibit->table.rows() > 0) section.tables.push_back(std::move(*exhibit));
        }
        findings_.sections.push_back(std::move(section));
        return std::move(findings_);
    }

private:
    static void add_row(Exhibit& exhibit, Row row, const PooledModel& pooled, const Estimate& estimate) {
        row.insert(row.end(), {pooled.model->name, estimate.name, estimate.value, estimate.lower, estimate.upper});
        exhibit.table.add(row);
    }

    void add_left_out(const PooledModel& pooled) {
        for (const auto& [person, fit] : pooled.left_out)
            left_out_.table.add({person->label(), data_->condition_label(person->condition), fit.model, fit.note()});
        findings_.headlines.push_back(fmt::format("Pooled {} leaves out {}, for whom it has no likelihood.",
                                                  pooled.model->name, counted(pooled.left_out.size(), "participant")));
    }

    void add_diagnostics(const PooledModel& pooled) {
        double r_hat = 0;
        double effective = infinity;
        for (const GroupQuantity& each : pooled.posterior->quantities) {
            diagnostics_.table.add({pooled.model->name, label_of(each, pooled), each.r_hat, std::floor(each.bulk_draws),
                                    std::floor(each.tail_draws)});
            r_hat = std::max(r_hat, each.r_hat);
            effective = std::min({effective, each.bulk_draws, each.tail_draws});
        }
        convergence_.table.add({pooled.model->name, pooled.converged() ? "yes" : "no",
                                pooled.posterior->draws.size() * Batch::count, r_hat, std::floor(effective)});
    }

    void add_spread(const PooledModel& pooled, const GroupQuantity& quantity) {
        Sample draws;
        for (const inference::GroupDraw& draw : pooled.posterior->draws)
            std::ranges::copy(quantity.in(draw).each, std::back_inserter(draws));
        add_row(quantity.kind == Kind::sd ? spreads_ : within_, {}, pooled,
                inference::summary_of(pooled.model->parameters[quantity.parameter], std::move(draws)));
    }

    void add_conditions(const PooledModel& pooled, std::span<const std::size_t> parameters) {
        const std::vector<std::vector<Sample>>& typical = pooled.posterior->typical;
        const Names& names = pooled.model->parameters;
        std::vector<Estimates> medians(names.size());
        for (std::size_t first = 0; first < typical.size(); ++first) {
            for (const std::size_t at : parameters)
                add_row(conditions_, {pooled.conditions[first]}, pooled,
                        medians[at].emplace_back(inference::summary_of(names[at], typical[first][at])));
            for (std::size_t second = 0; second < std::min(first, typical.size() > most_paired_conditions ? 1 : first);
                 ++second) {
                for (const std::size_t at : parameters) {
                    Sample gaps = typical[first][at];
                    std::ranges::transform(gaps, typical[second][at], gaps.begin(), std::minus());
                    add_row(differences_, {pooled.conditions[first], pooled.conditions[second]}, pooled,
                            inference::summary_of(names[at], std::move(gaps)));
                }
            }
        }
        for (const std::size_t at : parameters) {
            if (models_ < most_drawn_models) figure_.panels.push_back(panel_of(pooled, at, medians[at]));
        }
    }

    static Panel panel_of(const PooledModel& pooled, std::size_t parameter, const Estimates& medians) {
        std::vector<Sample> values(medians.size());
        double lowest = 0;
        for (std::size_t person = 0; person < pooled.people.size(); ++person)
            lowest = std::min(lowest, values[pooled.condition_of[person]].emplace_back(
                                          pooled.posterior->members[person][parameter].value));
        double highest = 0;
        for (std::size_t condition = 0; condition < medians.size(); ++condition) {
            lowest = std::min(lowest, medians[condition].lower);
            highest = std::max({highest, medians[condition].upper, std::ranges::max(values[condition])});
        }
        Panel panel{pooled.model->name,
                    {.categories = medians.size() == 1 ? Names{"All"} : pooled.conditions},
                    {medians[0].name, lowest, highest}};
        for (int condition = 0; condition < std::ssize(medians); ++condition) {
            add_strip(panel, condition, values[condition], condition);
            const Estimate& median = medians[condition];
            panel.marks.back() = {Mark::Kind::means, ink,           panel.marks.back().x, {median.value},
                                  {median.lower},    {median.upper}};
        }
        return panel;
    }

    const Dataset* data_;
    bool in_passing_;
    Findings findings_;
    Names notes_;
    bool any_ = false;
    std::size_t models_ = 0;
    Figure figure_{"pooled",
                   "Pooled estimates. Each point is a participant; black marks the condition's median person and its "
                   "95% interval.",
                   {},
                   {},
                   3,
                   0.9};
    Exhibit conditions_{"pooled_conditions", "The median person of each condition.",
                        Table({"condition", "model", "parameter", "estimate", "lower", "upper"})};
    Exhibit differences_{"pooled_differences", "Differences between conditions: first minus second.",
                         Table({"first", "second", "model", "parameter", "estimate", "lower", "upper"})};
    Exhibit spreads_{"pooled_spreads", "The SD between people, on each parameter's link scale.",
                     Table({"model", "parameter", "estimate", "lower", "upper"})};
    Exhibit within_{"pooled_spreads_within", "The SD between one person's conditions and visits, on the same scale.",
                    Table({"model", "parameter", "estimate", "lower", "upper"})};
    Exhibit convergence_{"pooled_convergence",
                         "The worst rank-normalised split R-hat and the fewest effective draws of any group quantity. "
                         "Converged is under 1.01, with 400.",
                         Table({"model", "converged", "draws", "worst_r_hat", "fewest_effective_draws"})};
    Exhibit diagnostics_{"pooled_diagnostics", "R-hat and effective draws of each group quantity.",
                         Table({"model", "quantity", "r_hat", "bulk_draws", "tail_draws"}), true};
    Exhibit left_out_{"pooled_left_out", "Participants whom a model leaves out.",
                      Table({"participant", "condition", "model", "note"})};
    Exhibit individuals_{"pooled_participants", "Each participant's pooled estimates.",
                         Table({"participant", "condition", "model", "parameter", "estimate", "lower", "upper"}), true};
};

}  // namespace

Findings pooled_estimates(const Dataset& data, std::span<const PooledModel> models, bool in_passing) {
    Estimated estimated(data, in_passing);
    for (const PooledModel& pooled : models) estimated.add(pooled);
    return estimated.finish();
}

Exhibit pooled_draws(const PooledModel& pooled) {
    const std::vector<inference::GroupDraw>& draws = pooled.posterior->draws;
    Table table({"chain", "draw"});
    for (std::size_t chain = 1; chain <= Batch::count; ++chain) {
        for (std::size_t draw = 1; draw <= draws.size(); ++draw) table.add({chain, draw});
    }
    for (const GroupQuantity& quantity : pooled.posterior->quantities) {
        if (quantity.kind == Kind::difference) continue;
        Column& column = table.columns.emplace_back(label_of(quantity, pooled));
        for (std::size_t chain = 0; chain < Batch::count; ++chain) {
            for (const inference::GroupDraw& draw : draws) column.add(quantity.in(draw)[chain]);
        }
    }
    return {"draws-" + pooled.model->name, "", std::move(table), true};
}

}  // namespace stakes::bandit
