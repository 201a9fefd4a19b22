#include <rapidcheck.h>

#include "app/lab/answers.hpp"
#include "engine/session/loop.hpp"
#include "engine/session/replay.hpp"
#include "engine/study/writing.hpp"
#include "tests/support/bandits.hpp"
#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

const char* const head = R"([[questionnaire]]
name = "mood"
when = "after"
scale = ["Never", "Seldom", "Often", "Always"]
first_score = 0
)";

const char* const items = R"(item = [
    {name = "calm", ask = "I am calm, mostly", reversed = true, subscale = "worry"},
    {name = "tense", ask = "I am tense", subscale = "worry"},
    {name = "check", ask = "Choose Often", expected = 3},
    {name = "sad", ask = "I am sad"},
    {name = "effort", ask = "Effort?", kind = "slider", min = -1, max = 1, step = 0.1, filler = true},
    {name = "why", ask = "Why?", kind = "text"}]
)";

// Each step of a questionnaire gets the next of `script`: a key's name, several with spaces between, or text in quotes.
void answer_with(FakeDisplay& display, const Names& script) {
    display.act = [&display, script, next = std::size_t{0}](const Attempt& attempt, int frame, const Scene&) mutable {
        if (attempt.phase != form::questionnaire) return false;
        if (frame != 16) return true;
        display.situation.closed = next == script.size();
        for (const std::string& word : display.situation.closed ? Names() : split(script[next++], ' ')) {
            if (word == "\"") display.type(U"=für 日本x");
            display.press(word == "\""      ? key_named("F")
                          : word == "Erase" ? Key::backspace
                                            : key_named(word),
                          display.now());
        }
        return true;
    };
}

TEST_CASE("a questionnaire is gone back through, resumed, scored, exported, and read by a model") {
    const Scratch scratch;
    const std::string study =
        scratch.study("s", "exclude.most_attention_errors = 0\n" + bandit_toml("") + head + items);
    const auto record = [&](const char* id, const Names& script, bool resume = false) {
        FakeDisplay display;
        answer_with(display, script);
        record_session(study, id, display, "booth", resume);
    };
    record("p1", {"Up 4", "3", "Up", "Erase", "2", "4"});
    CHECK(query(study, "SELECT status FROM sessions").row(0) == Row{"stopped"});
    record("p1", {"3", "2", "Enter 7 Right Enter", "Enter \" Erase Enter", "Up", "Enter", "Space"}, true);
    record("p2", {"1", "1", "2", "Down", "Down", "Down", "Space"});
    for (const char* session : {"1", "2"})
        CHECK(run_stakes({"replay", study, "--session", session, "--verify"}).status == 0);
    CHECK(query(study, "SELECT count(*) FROM key_presses WHERE key = 'F'").row(0) == Row{0});

    run_stakes({"export", study, "--format", "csv", "--out", scratch / "out"});
    // p1: 3 − 1, 3 and 1. p2: 3 − 0, 0 and a skip.
    CHECK(replace_all(contents(scratch / "out/scores.csv"), "\r", "") ==
          "participant,session,score_mood,score_mood_worry\np1,1,6,5\np2,2,,3\n");
    const Table answers = parse_csv(contents(scratch / "out/questionnaire_answers.csv"));
    REQUIRE(answers.rows() == 12);
    CHECK(answers.row(0) == Row{1.0, "p1", "mood", "calm", "Seldom", {}, 1.0, 2.0});
    CHECK(answers["value"].text(4) == "0.5");
    CHECK((answers["correct"].text(2) == "1" && answers["correct"].text(8) == "0"));
    for (const auto& file : std::filesystem::directory_iterator(scratch / "out"))
        CHECK_FALSE(has(contents(file), "für"));
    run_stakes({"export", study, "--format", "csv", "--private", "--out", scratch / "own"});
    CHECK_HAS(contents(scratch / "own/questionnaire_answers.csv"), "'=für 日本,");
    run_stakes({"export", study, "--format", "bids", "--out", scratch / "bids"});
    CHECK_HAS(contents(scratch / "bids/phenotype/scores.tsv"), "sub-p2\tn/a\t3");

    const std::string model = scratch.write("worried.toml",
                                            "[parameters]\n[formulas]\nstart = \"\"\nlearn = \"\"\nchoose = "
                                            "\"softmax(data.score_mood_worry * (deck == 1))\"\n");
    const Table fits = parse_csv(run_stakes({"fit", study, "--format", "csv", "--model", model}).out);
    CHECK((fits["score_mood_worry"].number(0) == 5 && fits["score_mood_worry"].number(1) == 3));
    const double from_a =
        query(study, "SELECT sum(choice = 'A') FROM bandit_trials WHERE session = 1").columns[0].number(0);
    CHECK_NEAR(fits["log_likelihood"].number(0), 5 * from_a - 20 * std::log(1 + std::exp(5)), 1e-9);
    CHECK(parse_csv(run_stakes({"fit", scratch / "out/bandit_trials.csv", "--format", "csv", "--model", model})
                        .out)["log_likelihood"]
              .text(0) == fits["log_likelihood"].text(0));
    run_stakes({"report", study, "--out", scratch / "r.html"});
    for (const char* part : {"1 failed attention check", "The declared rules exclude 1 of 2", "score_mood_worry"})
        CHECK_HAS(contents(scratch / "r.html"), part);
}

