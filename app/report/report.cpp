#include "app/report/report.hpp"

#include <algorithm>

#include "app/lab/answers.hpp"
#include "app/lab/fitting.hpp"
#include "app/report/methods.hpp"
#include "engine/analysis/fit_table.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

// Pooling is slow, so a report of more models than this pools only the usual ones and the study's own.
constexpr std::size_t most_pooled_by_name = 4;
// Larger published models seldom converge in a report's time, and one is made after every session.
constexpr std::size_t most_parameters_unasked = 6;

Quality quality_of(const Qualities& sessions, const Dataset& data, const Person& person, const ExclusionRules& rules) {
    return data.imported ? assess(data, person, rules) : sessions.at(person.session);
}

Findings results_of(const Dataset& data, const Fits& fits, const Work& work) {
    Findings findings = data.experiment->reporting->analyse(data, fits, work);
    if (!data.experiment->fitting) return findings;
    const bool few_are_named = data.models.size() <= most_pooled_by_name;
    Models pooled;
    for (const std::string& name : fitted_models(fits)) {
        const ModelInfo& model = data.model(name);
        const bool is_usual = model.use == ModelInfo::Use::always;
        if (is_usual && model.built_in && model.parameters.size() > most_parameters_unasked) {
            findings.sections.push_back(
                {"",
                 {fmt::format("Pooling {} takes long, so it waits until it is asked for. Use stakes fit --pooled.",
                              name)}});
        } else if (few_are_named || is_usual) {
            pooled.push_back(model);
        }
    }
    if (data.individuals() > 1 && !pooled.empty())
        findings.append(
            data.experiment->fitting->pool(data, pooled, {.in_passing = true, .only_if_quick = !few_are_named}, work)
                .findings);
    return findings;
}

// Without those that the file has no column for, which `headlines` then say were not run.
ExclusionRules applicable_rules(const Dataset& data, ExclusionRules rules, Names& headlines) {
    std::vector<Quality> people;
    for (const Person& person : rules.any() ? std::span(data.people) : std::span<const Person>())
        people.push_back(assess(data, person, rules));
    for (const QualityRule& each : quality_rules(rules)) {
        const auto is_unknown = [&](const Quality& person) { return std::isnan(person.*each.measure); };
        if (!(rules.*each.most) || !std::ranges::all_of(people, is_unknown)) continue;
        headlines.push_back(fmt::format("The declared rule on {} was not run, for lack of data.", each.what));
        (rules.*each.most).reset();
    }
    return rules;
}

// The main results again, without the people who break a declared rule.
void add_exclusions(Findings& findings, Dataset& data, const Fits& fits, const Qualities& qualities,
                    const ExclusionRules& rules, const Work& work) {
    if (!rules.any()) return;
    std::vector<std::size_t> kept;
    Fits kept_fits;
    Table excluded({"participant", "condition", "reason"});
    for (std::size_t index = 0; index < data.people.size(); ++index) {
        const Person& person = data.people[index];
        const Names broken = quality_of(qualities, data, person, rules).broken(rules);
        if (!broken.empty()) excluded.add({person.label(), data.condition_label(person.condition), join(broken)});
        if (broken.empty()) kept_fits.push_back(fits[kept.emplace_back(index)]);
    }
    findings.headlines.push_back(
        excluded.rows() == 0
            ? "The declared rules exclude nobody."
            : fmt::format("The findings above are for everyone. The declared rules exclude {} of {}{}", excluded.rows(),
                          counted(fits.size(), "participant"), kept.empty() ? "." : "; those below are for the rest."));
    if (excluded.rows() == 0) return;
    Section section{"With the declared exclusions",
                    {},
                    {},
                    {{"excluded", "The participants whom the declared rules exclude.", std::move(excluded)}}};
    if (!kept.empty()) {
        const Narrowed narrowed(data, kept);
        Findings rest = results_of(data, kept_fits, work);
        for (const std::string& headline : rest.headlines)
            findings.headlines.push_back("After exclusions: " + headline);
        for (Section& each : rest.sections) {
            for (Exhibit& table : each.tables) {
                if (!table.bulky)
                    section.tables.push_back({table.name + "_after_exclusions", "After exclusions. " + table.caption,
                                              std::move(table.table), &each != rest.sections.data()});
            }
        }
    }
    findings.sections.push_back(std::move(section));
}

