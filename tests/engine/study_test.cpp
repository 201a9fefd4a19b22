#include <rapidcheck.h>

#include "app/lab/checking.hpp"
#include "app/lab/draft.hpp"
#include "app/lab/presets.hpp"
#include "engine/study/assignment.hpp"
#include "engine/study/machine.hpp"
#include "engine/study/patching.hpp"
#include "engine/study/writing.hpp"
#include "tests/support/check.hpp"

namespace stakes {
namespace {

TEST_CASE("every preset reads back the same from its commented and its stored form") {
    for (const Preset& preset : presets()) {
        const Study study = preset_study(lab(), preset.name);
        for (const Comments comments : {Comments::with, Comments::without})
            CHECK(setting_tree(study_from(to_toml(study, comments))).same_values(setting_tree(study)));
    }
}

TEST_CASE("a misspelt or impossible setting is refused with its line and the fix") {
    const std::string bandit = "[[task]]\ntype = \"bandit\"\n";
    const std::string market = "[[task]]\ntype = \"sell_wait\"\n";
    for (const auto& each : std::vector<std::pair<std::string, std::string>>{
             {bandit + "trails = 10", "study.toml:3: trails is no setting here. Did you mean trials?"},
             {bandit + "trials = 0", "study.toml:3: trials is 0, but must be from 1 to 10000"},
             {bandit + "trials = \"ten\"", "study.toml:3: trials must be a number"},
             {bandit + "trials = 2.5", "must be a whole number"},
             {bandit + "trials = 30", "gives deck A 20 cards, but it needs 30"},
             {bandit + "keys = [\"F\", \"Spcae\"]", "Did you mean Space?"},
             {bandit + "words.prompt = \"{totl}\"", "unknown placeholder {totl}"},
             {bandit + "deck = [{means = [11], lengths = [20]}, {means = [3], lengths = [20]}]",
              "outside the range 1 to 10"},
             {bandit + "[[condition]]\nname = \"a\"\nbandit.shfit = 1",
              "study.toml:5: shfit is no setting here. Did you mean shift?"},
             {bandit + bandit, "bandit is taken"},
             {market + "frames = 100", "latest_switch is 180, after the last frame. Make it 100 or less."},
             {market + "block_trials = 50", "study.toml:3: block_trials"},
             {market + "[task.dots]\nnoise = \"random-wlak\"",
              "study.toml:4: noise cannot be \"random-wlak\". Did you mean random-walk?"},
             {"[[task]]\ntype = \"bandti\"\ntrials = 3", "Did you mean bandit?"},
             {"title = \"x\"", "task appears 0 times"},
             {"title = “x”", "study.toml:1:"},
             {join(Names(5000, "a"), ".") + " = 1", "at most 200 full stops"}}) {
        CHECK_REFUSED(study_from(each.first), each.second);
    }
}

TEST_CASE("conditions come in balanced random blocks, and a freed place is taken next") {
    const Study study = preset_study(lab(), "ratio-difference-1");
    Balance balance;
    std::set<std::string> orders;
    for (int block = 1; block <= 20; ++block) {
        std::string order;
        for (int at = 0; at < 3; ++at) {
            const Assignment next = balance.next(study, "booth");
            CHECK(next.place == block - 1);
            balance.take(next);
            order += next.condition;
        }
        orders.insert(order);
    }
    CHECK(orders.size() >= 5);
    Balance gap;
    for (const Assignment& taken :
         {Assignment{"control", 1}, {"distance", 0}, {"distance", 1}, {"ratio", 0}, {"ratio", 1}})
        gap.take(taken);
    CHECK(gap.next(study, "booth").condition == "control");
    CHECK(gap.next(study, "booth").place == 0);
    gap.take({"ratio", 1});  // resumed after the place was given away
    CHECK(gap.count("ratio") == 3);
    CHECK(gap.next_in("ratio").place == 2);
}

TEST_CASE("a patch changes one value and keeps every other byte") {
    const std::string text =
        "# mine\ntitle = \"é\"  # why\n[[task]]\ntype = \"bandit\"\nfit = { start = \"midpoint\" }\n# end\n";
    CHECK(with_setting(text, {"title"}, "\"new\"") == replace_all(text, "é", "new"));
    CHECK(with_setting(text, {"task", "0", "fit", "start"}, "\"value\"") == replace_all(text, "midpoint", "value"));
    CHECK(with_setting(text, {"task", "0", "words", "yes"}, "\"Ja\"") ==
          replace_all(text, "[[task]]\n", "[[task]]\nwords.yes = \"Ja\"\n"));
    CHECK(with_setting(text, {"task", "0", "fit", "beta_max"}, "0") ==
          replace_all(text, "{ start", "{beta_max = 0,  start"));
    CHECK(rc::check([&] {
        const std::string title =
            *rc::gen::container<std::string>(rc::gen::elementOf(std::string("a \"'\\\n\t#[]=\x01")));
        RC_ASSERT(study_from(with_setting(text, {"title"}, toml_literal(title))).title == title);
    }));
}

TEST_CASE("a draft edits lists and conditions, keeps comments, and never overwrites an outside edit") {
    const Scratch scratch;
    make_study(lab(), scratch / "s", "demo");
    const std::string original = contents(scratch / "s/study.toml");
    Draft draft(lab(), scratch / "s");
    draft.add({"task", "0", "deck"}, "means = [5]\nlengths = [20]\n");
    draft.add({"condition"}, "name = \"other\"\n");
    draft.set({"condition", "1", "bandit", "deck", "2", "means"}, "[6]");
    draft.set({"condition", "1", "sell_wait", "dots", "speed"}, "7");
    REQUIRE(draft.valid());
    CHECK_HAS(join(draft.study()->conditions[1].tasks[0]->any_outline().description), "deck C: means (length) 6 (20)");
    CHECK_HAS(join(draft.study()->conditions[0].tasks[0]->any_outline().description), "deck C: means (length) 5 (20)");
    draft.remove({"task", "1"});
    draft.set({"task", "0", "trials"}, "0");
    CHECK(draft.problems().at(0).path == SettingPath{"task", "0", "trials"});
    draft.set({"task", "0", "trials"}, "12");
    draft.save();
    CHECK(lab().load(scratch / "s").tasks.size() == 1);
    CHECK_HAS(contents(scratch / "s/study.toml"), original.substr(0, 600));

    draft.set({"title"}, "\"mine\"");
    scratch.write("s/study.toml", original + "# theirs\n");
    CHECK_REFUSED(draft.save(), "changed by another program");
    CHECK_HAS(contents(draft.revert()), "\"mine\"");
    CHECK(contents(scratch / "s/study.toml") == original + "# theirs\n");
}

TEST_CASE("wording in any script is accepted, and a character that no font has is caught") {
    CHECK_NOTHROW(check_glyphs(study_from("[[task]]\ntype = \"bandit\"\nwords.prompt = \"اختر 12 कार्ड\"")));
    CHECK_REFUSED(check_glyphs(study_from("[[task]]\ntype = \"bandit\"\nwords.prompt = \"a\\U0010FFF0\"")),
                  "task.words.prompt");
}

TEST_CASE("losses never come out of base pay, and numbers keep their order in right-to-left text") {
    CHECK(Pay{.base = 4}.total(-6.5) == 4);
    CHECK(Pay{.base = 4, .floor = 5}.total(0.5) == 5);
    CHECK(fill("من {min}", {{"min", "-10"}}) == "من \u2068-10\u2069");
}

TEST_CASE("a degree at 57.29 cm is a centimetre") {
    CHECK_NEAR((Machine{.screen_width_cm = 50, .distance_cm = 57.294}.pixels_per_degree(2000)), 40, 0.001);
}

}  // namespace
}  // namespace stakes
