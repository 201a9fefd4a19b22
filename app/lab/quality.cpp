#include "app/lab/quality.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/lab/answers.hpp"
#include "app/lab/gaps.hpp"
#include "engine/store/attempts.hpp"
#include "engine/store/sittings.hpp"

namespace stakes {

namespace {

// Beyond these, a session is pointed out even if the study declares no rule.
constexpr double usual_damaged_share = 0.1;
constexpr double usual_fast_share = 0.2;
constexpr double usual_same_choice_share = 0.97;
constexpr double usual_quiz_errors = 2;

double same_choice_share(const Column& choice, const Person& person) {
    std::map<int, int> counts;  // by level, or by value in a column of numbers
    for (std::size_t row = person.first; row < person.first + person.count; ++row) {
        if (!choice.empty(row)) ++counts[choice.type() == Type::text ? choice.level(row) : choice.value(row).integer()];
    }
    double most = missing;
    int made = 0;
    for (const auto& [option, count] : counts) {
        most = std::fmax(most, count);
        made += count;
    }
    return most / made;
}

double fast_share(Sample times, const ExclusionRules& rules) {
    for (double& time : times) time = std::isnan(time) ? missing : time < rules.fastest_rt_ms ? 1 : 0;
    return mean(times);
}

void add_sittings(Quality& quality, std::span<const Sitting> sittings) {
    Sample rates;
    for (const Sitting& sitting : sittings) {
        rates.push_back(sitting.refresh_hz);
        quality.jitter_ms = std::fmax(quality.jitter_ms, sitting.jitter_ms);
        quality.display = std::max(quality.display.value_or(sitting.verdict), sitting.verdict);
    }
    quality.refresh_hz = mean(rates);
    quality.resumptions = std::max(0, static_cast<int>(sittings.size()) - 1);
}

void add_checks(Quality& quality, std::span<const Attempt> records, const std::vector<const Experiment*>& experiments) {
    for (const Attempt& attempt : records) {
        if (attempt.phase != form::quiz) continue;
        if (std::isnan(quality.quiz_errors)) quality.quiz_errors = 0;
        if (attempt.as<Answer>().correct == false) ++quality.quiz_errors;
    }
    for (const Experiment* experiment : experiments) {
        std::vector<Attempt> own;
        std::ranges::copy_if(records, std::back_inserter(own),
                             [&](const Attempt& attempt) { return attempt.type == experiment->type.name; });
        std::ranges::move(experiment->reporting->checks(own), std::back_inserter(quality.checks));
    }
}

double attention_errors(std::span<const Answered> answered) {
    double errors = missing;
    for (const Answered& each : answered) {
        for (const Answer& answer : each.answers) {
            if (answer.correct) errors = std::fmax(errors, 0) + (*answer.correct ? 0 : 1);
        }
    }
    return errors;
}

}  // namespace

Names Quality::broken(const ExclusionRules& rules) const {
    Names found;
    if (damaged_share > rules.most_damaged_share.value_or(infinity))
        found.push_back(percent(damaged_share) + " of trials damaged");
    if (fast_share > rules.most_fast_share.value_or(infinity))
        found.push_back(percent(fast_share) + " of answers too fast");
    if (same_choice_share > rules.most_same_choice_share.value_or(infinity))
        found.push_back(percent(same_choice_share) + " of choices for one option");
    if (quiz_errors > rules.most_quiz_errors.value_or(infinity))
        found.push_back(counted(static_cast<std::size_t>(quiz_errors), "quiz error"));
    if (attention_errors > rules.most_attention_errors.value_or(infinity))
        found.push_back(counted(static_cast<std::size_t>(attention_errors), "failed attention check"));
    return found;
}

Names Quality::flags(const ExclusionRules& rules) const {
    const auto tighter = [](const std::optional<double>& declared, double usual) {
        return std::min(declared.value_or(usual), usual);
    };
    Names found = broken({.most_damaged_share = tighter(rules.most_damaged_share, usual_damaged_share),
                          .most_fast_share = tighter(rules.most_fast_share, usual_fast_share),
                          .most_same_choice_share = tighter(rules.most_same_choice_share, usual_same_choice_share),
                          .most_quiz_errors = tighter(rules.most_quiz_errors, usual_quiz_errors),
                          .most_attention_errors = 0});
    if (gap_hours > 0) found.push_back("a gap of " + gap_text(gap_hours) + " while learning");
    if (resumptions > 0) found.push_back("resumed after " + counted(resumptions, "interruption"));
    for (const QualityCheck& check : checks) {
        if (!check.flag.empty()) found.push_back(check.flag);
    }
    return found;
}

Quality assess(const Dataset& data, const Person& person, const ExclusionRules& rules) {
    Quality quality;
    const TaskType& type = data.experiment->type;
    const Sample times = data.numbers(person, type.column_for(Use::response_ms));
    const Sample dropped = data.numbers(person, type.column_for(Use::lost_frames));
    const Sample unfocused = data.numbers(person, type.column_for(Use::lost_focus));
    Sample damaged;
    for (std::size_t at = 0; at < person.count; ++at) {
        if (!std::isnan(dropped[at]) || !std::isnan(unfocused[at]))
            damaged.push_back(dropped[at] > 0 || unfocused[at] > 0 ? 1 : 0);
    }
    quality.median_rt_ms = quantile(times, 0.5);
    quality.fast_share = fast_share(times, rules);
    quality.damaged_share = mean(damaged);
    quality.gap_hours = person.gap_hours;
    if (const Column* choice = data.trials.find(type.column_for(Use::choice)))
        quality.same_choice_share = same_choice_share(*choice, person);
    return quality;
}

Qualities assess(Store& store, const Selection& selection, const ExclusionRules& rules) {
    Qualities sessions;
    std::vector<const Experiment*> experiments;
    for (const Dataset& data : selection.datasets) {
        if (std::ranges::count(experiments, data.experiment) == 0) experiments.push_back(data.experiment);
        for (const Person& person : data.people) {
            const Quality own = assess(data, person, rules);
            Quality& worst = sessions[person.session];
            worst.median_rt_ms = std::fmin(worst.median_rt_ms, own.median_rt_ms);
            for (const auto share :
                 {&Quality::fast_share, &Quality::damaged_share, &Quality::same_choice_share, &Quality::gap_hours})
                worst.*share = std::fmax(worst.*share, own.*share);
        }
    }
    // Simulated participants have no screen, and get no quiz or check.
    if (selection.kind == kind::simulated) return sessions;
    store.reading([&] {
        for (auto& [session, quality] : sessions) {
            add_sittings(quality, load_rows<Sitting>(store.database(), session));
            const std::vector<Attempt> records = load_records(store, session, Records::outside_main_trials);
            add_checks(quality, records, experiments);
            quality.attention_errors =
                attention_errors(answered_in(selection.designs.at(selection.session(session).design), records));
        }
    });
    return sessions;
}

std::vector<QualityRule> quality_rules(const ExclusionRules& rules) {
    return {{&Quality::fast_share, &ExclusionRules::most_fast_share,
             fmt::format("answers under {} ms", rules.fastest_rt_ms)},
            {&Quality::damaged_share, &ExclusionRules::most_damaged_share, "trials that lost frames or focus"},
            {&Quality::same_choice_share, &ExclusionRules::most_same_choice_share, "choices of one option only"},
            {&Quality::quiz_errors, &ExclusionRules::most_quiz_errors, "quiz errors"},
            {&Quality::attention_errors, &ExclusionRules::most_attention_errors, "failed attention checks"}};
}

std::string response_times_sentence(const Dataset& data, const ExclusionRules& rules) {
    const std::string_view column = data.experiment->type.column_for(Use::response_ms);
    const double median = quantile(
        data.trials.find(column) == nullptr ? Sample() : data.numbers({.count = data.trials.rows()}, column), 0.5);
    if (std::isnan(median)) return "No response times were read, so nobody was checked for answering too fast.";
    const double most = rules.most_fast_share.value_or(usual_fast_share);
    const auto hasty = std::ranges::count_if(
        data.people, [&](const Person& person) { return fast_share(data.numbers(person, column), rules) > most; });
    return fmt::format("The median response time is {:.0f} ms; {} gave more than {} of their answers in under {} ms.",
                       median, counted(hasty, "participant"), percent(most), rules.fastest_rt_ms);
}

std::string checks_sentence(std::span<const Quality> people, const ExclusionRules& rules) {
    Names ran;
    Names not_run;
    for (const auto& [measure, most, what] : quality_rules(rules)) {
        const auto unchecked =
            std::ranges::count_if(people, [own = measure](const Quality& each) { return std::isnan(each.*own); });
        if (unchecked == std::ssize(people)) {
            if (measure != &Quality::attention_errors || rules.*most) not_run.push_back(what);
        } else {
            ran.push_back(unchecked == 0 ? what
                                         : fmt::format("{} (not run for {})", what, counted(unchecked, "participant")));
        }
    }
    return (ran.empty() ? "" : fmt::format(" Checked: {}.", join(ran, "; "))) +
           (not_run.empty() ? "" : fmt::format(" Not run, for lack of data: {}.", join(not_run, "; ")));
}

}  // namespace stakes