TEST_CASE("however often someone goes back, the score is that of their last answers") {
    const Study study =
        study_from(bandit_toml("trials = 1") + head +
                   "score = \"mean\"\nmost_skipped = 1\nitem = [{}, {reversed = true}, {}, {reversed = true}]");
    CHECK(rc::check([&](std::uint64_t seed) {
        Random random(seed, "answers");
        Names script;
        Sample last(4);
        for (int at = 0; at < 4;) {
            const int key = random.between(at == 0 ? 0 : -2, 4);
            script.push_back(key < 0 ? "Up" : key == 0 ? "Down" : std::to_string(key));
            if (key >= 0) last[at] = key == 0 ? missing : at % 2 == 1 ? 4 - key : key - 1;
            at += key < 0 ? -1 : 1;
        }
        script.emplace_back("Space");
        FakeDisplay display;
        answer_with(display, script);
        MemoryRecorder recorder;
        RC_ASSERT(play(setup_of(study), display, recorder).complete);
        const double score = scores_of(answered_in(study, recorder.records()), {"score_mood"})[0];
        RC_ASSERT((summarise(last).count < 3 ? std::isnan(score) : std::abs(score - mean(last)) < 1e-12));
    }));
}

TEST_CASE(
    "items from a table, as people save it, are those written in the design, and its mistakes are named by line") {
    const Scratch scratch;
    const std::string study = scratch.study("s", bandit_toml("") + head + "items_file = \"mood.csv\"");
    const auto read = [&](const std::string& table) {
        scratch.write("s/mood.csv", table);
        return to_toml(lab().load_whole(study), Comments::without);
    };
    const std::string written = to_toml(study_from(bandit_toml("") + head + items), Comments::without);
    CHECK(read("name,ask,reversed,subscale,expected,kind,min,max,step,filler\ncalm,\"I am calm, "
               "mostly\",1,worry,,,,,,\ntense,I am tense,0,worry,,,,,,\ncheck,Choose Often,,,3,,,,,\n"
               "sad,I am sad,,,,scale,,,,\neffort,Effort?,,,,slider,-1,1,0.1,true\nwhy,Why?,,,,text,,,,\n") == written);
    CHECK(read("\xEF\xBB\xBFMood "
               "scale;;;;;;;;;;\r\n\r\nID;Text;Reverse;Subscale;Expected;Type;Min;Max;Step;Filler;Notes\r\ncalm;I am "
               "calm, mostly;Yes;worry;;;;;;;ours\r\ntense;I am tense;no;worry;;;;;;;\r\n;;;;;;;;;;\r\n"
               "check;Choose Often;;;3;;;;;;\r\nsad;I am "
               "sad;;;;;;;;;\r\neffort;Effort?;;;;Slider;-1;1;0,1;x;\r\nwhy;Why?;;;;TEXT;;;;;\r\n") == written);
    CHECK_HAS(read("ask,subscale,expected,options\nUpset,NA,NA,NA\n"), "subscale = \"NA\"");
    CHECK_REFUSED(read("ask\nm\xFC"
                       "de\n"),
                  "Save it as CSV UTF-8.");
    CHECK_REFUSED(read("ask,reversd\na,1\n"),
                  "mood.csv:1: the column reversd is no setting of an item. Did you mean reversed?");
    CHECK_REFUSED(read("ask,reversed\na,1\nb,perhaps\n"), "mood.csv:3: reversed must be true or false");
    CHECK_REFUSED(read("ask,expected\na,5\n"), "mood.csv:2: expected is 5, which is none of this item's answers");
    CHECK_REFUSED(read("name,ask\na,One\nA,Two\n"), "mood.csv:3: name A is taken");
    CHECK_REFUSED(read("ask,kind,reversed\na,text,1\n"), "reversed has no effect");
}

}  // namespace
}  // namespace stakes
