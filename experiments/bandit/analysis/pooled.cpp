#include <fmt/core.h>

#include <algorithm>

#include "engine/model/model_selection.hpp"
#include "engine/model/pooling.hpp"
#include "experiments/bandit/analysis/analysis.hpp"
#include "experiments/bandit/fitting/likelihood.hpp"

namespace stakes::bandit {
namespace {

// Gamma comes last. It is per raw point, so that conditions can share one distribution of it.
std::vector<PooledAxis> axes_of(const LearningModel& model, std::span<const Choices> people) {
    const bool alone = model.parameters.size() == 1;
    std::vector<PooledAxis> axes;
    for (const Parameter& parameter : model.parameters) {
        const bool share = parameter.kind == Parameter::Kind::share;
        const double least = parameter.bounds(people[0].settings).least;
        const double most = parameter.bounds(people[0].settings).most;
        if (parameter.kind != Parameter::Kind::spread) {
            axes.push_back({parameter.name + (share ? "_share" : ""), parameter.is_rate() ? -5.5 : -4.5, 4.5,
                            share   ? 8
                            : alone ? 32
                                    : 24,
                            [=](double x) { return std::lerp(least, most, logistic(x)); }});
        } else if (least < 0) {
            axes.push_back({parameter.name, -4, 4, 24, [=](double x) { return most * std::sinh(x) / std::sinh(4); }});
        } else {
            axes.push_back(
                {parameter.name, std::log(most) - 10, std::log(most), 32, [](double x) { return std::exp(x); }});
        }
    }
    if (!model.has_gamma()) return axes;
    Sample limits;
    for (const Choices& person : people) {
        const Space space(model, person);
        limits.push_back(std::log(space.gamma_most() * space.gamma_per_point()));
    }
    const double low = std::ranges::min(limits) - 6.5;
    const double high = std::ranges::max(limits);
    axes.push_back({"gamma", low, high, static_cast<int>((high - low) / (alone ? 0.16 : 0.22)),
                    [](double x) { return std::exp(x); }});
    return axes;
}

std::vector<float> tabulate(const LearningModel& model, const Choices& choices, std::span<const PooledAxis> axes) {
    Likelihood likelihood(model, choices);
    std::vector<Values> grid(1);
    for (std::size_t index = 0; index < model.parameters.size(); ++index) {
        const std::vector<Values> before = std::exchange(grid, {});
        for (int node = 0; node < axes[index].points; ++node) {
            const double value = axes[index].natural(axes[index].node(node));
            for (Values values : before) {
                values[index] = value * likelihood.space().unit(index, values[0]);
                grid.push_back(values);
            }
        }
    }
    const int gammas = model.has_gamma() ? axes.back().points : 1;
    std::vector<float> table(grid.size() * gammas);
    for (std::size_t from = 0; from < grid.size(); from += Lanes::count) {
        const std::size_t count = std::min(Lanes::count, grid.size() - from);
        likelihood.load(std::span(grid).subspan(from, count));
        for (int node = 0; node < gammas; ++node) {
            const Lanes found = likelihood.at(
                model.has_gamma() ? std::exp(axes.back().node(node)) / likelihood.space().gamma_per_point() : 1);
            for (std::size_t lane = 0; lane < count; ++lane) table[node * grid.size() + from + lane] = found.each[lane];
        }
    }
    return table;
}

class Pooling {
public:
    Pooling(const Dataset& data, const Work& work) : data_(&data), work_(&work) {
        for (const Person& person : data.people) {
            Choices choices = choices_of(data, person);
            if (Space(learning_model("guessing"), choices).obstacle()) continue;
            if (group_of(person) == std::ssize(groups_)) groups_.push_back(person.condition);
            people_.push_back(&person);
            choices_.push_back(std::move(choices));
        }
        // In the study's order, not the order of arrival.
        std::ranges::sort(groups_);
        for (const int condition : groups_) labels_.push_back(data.condition_label(condition));
        evidence_.resize(people_.size());
    }

    Findings run(const Names& models) {
        if (people_.size() < 2) return {{"Pooling needs at least two participants."}};
        for (const std::string& name : models) {
            const LearningModel& model = learning_model(name);
            if (std::ranges::all_of(choices_, [&](const Choices& person) { return !Space(model, person).obstacle(); }))
                add(model);
        }
        if (fitted_.empty()) return {};
        Section section{"Pooled estimates",
                        {"Each parameter is taken to be normally distributed over people: rates and probabilities in "
                         "log odds, gamma (per raw point) in "
                         "logarithms, and beta as a share of its bound. Conditions have their own means and a common "
                         "spread. Values are posterior "
                         "medians with 95% intervals."}};
        if (!figure_.panels.empty()) section.figures.push_back(std::move(figure_));
        for (Exhibit* exhibit : {&conditions_, &differences_, &spreads_, &individuals_}) {
            if (exhibit->table.rows() > 0) section.tables.push_back(std::move(*exhibit));
        }
        Findings findings;
        if (fitted_.size() > 1) section.tables.push_back(selection(findings.headlines));
        findings.sections.push_back(std::move(section));
        return findings;
    }

private:
    std::ptrdiff_t group_of(const Person& person) const {
        return std::ranges::find(groups_, person.condition) - groups_.begin();
    }

