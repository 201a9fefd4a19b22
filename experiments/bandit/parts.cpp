#include "experiments/bandit/parts.hpp"

#include <algorithm>

#include "experiments/bandit/deck.hpp"

namespace stakes::bandit {

void Offer::describe(SettingVisitor& visitor) {
    visitor.field({"name", "Names it in the data. Empty joins the names of its decks."}, &name);
    visitor.field({"decks", "The names of two or more decks."}, &decks);
    visitor.field({"times", "How often it comes in each round of all the offers.", "", 1, 100}, &times);
    visitor.field(one_of("feedback", "Its own. Empty takes the task's.", {"", "chosen", "complete", "none"}),
                  &feedback);
    visitor.field({"forced", "The one of them that must be taken. Empty leaves the choice free."}, &forced);
    if (name.empty()) name = join(decks, "-").substr(0, 30) + (forced.empty() ? "" : "-take-" + forced.substr(0, 4));
    if (decks.size() < 2)
        visitor.object("decks", "needs two or more names. To force a draw, name that deck in forced.");
    for (const std::string& deck : decks) {
        if (std::ranges::count(decks, deck) > 1) visitor.object("decks", "has " + deck + " twice");
    }
    if (!forced.empty() && index_of(decks, forced) < 0)
        visitor.object("forced", "must be one of this offer's decks. " + suggest(forced, decks));
}

void GameKind::describe(SettingVisitor& visitor) {
    visitor.field(
        {"name", "Names it in the data. Kinds of one name are analysed together. Empty gives its length, as in of-10."},
        &name);
    visitor.field({"trials", "Its length with the forced draws, if less than the task's trials.", "", 1, 10'000},
                  &trials);
    visitor.field({"forced", "The decks that its first draws must be from, in random order."}, &forced);
    visitor.field({"means", "A mean for each deck, in place of its own. In a deck of two cards it sets their chances.",
                   "points", -most_points, most_points},
                  &means);
    if (trials && !is_whole(*trials)) visitor.object("trials", "must be a whole number");
}

void Drift::describe(SettingVisitor& visitor) {
    visitor.field({"sd", "After each card, every mean takes a normal step with this SD.", "points", 0, 1e6}, &sd);
    visitor.field({"pull", "Before that, it goes this share of the way back to the deck's own mean.", "", 0, 1}, &pull);
    if (sd == 0) visitor.idle({"pull"}, "while sd is 0");
}

void Reversal::describe(SettingVisitor& visitor) {
    visitor.field({"after", "The trials of each game after which the decks trade their cards.", "", 1, 10'000}, &after);
    visitor.field(
        span_of_values(
            {"correct",
             "Or they trade after this many optimal choices: a number, or [least, most] to draw one for each stage.",
             "", 1, 1000}),
        &correct);
    visitor.field({"in_a_row", "Whether a wrong choice starts that count again."}, &in_a_row);
    visitor.field(span_of_values({"misleading",
                                  "How many of those choices get the worst deck's card: a number, or [least, most].",
                                  "", 0, 1000}),
                  &misleading);
    visitor.field(
        {"stages", "A game ends once this many stages are passed, if its trials last. 0 plays them all.", "", 0, 1000},
        &stages);
    visitor.field({"first_choice_is_best", "Whether the deck that is chosen first starts as the best."},
                  &first_choice_is_best);
    if (correct.empty()) visitor.idle({"in_a_row", "misleading", "stages"}, "without correct");

    if (!after.empty() && !correct.empty()) visitor.object("correct", "and after are both given. Keep one.");
    for (const auto& [name, numbers] :
         {std::pair{"after", &after}, {"correct", &correct}, {"misleading", &misleading}}) {
        if (!std::ranges::all_of(*numbers, is_whole)) visitor.object(name, "must be whole numbers");
    }
    if (std::ranges::adjacent_find(after, std::greater_equal()) != after.end())
        visitor.object("after", "must rise from one trial to the next");
    if (!misleading.empty() && !correct.empty() && misleading.back() >= correct.front())
        visitor.object("misleading", "must be below the least of correct");
}

void Timing::describe(SettingVisitor& visitor) {
    visitor.field(
        {"deadline_seconds", "A trial with no choice by then is missed, and earns nothing.", "seconds", 0.1, 600},
        &deadline_seconds);
    visitor.field({"miss_seconds", "How long a cross then says so.", "seconds", 0.2, 60}, &miss_seconds);
    visitor.field(span_of_values({"wait_seconds",
                                  "From the choice to the card: a time, or [least, most] to jitter it evenly. Turning "
                                  "the card takes 0.1 s of it.",
                                  "seconds", 0.1, 60}),
                  &wait_seconds);
    visitor.field({"trial_seconds", "A fixation cross makes every trial last this long, however quick the choice.",
                   "seconds", 0.5, 1000},
                  &trial_seconds);
    visitor.field(span_of_values({"gap_seconds", "A fixation cross after each trial: a time, or [least, most].",
                                  "seconds", 0, 60}),
                  &gap_seconds);
    visitor.field(
        {"break_every", "A self-paced break after every so many trials of a game. 0 gives none.", "trials", 0, 10'000},
        &break_every);
    if (!deadline_seconds) visitor.idle({"miss_seconds"}, "without a deadline");
    if (trial_seconds && !deadline_seconds)
        visitor.object("trial_seconds", "needs deadline_seconds, or a slow choice would outlast it");
}

void Show::describe(SettingVisitor& visitor) {
    visitor.field({"meter", "A meter of the way to the criterion."}, &meter);
    visitor.field({"total", "The running total, in numbers."}, &total);
    visitor.field(
        {"bonus",
         "The sign that says whether the bonus is reached, and the sentence that promises it. It is paid either way."},
        &bonus);
    visitor.field(
        one_of("faces",
               "What a card shows: its points, or a happy face above the middle of the range and a sad one below.",
               {"points", "smileys"}),
        &faces);
    visitor.field(one_of("symbols",
                         "Coloured suits, the same in every game; or 54 grey patterns, dealt at random, with new ones "
                         "for each game.",
                         {"suits", "patterns"}),
                  &symbols);
    visitor.field(file_names("pictures", "PNG or JPEG files in the study's folder, dealt out as patterns are."),
                  &pictures);
    if (!pictures.empty()) visitor.idle({"symbols"}, "beside pictures");
    for (const std::string& picture : pictures) {
        if (picture.empty() || std::ranges::count(pictures, picture) > 1)
            visitor.object("pictures", "has a name twice, or an empty one");
    }
}

void FitSettings::describe(SettingVisitor& visitor) {
    visitor.field(
        aside(
            {"models", "Those to fit unless others are named, besides the study's own. Empty takes the general ones."}),
        &models);
    visitor.field(one_of("start", "Every deck's value before its first card.", {"midpoint", "first-card", "value"}),
                  &start);
    visitor.field({"start_value", "That value, if start is \"value\". It is not scaled or shifted.", "points",
                   -most_points, most_points},
                  &start_value);
    visitor.field({"alpha_min", "The least learning rate.", "", 0, 1}, &alpha_min);
    visitor.field({"alpha_max", "The greatest learning rate.", "", 0, 1}, &alpha_max);
    visitor.field(
        {"gamma_min", "The least gamma, times the reward range (for matching, times ln(max / min)).", "", 0, 1000},
        &gamma_min);
    visitor.field({"gamma_max", "The greatest gamma, on the same scale.", "", 0.01, 1000}, &gamma_max);
    visitor.field({"beta_max", "The greatest beta, as a share of alpha / (decks - 1).", "", 0, 1}, &beta_max);
    if (alpha_min > alpha_max) visitor.object("alpha_min", "is above alpha_max");
    if (gamma_min > gamma_max) visitor.object("gamma_min", "is above gamma_max");
    if (start != "value") visitor.idle({"start_value"}, "unless start = \"value\"");
}

}  // namespace stakes::bandit
