#include "app/report/fit_report.hpp"

#include "app/lab/fitting.hpp"
#include "engine/analysis/fit_table.hpp"
#include "engine/core/error.hpp"
#include "engine/table/writing.hpp"

namespace stakes {
namespace {

using Depth = FitReport::Depth;

FitReport fit_everyone(const Lab& lab, Material& material, const Names& models, Depth depth, const Work& work) {
    Selection& selection = material.selection;
    const std::vector<Fits> fits = fit_selection(lab, selection, material.data(), models, work);
    FitReport made;
    if (depth != Depth::analysis) made.numbers = fit_table(lab, selection, fits);
    for (std::size_t at = 0; at < fits.size() && depth != Depth::numbers; ++at) {
        const Dataset& data = selection.datasets[at];
        Section listed{"Fits"};
        listed.tables.push_back(
            {"", "A ? stands for a parameter that the data do not determine.", readable_fits(data, fits[at])});
        Findings findings{{}, {std::move(listed)}};
        findings.append(data.experiment->reporting->analyse(data, fits[at], work));
        if (depth == Depth::files)
            findings.sections.push_back({.tables = data.experiment->fitting->regressors(data, fits[at])});
        made.report.chapters.push_back({data.task, data.task, std::move(findings)});
    }
    return made;
}

FitReport pool_everyone(const Lab& lab, Material& material, const Recipe& recipe, Depth depth, const Work& work) {
    Selection& selection = material.selection;
    choose_models(lab, selection, material.data(), recipe.models);
    Report report;
    std::vector<std::vector<Exhibit>> draws;  // by chapter
    for (const Dataset& data : selection.datasets) {
        auto [findings, own_draws] =
            data.experiment->fitting->pool(data, data.models, {recipe.seed, depth == Depth::files}, work);
        if (findings.sections.empty()) {
            selection.remarks.push_back(
                fmt::format("{} was not pooled. {}", data.task,
                            findings.headlines.empty() ? "It has no pooled models." : join(findings.headlines, " ")));
        } else {
            report.chapters.push_back({data.task, data.task, std::move(findings)});
            draws.push_back(std::move(own_draws));
        }
    }
    if (report.chapters.empty()) refuse("there is nothing to pool. {}", join(selection.notes_and_remarks(), " "));
    FitReport made{depth == Depth::analysis ? Table() : stacked_tables(report)};
    for (std::size_t at = 0; at < draws.size(); ++at) {
        const std::string prefix = draws.size() > 1 ? report.chapters[at].prefix + '_' : "";
        for (const Exhibit& each : draws[at]) made.files.push_back({prefix + each.name + ".csv", to_csv(each.table)});
    }
    made.report = std::move(report);
    return made;
}

}  // namespace

FitReport compile_fits(const Lab& lab, Material& material, const Recipe& recipe, Depth depth, const Work& work) {
    Selection& selection = material.selection;
    const auto unmodelled = [](const Dataset& data) { return !data.experiment->fitting; };
    if (std::erase_if(selection.datasets, unmodelled) > 0 && selection.datasets.empty())
        refuse("these tasks have no models. `stakes export` writes their trials.");
    FitReport made = recipe.product == Product::pooled ? pool_everyone(lab, material, recipe, depth, work)
                                                       : fit_everyone(lab, material, recipe.models, depth, work);
    made.report.stamp = selection.stamp();
    for (Chapter& chapter : made.report.chapters) chapter.findings.stamp(made.report.stamp);
    return made;
}

Output fits_output(const FitReport& fits, const Recipe& recipe, const Work& work) {
    Output output{recipe, exhibit_files(fits.report, work)};
    if (recipe.product == Product::fits) output.files.push_back({"fits.csv", to_csv(fits.numbers)});
    output.files.insert(output.files.end(), fits.files.begin(), fits.files.end());
    return output;
}

}  // namespace stakes
