// What a study may say of a bandit, and which settings go together.
#include <fmt/core.h>

#include <algorithm>

#include "engine/model/statistics.hpp"
#include "experiments/bandit/design.hpp"

namespace stakes::bandit {
namespace {

constexpr int most_trials = 10'000;
constexpr int most_trials_by_draw = 500;  // with listed cards, planning takes more than linear time

void describe_cards(SettingVisitor& visitor, Design& design) {
    visitor.field({"trials", "How many cards a participant draws in a game.", "", 1, most_trials}, &design.trials);
    visitor.field({"games", "Each has its decks dealt anew, so learning starts again. The total runs on.", "", 1, 1000},
                  &design.games);
    visitor.field(
        one_of("schedule",
               "Whether a deck's cards follow the trial, the draws from that deck, or the trials that offer it.",
               {"trial", "draw", "offer"}),
        &design.schedule);
    visitor.field(one_of("dealt", "Whether everyone has the same cards, offers and waits, or each person their own.",
                         {"shared", "own"}),
                  &design.dealt);
    visitor.field({"restart", "Whether a deck that runs out starts again."}, &design.restart);
    visitor.field({"reward_min", "The lowest card. All points in this task are as before scale and shift.", "points",
                   -most_points, most_points},
                  &design.reward_min);
    visitor.field({"reward_max", "The highest card.", "points", -most_points, most_points}, &design.reward_max);
    visitor.field({"spread",
                   "In a deck of means with no sd, cards lie this far either side of their segment's mean, or as far "
                   "as the range allows.",
                   "points", 0, 1e6},
                  &design.spread);
    visitor.field({"scale", "Every card, and the criterion, is multiplied by this.", "", 0.001, 1e6}, &design.scale);
    visitor.field({"shift", "Then this is added to every card, and the criterion moves with it.", "points", -1e6, 1e6},
                  &design.shift);
    visitor.field(
        {"start_total", "The total before the first card, such as a loan. It counts toward the criterion and the pay.",
         "points", -most_points, most_points},
        &design.start_total);
    visitor.field(
        {"criterion", "The total that wins the bonus, and the meter's goal.", "points", -most_points, most_points},
        &design.criterion);
    visitor.field({"bonus", "What reaching the criterion pays. With 0, none is shown or promised.", "money", 0, 1e6},
                  &design.bonus);
    visitor.field({"money_per_point", "What each point pays besides.", "money", 0, 1e6}, &design.money_per_point);
}

void describe_play(SettingVisitor& visitor, Design& design) {
    visitor.field({"practice_trials", "Draws from unrelated decks before the game.", "", 0, 1000},
                  &design.practice_trials);
    visitor.field({"on_offer", "How many of the decks a trial offers, in rounds of every such set. 0 offers all.", "",
                   0, most_played_decks},
                  &design.on_offer);
    visitor.field(
        one_of("sides", "The decks' places: by person, as listed, or anew on each trial with each order equally often.",
               {"counterbalanced", "fixed", "shuffled"}),
        &design.sides);
    visitor.field(
        one_of("feedback",
               "Which cards are shown. One that is withheld still counts, but is not in the total on the screen.",
               {"chosen", "complete", "none"}),
        &design.feedback);
    visitor.field(
        {"transfer", "After the last game, how often each pair of its decks is offered, without cards or points.", "",
         0, 50},
        &design.transfer);
    visitor.field(
        one_of("keys", "A key for each place, from the left. Empty gives F and J for two, and 1 to 8 for more.",
               bindable_key_names()),
        &design.keys);
    visitor.field({"mouse", "Whether a click on a deck draws from it too."}, &design.mouse);
    visitor.field({"reveal_seconds",
                   "How long a card stays face up, after the 0.1 s in which it opens. A loss then gets as long again.",
                   "seconds", 0.2, 10},
                  &design.reveal_seconds);
    visitor.field(
        aside({"source",
               "Where the design is from, for the report's methods. Empty credits the source of the default design."}),
        &design.source);
}

int cards_needed(const Design& design, const Deck& deck) {
    return design.trials * (deck.kind() == Deck::Kind::listed ? design.games : 1);
}

// Or clipping would leave the cards far from the mean that the design states.
void check_room(SettingVisitor& visitor, const Design& design, const Deck& deck) {
    const double sd = std::hypot(deck.sd, deck.mean_sd);
    for (const double mean : deck.sd > 0 ? deck.means : Numbers()) {
        if (mean - sd < design.reward_min || mean + sd > design.reward_max)
            visitor.object("means", fmt::format("has {}, within an SD of an end of the range {} to {}, which would "
                                                "clip many cards. Widen reward_min and reward_max.",
                                                mean, design.reward_min, design.reward_max));
    }
}

void check_deck(SettingVisitor& visitor, const Design& design, const Deck& deck) {
    const char* list = !deck.means.empty() ? "means" : deck.gains.empty() ? "cards" : "losses";
    const int needed = cards_needed(design, deck);
    if (const int size = deck.size(needed); (size < needed && !design.restart) || size > 100'000) {
        visitor.object(
            deck.kind() == Deck::Kind::listed ? list : "lengths",
            fmt::format("gives deck {} {}, but {}", deck.name, counted(size, "card"),
                        size < needed ? fmt::format("it needs {}, one for each trial, or restart = true", needed)
                                      : "the limit is 100,000"));
    }
    const double least = deck.means.empty() ? design.reward_min : std::ceil(design.reward_min);
    const double most = deck.means.empty() ? design.reward_max : std::floor(design.reward_max);
    Numbers points = deck.means;
    for (const Card& card : deck.listed()) points.push_back(card.net);
    for (const double each : points) {
        if (each >= least - 1e-9 && each <= most + 1e-9) continue;
        visitor.object(list, fmt::format("{} {}, outside the range {} to {}. Change it, or reward_min and reward_max.",
                                         deck.gains.empty() ? "has" : "and gains leave", each, least, most));
    }
    check_room(visitor, design, deck);
    for (std::size_t at = 0; deck.kind() == Deck::Kind::segments && at < deck.means.size(); ++at) {
        const double length = deck.lengths.empty() ? design.trials : deck.lengths[at];
        if (is_whole(deck.means[at] * length)) continue;
        visitor.object("means",
                       fmt::format("has {}, which {} whole cards cannot average. Make mean × length a whole number.",
                                   deck.means[at], length));
    }
}

void check_deck_names(SettingVisitor& visitor, const Design& design, std::string_view setting, const Names& names) {
    for (const std::string& name : names) {
        if (design.deck_named(name) < 0)
            visitor.object(setting,
                           fmt::format("has {}, which is no deck. {}", name, suggest(name, names_of(design.decks))));
    }
}

void check_game_kind(SettingVisitor& visitor, const Design& design, const GameKind& kind) {
    check_deck_names(visitor, design, "forced", kind.forced);
    if (kind.trials > design.trials)
        visitor.object("trials",
                       fmt::format("is above the task's {}. Raise that to the longest game's.", design.trials));
    if (static_cast<double>(kind.forced.size()) >= kind.trials.value_or(design.trials))
        visitor.object("forced", "leaves this game no free choice");
    if (!kind.forced.empty() && (design.on_offer > 0 || !design.offers.empty()))
        visitor.object("forced", "needs every deck on offer. With offers, force an offer's deck.");
    if (kind.means.empty()) return;
    if (kind.means.size() != design.decks.size())
        return visitor.object("means", fmt::format("needs a mean for each of the {} decks", design.decks.size()));
    for (std::size_t at = 0; at < kind.means.size(); ++at) {
        const Deck& deck = design.decks[at];
        if (!deck.is_one_chance() && (deck.kind() != Deck::Kind::normal || deck.means.size() > 1))
            return visitor.object(
                "means", fmt::format("cannot move deck {}, which needs one mean and an sd, or two cards with chances",
                                     deck.name));
        const Deck moved = deck.with_mean(kind.means[at]);
        check_room(visitor, design, moved);
        if (deck.is_one_chance() &&
            !(std::abs(moved.chances[0] - 0.5) <= 0.5 && is_whole(moved.chances[0] * deck.exact_in)))
            visitor.object("means", fmt::format("has {}, which the two cards of deck {} cannot average", kind.means[at],
                                                deck.name));
    }
}

void check_offers(SettingVisitor& visitor, const Design& design) {
    if (design.on_offer > 0 && !design.offers.empty())
        visitor.object("on_offer", "and offers are both given. Keep one.");
    if (design.on_offer == 1 || design.on_offer >= design.deck_count())
        visitor.object("on_offer", fmt::format("must be at least 2 and fewer than the {} decks, or 0 for all",
                                               design.deck_count()));
    for (const Deck& deck : design.decks) {
        const auto holds_it = [&](const Offer& offer) { return index_of(offer.decks, deck.name) >= 0; };
        if (!design.offers.empty() && std::ranges::none_of(design.offers, holds_it))
            visitor.object("offer", fmt::format("leaves out deck {}, which then has no effect", deck.name));
        for (const Offer& offer : design.offers) {
            const Offer& first = *std::ranges::find_if(design.offers, holds_it);
            if (visitor.sound() && design.reversal.happens() && holds_it(offer) &&
                !std::ranges::is_permutation(offer.decks, first.decks))
                visitor.object(
                    "reversal",
                    fmt::format("trades cards within each offer, but deck {} is in two different ones", deck.name));
        }
    }
    if (!design.offers.empty() && std::ranges::none_of(design.offers, &std::string::empty, &Offer::forced))
        visitor.object("offer", "leaves no free choice");
    if (design.by_draw() && design.has_feedback(Feedback::complete))
        visitor.object(
            "schedule",
            "cannot be \"draw\" with complete feedback, which would show a deck's next card before it is drawn");
    if (!design.keys.empty() && std::ssize(design.keys) != design.places())
        visitor.object("keys", fmt::format("needs one key for each of the {} decks on the screen", design.places()));
    for (const std::string& key : design.keys) {
        if (std::ranges::count(design.keys, key) > 1) visitor.object("keys", fmt::format("has {} twice", key));
    }
}

void check_course(SettingVisitor& visitor, const Design& design) {
    const Reversal& reversal = design.reversal;
    if (design.games * design.trials > most_trials) visitor.object("games", "times trials can be at most 10,000");
    if (!design.game_kinds.empty() && design.games % design.game_kinds.size() != 0)
        visitor.object("games", fmt::format("must be a multiple of the {} kinds of game", design.game_kinds.size()));
    double longest_game = design.game_kinds.empty() ? design.trials : 0;
    for (const GameKind& kind : design.game_kinds)
        longest_game = std::max(longest_game, kind.trials.value_or(design.trials));
    if (!reversal.after.empty() && reversal.after.back() >= longest_game)
        visitor.object("reversal", fmt::format("after trial {} has no effect in a game of {}", reversal.after.back(),
                                               longest_game));
    if (!reversal.correct.empty() && reversal.correct.front() >= longest_game)
        visitor.object("reversal", fmt::format("after {} correct choices has no effect in a game of {}",
                                               reversal.correct.front(), longest_game));
    if (design.offers_subsets() && reversal.follows_choices())
        visitor.object("reversal", "can follow a person's choices only with every deck on offer. Use after.");
    if (reversal.ends_games() && design.shift != 0)
        visitor.object("shift", "cannot move the criterion of games that end early");

    const Timing& timing = design.timing;
    if (!timing.trial_seconds || !timing.deadline_seconds) return;
    const double wait = timing.wait_seconds.empty() ? half_turn_seconds : timing.wait_seconds.back();
    const double card = wait + half_turn_seconds + design.reveal_seconds * (design.has_losses() ? 2 : 1);
    if (const double longest = *timing.deadline_seconds + std::max(card, timing.miss_seconds);
        longest > *timing.trial_seconds + 1e-9)
        visitor.object("timing", fmt::format("has trial_seconds of {}, but a trial can take {}", *timing.trial_seconds,
                                             plain(longest)));
}

void check_looks(SettingVisitor& visitor, const Design& design) {
    const auto pictured = std::ranges::count_if(design.decks, [](const Deck& deck) { return !deck.picture.empty(); });
    if (pictured > 0 && pictured < design.deck_count())
        visitor.object("deck", "needs a picture on every deck, or on none");
    if (pictured > 0 && design.show.deals_symbols())
        visitor.object(
            "show",
            fmt::format(
                "sets {0}, which has no effect while every deck has its own picture. Remove the line {0} = … from it.",
                design.show.pictures.empty() ? "symbols" : "pictures"));
    if (!design.show.pictures.empty() && design.show.pictures.size() < design.decks.size())
        visitor.object("show", fmt::format("needs at least {} pictures, one for each deck", design.decks.size()));
    if (design.show.faces != Show().faces && (design.has_losses() || design.feedback == "none"))
        visitor.object("show", "has smileys, which need cards that are shown and have no losses of their own");
    Limits nets{missing, missing};
    for (const Deck& deck : design.decks) {
        for (const Card& card :
             deck.means.empty() ? deck.listed() : std::vector<Card>{{design.reward_min}, {design.reward_max}})
            widen(nets, card.net);
    }
    if (const double middle = (design.reward_min + design.reward_max) / 2;
        design.show.faces != Show().faces && (nets.least >= middle || nets.most <= middle))
        visitor.object("show", fmt::format("has smileys, but no cards on both sides of {}, the middle of the range. "
                                           "Set reward_min and reward_max to the cards.",
                                           middle));
    if ((visitor.changes("bonus") || visitor.changes("words")) && design.bonus == 0 && design.words.promises_bonus())
        visitor.object(
            "bonus",
            "is 0, but the words promise one. Take out the sentence with {bonus}, or put {bonus_note} in its place.");
}

void name_idle_settings(SettingVisitor& visitor, const Design& design) {
    const auto any_deck = [&](auto test) { return std::ranges::any_of(design.decks, test); };
    const bool any_drawn = any_deck([](const Deck& deck) { return deck.kind() != Deck::Kind::listed; });
    const bool any_order = design.offers.size() > 1 || design.on_offer > 0 || design.sides == "shuffled" ||
                           design.transfer > 0 || !design.game_kinds.empty();
    const bool any_jitter = design.timing.wait_seconds.size() > 1 || design.timing.gap_seconds.size() > 1 ||
                            !design.reversal.correct.empty();
    if (!any_drawn && !any_order && !any_jitter) visitor.idle({"dealt"}, "while nothing is drawn at random");
    if (!design.has(Deck::Kind::segments)) visitor.idle({"spread"}, "on listed cards, chances or a deck with an sd");
    if (!any_deck(&Deck::can_drift))
        visitor.idle({"drift"}, "unless a deck has an sd, or two cards drawn by chances without exact_in");
    if (!any_deck([](const Deck& deck) { return deck.size(0) > 0; }))
        visitor.idle({"restart"}, "on decks that never run out");
    if (design.bonus == 0 && !design.show.meter) visitor.idle({"criterion"}, "without a bonus or a meter");
    if (!design.offers.empty() && std::ranges::none_of(design.offers, &std::string::empty, &Offer::feedback))
        visitor.idle({"feedback"}, "while every offer has its own");
    if (design.schedule == "offer" && !design.offers_subsets())
        visitor.object("schedule", "is \"offer\", which has no effect with every deck on offer");
}

}  // namespace

void Design::describe(SettingVisitor& visitor) {
    describe_cards(visitor, *this);
    describe_play(visitor, *this);
    if (reward_min >= reward_max) visitor.object("reward_min", "must be below reward_max");
    if (by_draw() && trials > most_trials_by_draw)
        visitor.object("trials", fmt::format("can be at most {} in a schedule by draw", most_trials_by_draw));
    visitor.list({"deck", "A deck: of segments, of normal cards, or of listed ones.", "", 2, most_played_decks}, decks,
                 [&](SettingVisitor& inner, std::size_t index) {
                     if (decks[index].name.empty()) decks[index].name = static_cast<char>('A' + index);
                     decks[index].describe(inner);
                     check_name(inner, decks, index);
                     if (inner.sound()) check_deck(inner, *this, decks[index]);
                 });
    visitor.list(
        {"offer", "Decks that are offered together. Trials go through the offers in rounds, each in random order.", "",
         0, 100},
        offers, [&](SettingVisitor& inner, std::size_t index) {
            offers[index].describe(inner);
            check_deck_names(inner, *this, "decks", offers[index].decks);
            check_name(inner, offers, index);
        });
    visitor.list({"game", "A kind of game. Games go through the kinds in rounds, each in random order.", "", 0, 1000},
                 game_kinds, [&](SettingVisitor& inner, std::size_t index) {
                     game_kinds[index].describe(inner);
                     if (game_kinds[index].name.empty())
                         game_kinds[index].name = "of-" + plain(game_kinds[index].trials.value_or(trials));
                     if (!is_plain_name(game_kinds[index].name))
                         inner.object("name", "must be 1 to 40 letters, digits, - or _");
                     if (inner.sound()) check_game_kind(inner, *this, game_kinds[index]);
                 });
    visitor.part(
        {"drift",
         "A random walk of each mean. In a deck of two cards it moves their chances, and is reflected at 0 and 1."},
        drift);
    visitor.part({"reversal", "Each deck takes over the cards of the next in the list, or in its offer."}, reversal);
    visitor.part({"timing", "Deadline, waits and breaks. Each time is a whole number of frames."}, timing);
    visitor.part({"show", "What is on the screen."}, show);
    visitor.part({"fit", "How the learning models are fitted."}, fit);
    visitor.part(aside({"words", "What participants read. A page's first line is its title."}), words);
    for (const auto check : {check_offers, check_course, check_looks}) {
        if (visitor.sound()) check(visitor, *this);
    }
    name_idle_settings(visitor, *this);
}

}  // namespace stakes::bandit
