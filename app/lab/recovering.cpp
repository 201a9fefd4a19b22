#include <fmt/core.h>

#include <algorithm>

#include "app/lab/cohort.hpp"

namespace stakes {
namespace {

class Recovery {
public:
    explicit Recovery(const PlannedTask& task) : task_(&task), name_(task.study.tasks[0].name) {}

    void add(const std::string& model, const Cohort& cohort, const Fits& fits, Names& headlines) {
        Names parts;
        for (const std::string& name : cohort.parameters()) {
            if (const double r = add_parameter(model, cohort, fits, name); !std::isnan(r))
                parts.push_back(fmt::format("{} for {}", plain(r, 2), name));
        }
        const Fit* own = find_fit(fits[0], model);
        std::string verdict;
        if (own != nullptr && !std::isnan(own->log_likelihood) && task_->models.size() > 1)
            verdict = add_confusion(model, fits);
        const std::string recovered = parts.empty() ? "no parameter varies in both its true and fitted values"
                                                    : "true and fitted values correlate at " + join(parts);
        headlines.push_back(fmt::format("{}: {}. {}", model, recovered, verdict));
    }

    Section finish(int participants) {
        Section section{"Recovery for " + name_,
                        {fmt::format("Each model was played by {}. All estimates count here, determined or not. "
                                     "Coverage is the share of 95% intervals "
                                     "that hold the true value.",
                                     counted(participants, "simulated participant"))}};
        if (!figure_.panels.empty()) section.figures.push_back(std::move(figure_));
        section.tables.push_back({name_ + "_recovery", "True against fitted parameters.", std::move(parameters_)});
        if (confusion_.rows() > 0) {
            Panel panel{
                "", {"True model", missing, missing, compared_}, {"Share of participants", 0, 1}, std::move(bars_)};
            section.figures.push_back({name_ + "_confusion",
                                       "The best model by AIC. Grey is a tie: a gap under 2.",
                                       {panel},
                                       task_->models,
                                       1,
                                       0.55});
            section.tables.push_back(
                {name_ + "_confusion",
                 "The confusion matrix: the share of each true model's participants best fitted by each model alone.",
                 std::move(confusion_)});
        }
        return section;
    }

private:
    // Returns the correlation between its true and fitted values.
    double add_parameter(const std::string& model, const Cohort& cohort, const Fits& fits, const std::string& name) {
        Mark points;
        Sample errors;
        Sample squares;
        Sample covered;
        Sample determined;
        for (std::size_t person = 0; person < fits.size(); ++person) {
            const Fit* fit = find_fit(fits[person], model);
            const Estimate* found = fit == nullptr ? nullptr : find_estimate(fit->estimates, name);
            if (found == nullptr) continue;
            const double truth = points.x.emplace_back(value_of(cohort.truth[person], name));
            squares.push_back(std::pow(errors.emplace_back(points.y.emplace_back(found->value) - truth), 2));
            covered.push_back(std::isnan(found->lower)                         ? missing
                              : found->lower <= truth && truth <= found->upper ? 1
                                                                               : 0);
            determined.push_back(std::isnan(fit->finding(name)) ? 0 : 1);
        }
        const double r = correlation(points.x, points.y);
        parameters_.add(
            {model, name, r, quantile(errors, 0.5), std::sqrt(mean(squares)), mean(covered), mean(determined)});
        figure_.panels.push_back({fmt::format("{}\n{}", name, model), {"True"}, {"Fitted"}, {points}, missing, true});
        return r;
    }

    std::string add_confusion(const std::string& model, const Fits& fits) {
        const Names& models = task_->models;
        Sample shares(models.size() + 1);
        double among_best = 0;
        const double each = 1 / static_cast<double>(fits.size());
        for (const auto& person : fits) {
            const Names best = best_models(person);
            shares[best.size() == 1 ? index_of(models, best[0]) : models.size()] += each;
            among_best += index_of(best, model) >= 0 ? each : 0;
        }
        if (confusion_.columns.empty()) {
            Names columns{"true_model"};
            columns.insert(columns.end(), models.begin(), models.end());
            columns.emplace_back("tie");
            confusion_ = Table(columns);
        }
        Row row{model};
        double stacked = 0;
        for (int at = 0; at < std::ssize(shares); ++at) {
            const bool comparable = at == std::ssize(models) || !std::isnan(fits[0][at].log_likelihood);
            row.emplace_back(comparable ? shares[at] : missing);
            bars_.push_back({Mark::Kind::bars,
                             at == std::ssize(models) ? grey : at,
                             {static_cast<double>(compared_.size())},
                             {stacked + shares[at]},
                             {stacked}});
            stacked += shares[at];
        }
        confusion_.add(row);
        compared_.push_back(model);
        return fmt::format("It is best alone for {} of its participants, and best or tied for {}.",
                           percent(shares[index_of(models, model)]), percent(among_best));
    }

    const PlannedTask* task_;
    std::string name_;
    Table parameters_{{"model", "parameter", "correlation", "median_error", "rmse", "coverage", "determined"}};
    Table confusion_;
    Names compared_;
    std::vector<Mark> bars_;
    Figure figure_{name_ + "_recovery", "Fitted against true parameters. The dashes mark equality.", {}, {}, 4, 1.1};
};

}  // namespace

Findings recover(const Lab& lab, const Study& study, const PlanOptions& options, const Work& work) {
    Findings findings;
    for (const PlannedTask& task : planned_tasks(lab, study, options)) {
        Recovery recovery(task);
        for_each_model(task, options, findings.headlines, [&](const std::string& model) {
            const Cohort cohort =
                simulate_cohort(lab, task, model, options, names_of(task.study.conditions), false, work);
            recovery.add(model, cohort, task.experiment->fitting->fit(cohort.data, cohort.data.models, work),
                         findings.headlines);
        });
        findings.sections.push_back(recovery.finish(options.participants));
    }
    findings.stamp("Simulated data");
    return findings;
}

}  // namespace stakes