    void add(const LearningModel& model) {
        const std::vector<PooledAxis> axes = axes_of(model, choices_);
        std::vector<PooledPerson> people(people_.size());
        parallel_for(*work_, "Pooling " + model.name, people.size(),
                     [&](std::size_t index) { people[index].log_likelihood = tabulate(model, choices_[index], axes); });
        fitted_.push_back(model.name);
        if (axes.empty()) {
            shared_.push_back(0);
            for (std::size_t index = 0; index < people.size(); ++index)
                shared_.back() += evidence_[index].emplace_back(people[index].log_likelihood[0]);
            return separate_.push_back(shared_.back());
        }
        const Pooled shared = pool(axes, people, 1, *work_);
        // Everyone bears a part of the cost of the distribution, or a richer model would always lead.
        const double cost = mean(shared.person_evidence) - shared.log_evidence / static_cast<double>(people.size());
        for (std::size_t index = 0; index < people.size(); ++index) {
            people[index].group = static_cast<int>(group_of(*people_[index]));
            evidence_[index].push_back(shared.person_evidence[index] - cost);
        }
        const Pooled separate =
            groups_.size() > 1 ? pool(axes, std::move(people), static_cast<int>(groups_.size()), *work_) : shared;
        shared_.push_back(shared.log_evidence);
        separate_.push_back(separate.log_evidence);
        record(model.name, separate);
    }

    void record(const std::string& model, const Pooled& pooled) {
        const auto add_rows = [&](Exhibit& exhibit, const Row& lead, const Estimates& estimates) {
            for (const Estimate& each : estimates) {
                Row row = lead;
                row.insert(row.end(), {model, each.name, each.value, each.lower, each.upper});
                exhibit.table.add(row);
            }
        };
        add_rows(spreads_, {}, pooled.spreads);
        for (std::size_t group = 0; group < groups_.size(); ++group) {
            add_rows(conditions_, {labels_[group]}, pooled.groups[group]);
            for (std::size_t other = 0; other < group; ++other)
                add_rows(differences_, {labels_[group], labels_[other]}, pooled.differences[group][other]);
        }
        for (std::size_t index = 0; index < people_.size(); ++index)
            add_rows(individuals_, {people_[index]->label(), data_->condition_label(people_[index]->condition)},
                     pooled.people[index]);
        for (std::size_t axis = 0; axis < pooled.spreads.size() && fitted_.size() <= 3; ++axis) {
            Panel& panel = figure_.panels.emplace_back(Panel{
                model, {.categories = groups_.size() == 1 ? Names{"All"} : labels_}, {pooled.spreads[axis].name, 0}});
            for (int group = 0; group < std::ssize(groups_); ++group) {
                Sample values;
                for (std::size_t index = 0; index < people_.size(); ++index) {
                    if (people_[index]->condition == groups_[group]) values.push_back(pooled.people[index][axis].value);
                }
                add_strip(panel, group, values, group);
                const Estimate& typical = pooled.groups[group][axis];
                panel.marks.back() = {Mark::Kind::means, ink, panel.marks.back().x, {typical.value}, {typical.lower},
                                      {typical.upper}};
            }
        }
    }

    Exhibit selection(Names& headlines) const {
        const ModelSelection chosen = select_models(evidence_);
        Table table({"model", "log_evidence_shared", "log_evidence_by_condition", "frequency", "exceedance",
                     "protected_exceedance"});
        const auto rounded = [](double chance) { return std::round(chance * 1e4) / 1e4; };
        for (std::size_t at = 0; at < fitted_.size(); ++at) {
            table.add({fitted_[at], shared_[at], groups_.size() > 1 ? separate_[at] : missing, chosen.frequency[at],
                       rounded(chosen.exceedance[at]), rounded(chosen.protected_exceedance[at])});
        }
        const auto best = std::ranges::max_element(chosen.protected_exceedance) - chosen.protected_exceedance.begin();
        headlines.push_back(fmt::format(
            "In random-effects model selection, {} {} (an estimated {} of people), "
            "with a protected exceedance probability of {:.2f}.",
            fitted_[best],
            chosen.protected_exceedance[best] < 0.95 ? "leads, but not clearly" : "is the most frequent model",
            percent(chosen.frequency[best]), chosen.protected_exceedance[best]));
        const int softmax = index_of(fitted_, "softmax");
        const int matching = index_of(fitted_, "matching");
        if (groups_.size() > 1 && softmax >= 0 && matching >= 0) {
            const double lead = shared_[softmax] - shared_[matching];
            headlines.push_back(fmt::format(
                "With one distribution of parameters shared by all conditions, {} {} the other choice rule by a log "
                "Bayes factor of {:.1f}.",
                lead > 0 ? "softmax" : "matching", std::abs(lead) < 1 ? "barely leads" : "leads", std::abs(lead)));
        }
        return {"pooled_models",
                fmt::format("Evidence with one distribution for all conditions and with a mean for each; and "
                            "random-effects model selection under the shared one. "
                            "The probability that all models are equally frequent is {:.3f}.",
                            chosen.omnibus_risk),
                std::move(table)};
    }

    const Dataset* data_;
    const Work* work_;
    std::vector<const Person*> people_;
    std::vector<Choices> choices_;
    std::vector<int> groups_;  // the conditions that anyone is in
    Names labels_;
    Names fitted_;
    Sample shared_;
    Sample separate_;
    std::vector<Sample> evidence_;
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
    Exhibit spreads_{"pooled_spreads", "The SD between people, on each parameter's normal scale.",
                     Table({"model", "parameter", "estimate", "lower", "upper"})};
    Exhibit individuals_{"pooled_participants", "Each participant's pooled estimates.",
                         Table({"participant", "condition", "model", "parameter", "estimate", "lower", "upper"}), true};
};

}  // namespace

Findings pooled(const Dataset& data, const Names& models, const Work& work) { return Pooling(data, work).run(models); }

}  // namespace stakes::bandit
