#include <algorithm>

#include "tests/support/lab_trials.hpp"

namespace stakes {
namespace {

using Cards = LabDesign::Cards;
using Trial = const LabTrial&;

std::string animal(int number) {
    return std::array{"yak", "emu", "gnu", "cat", "hen", "pig", "ram", "eel"}.at(number % 8) +
           (number < 8 ? "" : std::to_string(number / 8));
}

LabColumn ids(const std::string& name = "participant") {
    return {name, [](Trial t) { return 101 + t.person; }};
}
LabColumn numbers(const std::string& name = "trial") {
    return {name, [](Trial t) { return t.trial + 1; }};
}
LabColumn numbers_in_game(const std::string& name = "trial") {
    return {name, [](Trial t) { return t.in_game + 1; }};
}
LabColumn games(const std::string& name) {
    return {name, [](Trial t) { return t.game + 1; }};
}
LabColumn rewards(const std::string& name = "reward") {
    return {name, [](Trial t) { return t.reward(); }};
}
LabColumn animals(const std::string& name = "choice") {
    return {name, [](Trial t) { return animal(t.deck()); }};
}
LabColumn shown(const std::string& name, int place) {
    return {name, [=](Trial t) { return animal(t.offered[place]); }};
}
LabColumn keys(const std::string& name, const Names& by_place) {
    return {name, [=](Trial t) { return by_place[t.place]; }};
}
LabColumn choices(const Value& missed = {}) {
    return {"choice", [=](Trial t) { return t.missed ? missed : t.deck() + 1; }};
}

// After the four usual columns.
LabColumns with(const LabColumns& more) {
    LabColumns all{ids(), numbers(), choices(), rewards()};
    all.insert(all.end(), more.begin(), more.end());
    return all;
}

Flag role(const std::string& text) { return {"--column", {text}}; }
Flag positions(const std::string& text) { return {"--positions", {text}}; }

std::vector<LabLayout> troubled_rewards() {
    const LabDesign iowa{.trials = 100, .decks = 4, .cards = Cards::iowa};
    const LabColumn gains{"points", [](Trial t) { return t.gain; }};
    return {
        {"losses beside a reward",
         iowa,
         {ids(), choices(), gains, {"losses", [](Trial t) { return t.loss; }}},
         {role("gain=points")}},
        {"losses under a telling name",
         iowa,
         {ids(), choices(), gains, {"Penalty", [](Trial t) { return -t.loss; }}},
         {role("gain=points"), role("loss=Penalty")}},
        {"losses under any name",
         iowa,
         {ids(), choices(), gains, {"strafe", [](Trial t) { return t.loss; }}},
         {role("gain=points"), role("loss=strafe")}},
        {"gains beside the net", iowa, {ids(), choices(), gains, rewards("netto")}, {role("reward=netto")}},
        {"accuracy beside the reward",
         {.trials = 100, .cards = Cards::points},
         {ids(), choices(), {"outcome", [](Trial t) { return t.deck() == 0; }}, rewards("coins")},
         {role("reward=coins")}},
        {"a total beside the card",
         iowa,
         {ids(), choices(), {"points", [](Trial t) { return t.total; }}, rewards("delta")},
         {role("reward=delta")}},
        {"losses, and a code for misses",
         {.trials = 100, .decks = 4, .misses = 0.05, .cards = Cards::iowa},
         {ids(),
          choices(),
          {"reward", [](Trial t) { return t.missed ? -1 : t.gain; }},
          {"loss", [](Trial t) { return t.loss; }}},
         {role("gain=reward")}},
        {"rewards as words",
         {},
         {ids(), choices(), {"feedback", [](Trial t) { return t.gain > 0 ? "Correct" : "wrong"; }}},
         {{"--recode", {"feedback:correct=1,wrong=0"}}}},
        {"rewards as unknown words",
         {},
         {ids(), choices(), {"outcome", [](Trial t) { return t.gain > 0 ? "oro" : "piedra"; }}},
         {{"--recode", {"outcome:oro=1,piedra=0"}}}},
        {"a blank for no reward",
         {},
         {ids(), choices(), {"reward", [](Trial t) { return t.gain > 0 ? Value(1) : Value(); }}},
         {{"--recode", {"reward:=0"}}}},
    };
}

std::vector<LabLayout> troubled_choices() {
    const LabDesign two_of_four{.trials = 90, .decks = 4, .offered = 2};
    const LabDesign horizon{.games = 8, .trials = 10, .forced = 4, .cards = Cards::points};
    const LabDesign pairs{.trials = 120, .pairs = 3};
    const LabColumn set{"shown", [](Trial t) {
                            return animal(std::ranges::min(t.offered)) + '-' + animal(std::ranges::max(t.offered));
                        }};
    const auto picture = [](const std::string& name, int place) {
        return LabColumn{name, [=](Trial t) { return "img/" + animal(t.offered[place]) + ".png"; }};
    };
    const auto has = [](const std::string& name, int deck) {
        return LabColumn{name, [=](Trial t) { return std::ranges::count(t.offered, deck); }};
    };
    const auto number = [](const std::string& name, int place) {
        return LabColumn{name, [=](Trial t) { return t.offered[place] + 1; }};
    };
    return {
        {"keys while sides change",
         {},
         {ids(), shown("stimR", 1), shown("stimL", 0), keys("key_press", {"37", "39"}), rewards()},
         {role("options=stimL,stimR"), positions("37,39")}},
        {"keys, and columns of any name",
         {},
         {ids(), shown("links", 0), shown("rechts", 1), keys("choice", {"1", "2"}), rewards()},
         {role("options=links,rechts"), positions("1,2")}},
        {"sides and decks both 1 and 2",
         {},
         {ids(), number("option_1", 0), number("option_2", 1), keys("choice", {"1", "2"}), rewards()},
         {positions("1,2")}},
        {"keys beside the chosen deck",
         {.reversal_every = 20},
         {ids(), keys("response", {"z", "m"}), animals("picked"), rewards()},
         {role("choice=picked")}},
        {"keys beside one side's deck",
         {},
         {ids(), keys("response", {"left", "right"}), shown("on_left", 0), rewards()},
         {role("options=on_left"), positions("left,right")}},
        {"three keys",
         {.trials = 90, .decks = 3},
         {ids(), shown("pos1", 0), shown("pos2", 1), shown("pos3", 2), keys("resp", {"a", "s", "d"}), rewards()},
         {role("options=pos1,pos2,pos3"), positions("a,s,d")}},
        {"two of four",
         two_of_four,
         {ids(), picture("first", 0), picture("second", 1), animals(), rewards()},
         {role("options=first,second")}},
        {"two of four, by key",
         two_of_four,
         {ids(), number("left", 0), number("right", 1), keys("choice", {"0", "1"}), rewards()},
         {role("options=left,right"), positions("0,1")}},
        {"two of four, chosen and not",
         two_of_four,
         {ids(), animals(), {"other", [](Trial t) { return animal(t.offered[1 - t.place]); }}, rewards()},
         {role("options=choice,other")}},
        {"two of four, as a set", two_of_four, {ids(), set, animals(), rewards()}, {role("options=shown")}},
        {"two of four, by key and layout",
         two_of_four,
         {ids(),
          {"type", [](Trial t) { return 11 + 10 * t.offered[0] + t.offered[1]; }},
          keys("choice", {"1", "0"}),
          rewards()},
         {role("options=type"), positions("1,0")}},
        {"two of four, marked",
         two_of_four,
         with({has("has1", 0), has("has2", 1), has("has3", 2), has("has4", 3)}),
         {{"--recode", {"has1:0="}},
          {"--recode", {"has2:0=,1=2"}},
          {"--recode", {"has3:0=,1=3"}},
          {"--recode", {"has4:0=,1=4"}},
          role("options=has1,has2,has3,has4")}},
        {"forced, as a count",
         horizon,
         with({games("game"), {"nForced", [](Trial) { return 4; }}}),
         {{"--forced-draws", {"4"}}}},
        {"forced, as 2 and 1",
         horizon,
         with({games("game"), {"forced", [](Trial t) { return t.forced ? 2 : 1; }}}),
         {{"--recode", {"forced:2=1,1=0"}}}},
        {"pairs coded alike", pairs, with({{"cue", [](Trial t) { return animal(t.pair); }}}), {role("context=cue")}},
        {"pairs under any name",
         pairs,
         with({{"type", [](Trial t) { return 12 + 22 * t.pair; }}}),
         {role("context=type")}},
        {"pairs called condition",
         pairs,
         with({{"condition", [](Trial t) { return t.pair; }}}),
         {role("context=condition")}},
        {"pairs of their own decks",
         pairs,
         {ids(),
          {"duo", [](Trial t) { return t.pair; }},
          {"choice", [](Trial t) { return animal(2 * t.pair + t.deck()); }},
          rewards()},
         {role("context=duo")}},
        {"forced, in words",
         horizon,
         with({games("game"), {"Sheet: kind", [](Trial t) { return t.forced ? "Instructed" : "choice"; }}}),
         {{"--recode", {"Sheet: kind:instructed=1,choice=0"}}, role("forced=Sheet: kind")}},
        {"forced, as not free",
         horizon,
         with({games("game"), {"is_free", [](Trial t) { return t.forced ? "FALSE" : "TRUE"; }}}),
         {{"--recode", {"is_free:true=0,false=1"}}, role("forced=is_free")}},
        {"forced, as the deck to take",
         horizon,
         with({games("game"), {"target", [](Trial t) { return t.forced ? Value(t.deck() + 1) : Value(); }}}),
         {{"--recode", {"target:2=1"}}, role("forced=target")}},
        {"forced, under any name",
         horizon,
         with({games("game"), {"stage", [](Trial t) { return t.forced ? 1 : 2; }}}),
         {{"--recode", {"stage:2=0"}}, role("forced=stage")}},
        {"many misses as 0", {.misses = 0.25}, {ids(), choices(0), rewards()}, {{"--missing", {"0"}}}},
        {"misses as the next number",
         {.misses = 0.2},
         {ids(), choices(3), rewards(), {"RT", [](Trial t) { return t.missed ? 3.0 : 0.3 + t.noise / 500.0; }}},
         {{"--missing", {"3"}}}},
        {"late answers as 0",
         {.misses = 0.1},
         {ids(), choices(0), rewards(), {"rt", [](Trial t) { return 300 + t.noise; }}},
         {{"--missing", {"0"}}}},
        {"misses in a column",
         {.misses = 0.1},
         {ids(), choices(1), rewards(), {"timeout", [](Trial t) { return t.missed; }}},
         {{"--where", {"timeout=0"}}}},
        {"excluded rows",
         {.misses = 0.1},
         {ids(),
          choices(7),
          {"reward", [](Trial t) { return t.missed ? "?" : plain(t.gain); }},
          {"excluded", [](Trial t) { return t.missed ? "yes" : ""; }}}},
    };
}

std::vector<LabLayout> troubled_people_and_games() {
    const LabDesign blocks{.games = 4, .trials = 25};
    const LabColumn by_block{"choice", [](Trial t) { return animal(2 * t.game + t.deck()); }};
    const LabColumn by_person{"choice", [](Trial t) { return animal((2 * t.game + t.deck() + t.person) % 8); }};
    const LabColumn never_again{"choice", [](Trial t) { return animal(8 * t.person + 2 * t.game + t.deck()); }};
    const LabColumn recurring{"subject", [](Trial t) { return t.person % 3; }};
    const auto halves = [](const std::string& name) {
        return LabColumn{name, [](Trial t) { return animal(t.person / 3); }};
    };
    const LabColumn list{"id", [](Trial t) { return t.person % 2; }};
    return {
        {"new decks in each block", blocks, {ids(), numbers(), games("blk"), by_block, rewards()}, {role("game=blk")}},
        {"decks dealt anew to each person",
         blocks,
         {ids(), games("round"), by_person, rewards()},
         {role("game=round")}},
        {"decks that never recur", blocks, {ids(), games("block"), never_again, rewards()}, {role("game=block")}},
        {"new games, and trials count on", {.games = 6, .trials = 20}, with({games("block")}), {role("game=block")}},
        {"new games, and trials start again",
         blocks,
         {ids(), games("b"), numbers_in_game(), choices(), rewards()},
         {role("game=b")}},
        {"trials start again, and nothing else",
         blocks,
         {ids(), numbers_in_game(), choices(), rewards()},
         {role("game=stretch")}},
        {"trials counted under any name",
         blocks,
         {ids(), games("teil"), numbers_in_game("durchgang"), choices(), rewards()},
         {role("game=teil")}},
        {"a game written once", blocks,
         with({{"game", [](Trial t) { return t.in_game == 0 ? Value(t.game) : Value(); }}})},
        {"a game's cell left empty", blocks,
         with({{"game", [](Trial t) { return t.trial == 30 ? Value() : Value(t.game); }}})},
        {"an ID written once",
         {},
         {{"subject", [](Trial t) { return t.trial == 0 ? Value(t.person) : Value(); }}, choices(), rewards()}},
        {"a mistyped ID",
         {},
         {{"subject", [](Trial t) { return t.person == 2 && t.trial == 0 ? 2222 : t.person; }},
          numbers(),
          choices(),
          rewards()},
         {{"--recode", {"subject:2222=2"}}}},
        {"people under a telling name", {}, {ids("Subnum"), choices(), rewards()}, {role("participant=Subnum")}},
        {"people under any name", {}, {ids("kod"), choices(), rewards()}, {role("participant=kod")}},
        {"people under any name, numbered",
         blocks,
         {ids("kod"), games("game"), numbers_in_game(), choices(), rewards()},
         {role("participant=kod")}},
        {"id is the trial list", {}, {list, ids("token"), choices(), rewards()}, {role("participant=token")}},
        {"id is the trial list, numbered",
         {},
         {list, ids("token"), numbers(), choices(), rewards()},
         {role("participant=token")}},
        {"id is the trial", {}, {numbers("id"), ids("token"), choices(), rewards()}, {role("participant=token")}},
        {"id is the stimulus",
         {},
         {{"id", [](Trial t) { return t.noise % 4; }}, ids("token"), numbers(), choices(), rewards()},
         {role("participant=token")}},
        {"IDs recur across sites",
         {},
         {recurring, halves("site"), numbers(), choices(), rewards()},
         {role("participant=site,subject")}},
        {"IDs recur across anything",
         {},
         {recurring, halves("ort"), choices(), rewards()},
         {role("participant=ort,subject")}},
        {"IDs recur, and nothing else", {}, {recurring, choices(), rewards()}, {role("participant=stretch,subject")}},
        {"a trial number as a fraction",
         {},
         {ids(),
          {"trial", [](Trial t) { return t.person == 2 && t.trial == 11 ? 0.5 : t.trial + 1; }},
          choices(),
          rewards()},
         {role("trial=")}},
        {"a trial number as a date",
         {},
         {ids(),
          {"trial", [](Trial t) { return t.person == 2 && t.trial == 0 ? 45292 : t.trial + 1; }},
          choices(),
          rewards()},
         {role("trial=")}},
    };
}

}  // namespace

std::vector<LabLayout> troubled_layouts() {
    std::vector<LabLayout> all = troubled_rewards();
    std::ranges::move(troubled_choices(), std::back_inserter(all));
    std::ranges::move(troubled_people_and_games(), std::back_inserter(all));
    return all;
}

std::vector<LabLayout> harmless_layouts() {
    const LabColumns extras{
        {"block", [](Trial t) { return t.trial / 20; }},
        {"trial_in_block", [](Trial t) { return t.trial % 20; }},
        {"best_deck", [](Trial t) { return t.best + 1; }},
        {"correct", [](Trial t) { return t.deck() == t.best; }},
        {"p_1", [](Trial t) { return t.best == 0 ? 0.75 : 0.25; }},
        {"p_2", [](Trial t) { return t.best == 1 ? 0.75 : 0.25; }},
        {"stay", [](Trial t) { return t.deck() == t.previous; }},
        {"last_choice", [](Trial t) { return t.previous + 1; }},
        {"total", [](Trial t) { return t.total; }},
        {"message", [](Trial t) { return t.reward() > 0.5 ? "You won" : "Sorry"; }},
        {"card_1", [](Trial t) { return t.deck() == 0 ? t.reward() : t.noise % 2; }},
        {"iti", [](Trial t) { return 500 + 250 * (t.noise % 3); }},
        {"rt", [](Trial t) { return 300 + t.noise; }},
        {"jitter", [](Trial t) { return t.noise % 97; }},
        {"confidence", [](Trial t) { return 1 + t.noise % 4 + (t.deck() == t.best ? 1 : 0); }},
        {"side", [](Trial t) { return t.place; }},
        {"age", [](Trial t) { return 20 + t.person % 4; }},
        {"site", [](Trial t) { return t.person % 2; }},
        shown("left_image", 0),
        shown("right_image", 1),
    };
    LabColumns unnumbered = with(extras);
    std::erase_if(unnumbered, [](const LabColumn& column) { return column.name.starts_with("trial"); });
    return {{"two decks", {}, with(extras)},
            {"reversals", {.trials = 100, .reversal_every = 20}, with(extras)},
            {"three decks of points",
             {.trials = 100, .decks = 3, .reversal_every = 20, .cards = Cards::points},
             with(LabColumns(extras.begin(), extras.end() - 2))},
            {"the Iowa task",
             {.trials = 100, .decks = 4, .cards = Cards::iowa},
             with({extras[0], extras[8], extras[12], {"good", [](Trial t) { return t.deck() >= 2; }}})},
            {"games with misses",
             {.games = 3, .trials = 40, .misses = 0.05},
             with({games("game"), extras[0], extras[3], extras[11]})},
            {"nobody learns",
             {.trials = 100, .reversal_every = 20, .keenness = 0},
             with(LabColumns(extras.begin(), extras.end() - 2))},
            {"no trial numbers", {.trials = 80, .reversal_every = 20}, unnumbered}};
}

}  // namespace stakes