Section quality_section(const Dataset& data, const Qualities& qualities, const ExclusionRules& rules) {
    const Names checks = names_of(data.experiment->reporting->checks({}));
    Names columns{"participant",   "condition",         "trials",     "median_rt_ms", "fast_share",
                  "damaged_share", "same_choice_share", "quiz_errors"};
    columns.insert(columns.end(), checks.begin(), checks.end());
    columns.insert(columns.end(), {"display", "refresh_hz", "jitter_ms", "flags"});
    Table table(columns);
    Table flagged({"participant", "condition", "flags"});
    std::vector<Quality> checked;
    for (const Person& person : data.people) {
        const Quality& session = checked.emplace_back(quality_of(qualities, data, person, rules));
        const Quality own = assess(data, person, rules);
        const std::string flags = join(session.flags(rules));
        Row row{person.label(),        data.condition_label(person.condition),
                person.count,          own.median_rt_ms,
                own.fast_share,        own.damaged_share,
                own.same_choice_share, session.quiz_errors};
        for (const std::string& name : checks) {
            const auto check = std::ranges::find(session.checks, name, &QualityCheck::name);
            row.emplace_back(check == session.checks.end() ? missing : check->value);
        }
        row.insert(row.end(),
                   {session.display ? name_of(*session.display) : "", session.refresh_hz, session.jitter_ms, flags});
        table.add(row);
        if (!flags.empty()) flagged.add({person.label(), data.condition_label(person.condition), flags});
    }
    Section section{data.task,
                    {fmt::format("{} of {} had something to look at.{}", flagged.rows(),
                                 counted(table.rows(), "participant"), checks_sentence(checked, rules))}};
    if (flagged.rows() > 0)
        section.tables.push_back({data.task + "_flagged", "Participants to look at.", std::move(flagged)});
    section.tables.push_back(
        {data.task, "Each participant's data quality and timing.", std::move(table), data.people.size() > 12});
    return section;
}

Chapter portraits(const Dataset& data, const Fits& fits, const ReportOptions& options, const Work& work) {
    std::vector<std::size_t> chosen;
    for (std::size_t index = 0; index < data.people.size(); ++index) {
        if (options.participants.empty() ? index < options.most_portraits
                                         : index_of(options.participants, data.people[index].participant) >= 0)
            chosen.push_back(index);
    }
    Chapter chapter{.title = "Participants", .prefix = data.task + "_participant", .task = data.task};
    std::vector<Section>& sections = chapter.findings.sections;
    sections.resize(chosen.size());
    parallel_for(work, "Drawing participants", chosen.size(), [&](std::size_t at) {
        sections[at] = portrait_section(data, data.people[chosen[at]], fits[chosen[at]], work);
        // Numbered, because an ID is no safe file name.
        for (Figure& figure : sections[at].figures) figure.name = std::to_string(chosen[at] + 1);
        sections[at].tables[0].name.clear();
    });
    if (chosen.size() < fits.size()) {
        sections.insert(sections.begin(), {"",
                                           {fmt::format("{} of {} are shown. `stakes report --participant ID` shows "
                                                        "others, and `stakes fit --format csv` lists everyone.",
                                                        chosen.size(), counted(fits.size(), "participant"))}});
    }
    return chapter;
}

Section scores_section(const Selection& selection, const Table& scores) {
    Table table({"score", "visit", "n", "mean", "sd", "least", "most"});
    for (const std::string& name : score_names(selection)) {
        std::map<int, Sample> by_visit;
        for (std::size_t row = 0; row < scores.rows(); ++row)
            by_visit[selection.session(scores["session"].value(row).whole()).visit].push_back(scores[name].number(row));
        for (const auto& [visit, sample] : by_visit) {
            if (const Summary found = summarise(sample); found.count > 0)
                table.add({name, visit, found.count, found.mean, found.sd, quantile(sample, 0), quantile(sample, 1)});
        }
    }
    return {.tables = {{"summary", "The scores of each questionnaire and subscale.", std::move(table)},
                       {"scores", "Each session's scores.", scores, true}}};
}

