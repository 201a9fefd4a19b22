#include "app/report/methods.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace stakes {

namespace {

// Numbers by their mean and range, and other answers by their counts. A repeat visit adds nobody.
std::string demographics(Store& store, const Dataset& data) {
    std::map<std::string, Names> answers;
    std::set<std::string_view> asked;
    for (const Person& person : data.people) {
        if (!asked.insert(person.participant).second) continue;
        const Table own = store.database().query(
            "SELECT question, answer FROM form_attempts WHERE session = ? AND phase = 'demographics' AND outcome = "
            "'finished'",
            {person.session});
        for (std::size_t row = 0; row < own.rows(); ++row)
            answers[own["question"].text(row)].push_back(own["answer"].text(row));
    }
    std::string text;
    for (const auto& [question, given] : answers) {
        Sample numbers;
        std::map<std::string, int> counts;
        for (const std::string& answer : given) {
            if (std::isnan(numbers.emplace_back(to_number(answer).value_or(missing)))) ++counts[answer];
        }
        Names parts;
        if (const Summary spread = summarise(numbers); spread.count > 0) {
            parts.push_back(spread.count == 1 ? plain(spread.mean)
                                              : fmt::format("mean {:.1f} (SD {:.1f}, {} to {})", spread.mean, spread.sd,
                                                            quantile(numbers, 0), quantile(numbers, 1)));
        }
        for (const auto& [answer, count] : counts) parts.push_back(fmt::format("{} answered “{}”", count, answer));
        text += fmt::format(" For {}: {}.", question, join(parts, "; "));
    }
    return text;
}

std::string plan_sentences(const Selection& selection, const Dataset& data) {
    if (data.imported) return {};
    constexpr std::array ways{"between participants, in random blocks",
                              "within each session, in the orders of a Williams square", "from visit to visit"};
    const Study& study = selection.designs.at(selection.session(data.people[0].session).design);
    std::string text;
    if (!study.groups.empty())
        text += fmt::format(" Their groups ({}) were recorded, and not assigned.", join(study.groups));
    if (study.visits > 1) text += fmt::format(" Each was to come for {} visits.", study.visits);
    for (const Factor& factor : study.factors) {
        const bool is_crossover = factor.how() == Factor::Varies::visits && factor.levels[0].visits.empty();
        text += fmt::format(" The factor {} ({}) varied {}{}.", factor.name, join(names_of(factor.levels)),
                            ways.at(static_cast<std::size_t>(factor.how())),
                            is_crossover ? ", in counterbalanced order" : "");
    }
    return text;
}

}  // namespace

std::string sample_paragraph(const Selection& selection, const Dataset& data, const Qualities& qualities,
                             Store* store) {
    Names counts;
    for (int condition = 0; condition < std::ssize(data.conditions); ++condition) {
        counts.push_back(fmt::format("{} in {}", std::ranges::count(data.people, condition, &Person::condition),
                                     data.condition_label(condition)));
    }
    std::string text = fmt::format(
        "The analysis included {}{}.",
        counted(data.individuals(), selection.stamp().empty() ? "participant" : selection.kind + " participant"),
        counts.size() > 1 ? " (" + join(counts) + ")" : "");
    if (store != nullptr && selection.kind != kind::simulated) text += demographics(*store, data);
    text += plan_sentences(selection, data) + selection.left_out_counts();
    Sample rates;
    Sample jitters;
    Sample damaged;
    std::size_t unlocked = 0;
    std::size_t resumed = 0;
    for (const Person& person : data.imported ? std::span<const Person>() : std::span(data.people)) {
        const Quality& quality = qualities.at(person.session);
        rates.push_back(quality.refresh_hz);
        jitters.push_back(quality.jitter_ms);
        damaged.push_back(quality.display ? assess(data, person, {}).damaged_share : missing);
        resumed += quality.resumptions > 0 ? 1 : 0;
        unlocked += quality.display == FrameLock::Verdict::unfit ? 1 : 0;
    }
    if (resumed > 0)
        text +=
            fmt::format(" Interrupted and resumed, with the instructions repeated: {}.", counted(resumed, "session"));
    if (summarise(rates).count > 0) {
        const std::string slowest = fmt::format("{:.2f}", quantile(rates, 0));
        const std::string fastest = fmt::format("{:.2f}", quantile(rates, 1));
        text += fmt::format(" The display's refresh was measured at {} Hz, with a jitter of at most {:.2f} ms.",
                            slowest == fastest ? slowest : slowest + " to " + fastest, quantile(jitters, 1));
    }
    if (unlocked > 0) text += fmt::format(" {} ran on a timer, not locked to a display.", counted(unlocked, "session"));
    if (summarise(damaged).count > 0)
        text += fmt::format(" On average {:.1f}% of trials lost a frame or the keyboard's focus.", 100 * mean(damaged));
    return text + fmt::format(" The data were {} with Stakes {}.",
                              data.imported                       ? "analysed"
                              : selection.kind == kind::simulated ? "simulated and analysed"
                                                                  : "collected and analysed",
                              STAKES_VERSION);
}

std::string rules_sentence(const ExclusionRules& rules) {
    Names parts;
    if (rules.most_damaged_share)
        parts.push_back(fmt::format("more than {} of trials damaged", percent(*rules.most_damaged_share)));
    if (rules.most_fast_share)
        parts.push_back(
            fmt::format("more than {} of answers under {} ms", percent(*rules.most_fast_share), rules.fastest_rt_ms));
    if (rules.most_same_choice_share)
        parts.push_back(fmt::format("more than {} of choices for one option", percent(*rules.most_same_choice_share)));
    if (rules.most_quiz_errors) parts.push_back(fmt::format("more than {} quiz errors", *rules.most_quiz_errors));
    if (rules.most_attention_errors)
        parts.push_back(fmt::format("more than {} failed attention checks", *rules.most_attention_errors));
    return parts.empty()
               ? ""
               : fmt::format(" Results are given with and without participants who had {}.", join(parts, ", or "));
}

}  // namespace stakes
