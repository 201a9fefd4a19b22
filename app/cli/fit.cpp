#include <algorithm>

#include "app/cli/sources.hpp"
#include "app/lab/fitting.hpp"
#include "app/report/report.hpp"
#include "engine/analysis/fit_table.hpp"
#include "engine/core/error.hpp"
#include "engine/table/writing.hpp"

namespace stakes {
namespace {

struct FitModels : Command {
    Sources sources;
    Names models;
    std::string format = "table";
    bool pooled = false;
    std::string out;

    Options options(const Lab& lab) override {
        return sources.options(lab) +
               Options{{"--model", "A model to fit, or all; the default is each task's usual ones", &models},
                       {"--format", "Of the results", &format, false, {"table", "csv", "json"}},
                       {"--pooled", "Give hierarchical estimates and model selection", &pooled},
                       {"--out", "A folder for every table and figure, and the trial-by-trial regressors", &out}};
    }

    int run(const Lab& lab, const Work& work) override {
        std::optional<Store> store;
        if (sources.is_study()) store.emplace(lab.open(sources.paths[0], Store::Access::read));
        Selection selection = store ? select_sessions(lab, *store, sources.selecting) : sources.read_files(lab);
        const auto unmodelled = [](const Dataset& data) { return !data.experiment->fitting; };
        if (std::erase_if(selection.datasets, unmodelled) > 0 && selection.datasets.empty())
            refuse("these tasks have no models. `stakes export` writes their trials.");
        Report report = pooled ? pool(selection, work) : fit(lab, selection, store ? &*store : nullptr, work);
        for (Chapter& chapter : report.chapters) {
            chapter.findings.stamp(selection.stamp());
            if (format == "table")
                print(fmt::format("== {}{} ==\n{}\n", chapter.title,
                                  selection.stamp().empty() ? "" : " (" + selection.stamp() + ")",
                                  to_text(chapter.findings)));
        }
        if (!out.empty()) write_exhibits(report, out, work);
        return 0;
    }

    void print_data(const Table& table) const {
        if (format != "table") print(table, format);
    }

    Report fit(const Lab& lab, Selection& selection, Store* store, const Work& work) const {
        const std::vector<Fits> fits = fit_selection(selection, store, models, work);
        std::ranges::for_each(selection.notes, tell);
        if (format != "table" || !out.empty()) {
            const Table table = fit_table(lab, selection, fits);
            print_data(table);
            if (!out.empty()) write_file(Path(out) / "fits.csv", to_csv(table));
        }
        Report report;
        for (std::size_t at = 0; at < fits.size() && (format == "table" || !out.empty()); ++at) {
            const Dataset& data = selection.datasets[at];
            Findings findings{{},
                              {{"Fits",
                                {},
                                {},
                                {{"", "A ? stands for a parameter that the data do not determine.",
                                  readable_fits(data, fits[at])}}}}};
            findings.append(data.experiment->reporting->analyse(data, fits[at], work));
            if (!out.empty())
                findings.sections.push_back({.tables = data.experiment->fitting->regressors(data, fits[at])});
            report.chapters.push_back({data.task, data.task, std::move(findings)});
        }
        return report;
    }

    Report pool(Selection& selection, const Work& work) const {
        keep_modelled(selection, models);
        std::ranges::for_each(selection.notes, tell);
        Report report;
        for (const Dataset& data : selection.datasets) {
            Findings findings = data.experiment->fitting->pool(data, models_for(*data.experiment, models), work);
            if (findings.sections.empty())
                tell(fmt::format("{} was not pooled. {}", data.task,
                                 findings.headlines.empty() ? "It has no pooled models." : findings.headlines[0]));
            if (!findings.sections.empty()) report.chapters.push_back({data.task, data.task, std::move(findings)});
        }
        if (report.chapters.empty()) refuse("there is nothing to pool");
        print_data(stacked_tables(report));
        return report;
    }
};

}  // namespace

std::unique_ptr<Command> command::fit() { return std::make_unique<FitModels>(); }

}  // namespace stakes