Study design_for_report(const Lab& lab, const Path& folder, Selection& selection) {
    Study study(lab.types());
    try {
        study = lab.load(folder);
    } catch (const InputError&) {
        if (!selection.designs.empty()) study = selection.designs.begin()->second;
        selection.notes.emplace_back(
            "study.toml cannot be read, so the title and exclusion rules are those stored with the sessions.");
    }
    if (std::ranges::any_of(selection.designs,
                            [&](const auto& design) { return design.second.exclude != study.exclude; })) {
        selection.notes.emplace_back("The exclusion rules were changed after some of these sessions had run.");
    }
    return study;
}

}  // namespace

Section portrait_section(const Dataset& data, const Person& person, std::span<const Fit> fits, const Work& work) {
    Section section{data.conditions.size() > 1
                        ? fmt::format("{} ({})", person.label(), data.condition_label(person.condition))
                        : person.label()};
    if (Figure figure = data.experiment->reporting->portrait(data, person, fits, work); !figure.panels.empty())
        section.figures.push_back(std::move(figure));
    section.tables.push_back({"fits", "", readable_fits(fits)});
    return section;
}

Report compile_report(const Lab& lab, Material& material, const ReportOptions& options, const Work& work) {
    Selection& selection = material.selection;
    Store* store = material.data();
    const Study study = store != nullptr ? design_for_report(lab, material.study, selection) : Study(lab.types());
    const ExclusionRules& declared = store != nullptr ? study.exclude : selection.rules;
    const std::vector<Fits> fits =
        fit_selection(lab, selection, store, options.models, work, ModelInfo::Use::in_reports);
    for (const std::string& id : options.participants) {
        if (std::ranges::none_of(selection.datasets, [&](const Dataset& data) {
                return std::ranges::count(data.people, id, &Person::participant) > 0;
            }))
            refuse("--participant: these data have no {}", id);
    }
    const Qualities qualities = store != nullptr ? assess(*store, selection, declared) : Qualities();
    Report report{study.title, selection.stamp(), selection.notes, {}, selection.notes_and_remarks()};
    if (const std::string counts = selection.left_out_counts(); !counts.empty())
        report.notes.emplace_back(trim(counts));
    Chapter quality{"Data quality and timing", "quality"};
    Chapter methods{"Methods"};
    Chapter models{"Models"};
    std::set<std::string> described;
    for (std::size_t at = 0; at < fits.size(); ++at) {
        Dataset& data = selection.datasets[at];
        Findings findings = results_of(data, fits[at], work);
        const ExclusionRules rules = data.imported ? applicable_rules(data, declared, findings.headlines) : declared;
        add_exclusions(findings, data, fits[at], qualities, rules, work);
        if (!findings.sections.empty() || !findings.headlines.empty())
            report.chapters.push_back({"Results", data.task, std::move(findings), data.task});
        quality.findings.sections.push_back(quality_section(data, qualities, rules));
        Names paragraphs = data.experiment->reporting->methods(data);
        paragraphs.insert(paragraphs.begin(),
                          sample_paragraph(selection, data, qualities, store) + rules_sentence(rules));
        if (data.imported) paragraphs.insert(paragraphs.begin() + 1, selection.readings[data.task]);
        methods.findings.sections.push_back({data.task, std::move(paragraphs)});
        for (const std::string& name : fitted_models(fits[at])) {
            Section section = data.experiment->fitting->describe(data.model(name));
            if (!section.title.empty() && described.insert(name).second)
                models.findings.sections.push_back(std::move(section));
        }
    }
    if (const Table scores = store != nullptr ? scores_table(selection, load_answers(*store, selection)) : Table();
        scores.rows() > 0)
        report.chapters.push_back({"Questionnaires", "questionnaires", {{}, {scores_section(selection, scores)}}});
    report.chapters.insert(report.chapters.end(), {std::move(quality), std::move(methods)});
    if (!described.empty()) report.chapters.push_back(std::move(models));
    for (std::size_t at = 0; at < fits.size() && options.most_portraits > 0; ++at) {
        const Dataset& data = selection.datasets[at];
        if (data.experiment->fitting) report.chapters.push_back(portraits(data, fits[at], options, work));
    }
    for (Chapter& chapter : report.chapters) chapter.findings.stamp(report.stamp);
    return report;
}

Report compile_study_report(const Lab& lab, const Path& folder, const SelectionOptions& selecting,
                            const ReportOptions& options, const Work& work) {
    Material material = study_material(lab, folder, selecting);
    Report report = compile_report(lab, material, options, work);
    add_missing(report.remarks, store_fits(material.selection, *material.data()));
    return report;
}

}  // namespace stakes
