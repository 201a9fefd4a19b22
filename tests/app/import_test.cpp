#include <glib.h>

#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

namespace stakes {
namespace {

// Two people, three decks, one miss each, and rewards with halves.
std::vector<Names> clean_rows() {
    std::vector<Names> rows{{"participant", "trial", "choice", "reward"}};
    Random random(1, "rows");
    for (const char* id : {"007", "Zoë"}) {
        for (int trial = 1; trial <= 30; ++trial) {
            const int deck = random.below(4) % 3;
            rows.push_back({id, std::to_string(trial), trial == 9 ? "" : std::to_string(deck),
                            trial == 9 ? "0" : plain(8 - 2 * deck + random.below(4) / 2.0)});
        }
    }
    return rows;
}

using Change = std::function<void(Names& row, bool header)>;

std::string as_text(const std::string& separator = ",", const Change& change = nullptr,
                    const std::string& newline = "\n") {
    std::string text;
    for (Names row : clean_rows()) {
        if (change) change(row, text.empty());
        text += join(row, separator) + newline;
    }
    return text;
}

Change header(const Names& names) {
    return [names](Names& row, bool first) { row = first ? names : row; };
}

Change choices(const Names& labels, const std::string& miss) {
    return [=](Names& row, bool first) { row[2] = first ? row[2] : row[2].empty() ? miss : labels[std::stoi(row[2])]; };
}

Ended fit(const std::string& text, const Names& flags = {}) {
    const Scratch scratch;
    Names arguments{"fit", scratch.write("f.csv", text), "--format", "csv"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return run_stakes(arguments);
}

// Two people at one cost. The second had only the higher coherence.
std::string market(int frames, int latest_switch) {
    Random random(1, "market");
    std::string text = "participant,first_state,coherence,cost,switch_frame,sale_frame\n";
    for (int trial = 0; trial < 240; ++trial) {
        text += fmt::format("{},{},{},0.009,{},{}\n", trial < 160 ? "both" : "high", trial % 2 == 0 ? "good" : "bad",
                            trial < 80 ? 0.1 : 0.5, random.between(2, latest_switch),
                            std::min(frames, random.between(20, 150)));
    }
    return text;
}

std::string encoded(const std::string& text, const char* encoding) {
    gsize size = 0;
    const std::unique_ptr<char, decltype(&g_free)> bytes(
        g_convert(text.c_str(), -1, encoding, "UTF-8", nullptr, &size, nullptr), g_free);
    return {bytes.get(), size};
}

TEST_CASE("files as people save them give the clean file's fits") {
    const Ended clean = fit(as_text());
    CHECK_HAS(clean.out, "\n007,,bandit,softmax,29,");
    CHECK_HAS(clean.err,
              "2 participants in 1 condition; 29 trials each; 58 trials used, and 2 without a choice skipped.\nThe "
              "choices are 0, 1, 2; 3 on offer");
    Names lines = split(as_text(), '\n');
    std::reverse(lines.begin() + 1, lines.begin() + 31);
    int number = 0;
    for (const auto& [text, flags] : std::vector<std::pair<std::string, Names>>{
             {as_text(
                  ";", [](Names& row, bool) { row[3] = replace_all(row[3], ".", ","); }, "\r\n"),
              {}},
             {as_text("\t", header({"subjID", "Trial", "CHOICE", "outcome"})), {}},
             {as_text(", ", nullptr, "\r"), {}},
             {"\xEF\xBB\xBF"
              "Results of the choice task\n\nsep=,\n" +
                  as_text(",", nullptr, ",,\n\n,,,\n"),
              {}},
             {as_text(",", choices({"1.0", "2.0", "3.0"}, "NaN")), {}},
             {as_text(",", choices({"left", "Up", "right"}, "None")), {}},
             {as_text(",", choices({"A", "B", "C"}, "-1")), {"--missing=-1"}},
             {as_text(" ",
                      [&](Names& row, bool first) {
                          choices({"0", "1", "2"}, "NA")(row, first);
                          if (!first) row.insert(row.begin(), fmt::format("\"{}\"", ++number));
                      }),
              {}},
             {as_text(",",
                      [](Names& row, bool first) {
                          row[3] = first ? "gain" : plain(to_number(row[3]).value_or(0) + 3);
                          row.emplace_back(first ? "loss" : "-3");
                      }),
              {}},
             {as_text(",", header({"who", "n", "picked", "won"})),
              {"--column", "participant=who", "--column", "choice=picked", "--column", "reward=won"}},
             {encoded(as_text(), "WINDOWS-1252"), {"--encoding", "WINDOWS-1252"}},
             {encoded(as_text("\t"), "UTF-16"), {"--encoding", "UTF-16"}},
             {as_text() + "Total,,,432\n", {}},
             {join(lines, "\n"), {}}}) {
        CAPTURE(text.substr(0, 120));
        CHECK(fit(text, flags).out == clean.out);
    }
}

TEST_CASE("what could be misread is refused, with its place and the flag to use") {
    const auto with_column = [](const std::string& name, const std::function<std::string(int)>& cell) {
        return as_text(",", [&](Names& row, bool first) {
            row.push_back(first ? name : cell(std::stoi(row[1])));
            if (!first && name == "part") row[1] = std::to_string((std::stoi(row[1]) - 1) % 20 + 1);
        });
    };
    const std::string restarting = with_column("part", [](int trial) { return trial <= 20 ? "one" : "two"; });
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {restarting, "f.csv:22: the trials of 007 go from 20 to 1.\nIf learning starts again with each part:"},
             {with_column("mode", [](int trial) { return trial < 4 ? "Practice" : "main"; }),
              "f.csv:2: column mode marks practice rows"},
             {with_column("mode", [](int trial) { return trial < 4 ? "PRACTICE" : "MAIN"; }),
              "--where 'mode!=PRACTICE'"},
             {with_column("Is_Practice", [](int trial) { return trial < 4 ? "TRUE" : "FALSE"; }),
              "--where 'Is_Practice!=TRUE'"},
             {with_column("game", [](int trial) { return trial == 12 ? "2" : "1"; }), "f.csv:13: the game is 2 here"},
             {with_column("optimal", [](int) { return "2"; }), "f.csv:2: optimal is 2"},
             {as_text(",", [](Names& row, bool first) { row[3] = first ? "points" : row[1]; }) + "dropout,1,0,1\n",
              "running total"},
             {market(120, 120), "forced sales in a market of 120 frames"},
             {market(180, 90), "the switches are all on frames"},
             {as_text(",", choices({"0", "1", "2"}, "-1")),
              "f.csv:10: the choice -1 is on 2 of 60 trials, and never earns anything"},
             {as_text() + "x,1,0,lots\n", "f.csv:62: the reward \"lots\" is not a number"},
             {"choice,reward\na,1\na,2\nb,\nb,\n", "f.csv:4: the choice b never has a reward"},
             {as_text() + ",31,0,4\n", "f.csv:62: this row has a choice but no participant"},
             {as_text() + "ZOË,31,0,4\n", "differ only in case"},
             {"choice;reward\na;1,250\nb;2,500\n", "--decimal comma"},
             {"choice,points,outcome\na,1,2\n", "--column reward=points"},
             {as_text(",", header({"participant", "trial", "picked", "reward"})),
              "--column choice=NAME. The columns not recognised are picked."},
             {encoded(as_text(), "WINDOWS-1252"), "f.csv:32: this is not UTF-8 text"},
             {"sale_frame,first_state,switch_frame,coherence,cost\n200,good,5,0.4,0.002\n",
              "f.csv:2: the sale_frame is 200"},
             {as_text() + "007,,1,4\n", "f.csv:62: this row has a choice but no trial number"},
             {as_text(",", [](Names& row, bool first) { row[3] = first ? "points" : row[1]; }), "running total"},
             {as_text(",", [](Names& row, bool first) { row[0] = first ? "id" : row[0] + row[1]; }),
              "differs on every row"},
             {as_text(",", choices({"1", "2", "3"}, "0")), "--missing 0"},
             {"sale_frame,first_state,switch_frame,coherence,cost\n,good,5,0.4,0.002\n",
              "Write a forced sale as frame 180"},
             {"", "is empty"}}) {
        const Ended ended = fit(text);
        CHECK(ended.status == 2);
        CHECK_HAS(ended.err, message);
    }
    CHECK_HAS(fit(restarting, {"--where", "part=two"}).out, "softmax,10,");
    CHECK_HAS(fit(restarting, {"--column", "game=part"}).out, "softmax,29,");
    CHECK_HAS(fit(as_text(), {"--reward-range", "5", "20"}).err, "outside the range 5 to 20");
    const Ended labelled = fit(with_column("condition", [](int trial) { return trial % 2 == 0 ? "cue" : "none"; }));
    CHECK(labelled.out == fit(as_text()).out);
    CHECK_HAS(labelled.err, "goes back and forth");
}

TEST_CASE("a file for each participant is named by its file, and one who cannot be fitted does not stop the rest") {
    const Scratch scratch;
    const Table fits =
        parse_csv(run_stakes({"fit", scratch.write("a.csv", "choice,reward\nl,1\nr,5\nr,4\n"),
                              scratch.write("b.csv", "reward,choice\n0,\n"), "--model", "softmax", "--format", "csv"})
                      .out);
    CHECK(fits["participant"].levels() == Names{"a", "b"});
    CHECK(fits["log_likelihood"].number(0) < 0);
    CHECK_HAS(fits["note"].text(1), "no trial has a choice");
}

TEST_CASE("a file's own costs and coherences are its design") {
    const Table fits =
        parse_csv(fit(market(180, 180), {"--model", "risk-likelihood", "--model", "risk-sensitive"}).out);
    REQUIRE(fits.rows() == 4);
    CHECK_FALSE(has(fits["note"].text(1), "too few trials"));
    CHECK((fits["sigma_low"].empty(2) && fits["sigma_high"].number(2) > 0));
}

TEST_CASE("flags say what a file cannot, and a code for misses spares trial 99") {
    std::string blank = "trial,choice,reward\n";
    std::string coded = blank;
    for (int trial = 1; trial <= 100; ++trial) {
        blank += trial == 7 ? "7,,\n" : fmt::format("{},{},{}\n", trial, trial / 3 % 2, 100 - trial);
        coded += trial == 7 ? "7,99,99\n" : fmt::format("{},{},{}\n", trial, trial / 3 % 2, 100 - trial);
    }
    CHECK_HAS(fit(blank).out, "softmax,99,");
    CHECK(fit(coded, {"--missing=99"}).out == fit(blank).out);
    CHECK_NEAR(parse_csv(fit(blank, {"--decks", "5", "--model", "guessing"}).out)["log_likelihood"].number(0),
               99 * std::log(0.2), 1e-9);
    CHECK_HAS(fit("VP,choice,reward\n1,a,2\n2,b,1\n").err, "--column participant=VP");
    CHECK(fit(blank, {"--set", "fit.start=first-card"}).out != fit(blank).out);
    CHECK_HAS(fit(blank, {"--set", "reward_max=20"}).err, "no fit of a file depends on that");
    CHECK_HAS(fit("choice;reward\na;1,250\nb;2,500\na;1,000\n", {"--decimal", "comma"}).err, "1 to 2.5");
}

TEST_CASE("a stated reward range is each person's own") {
    const auto rows = [](const std::string& id, int shift) {
        std::string text;
        for (int trial = 0; trial < 40; ++trial)
            text +=
                fmt::format("{},{},{},{},{}\n", id, trial / 5 % 2, shift + 1 + trial * 7 % 10, shift + 1, shift + 10);
        return text;
    };
    const Ended ended =
        fit("participant,choice,reward,reward_min,reward_max\n" + rows("a", 0) + rows("b", 80), {"--model", "softmax"});
    CHECK_HAS(ended.err, "1 to 10, 81 to 90, from its columns");
    const Table fits = parse_csv(ended.out);
    CHECK_NEAR(fits["log_likelihood"].number(0), fits["log_likelihood"].number(1), 1e-9);
}

TEST_CASE("people who played every condition are compared with themselves") {
    const Scratch scratch;
    std::string text = "participant,condition,choice,reward\n";
    for (int person = 0; person < 6; ++person) {
        for (const int second : {0, 1})
            text +=
                fmt::format("{0},c{1},l,1\n{0},c{1},r,{2}\n", person, second, 20 * person + second * (2 + person % 2));
    }
    const Ended ended = run_stakes({"fit", scratch.write("f.csv", text), "--model", "guessing"});
    CHECK_HAS(ended.err, "6 participants in 2 conditions");
    // The differences are 2, 3, 2, 3, 2, 3, so t is 2.5 / √0.05.
    CHECK_HAS(ended.out, "5) = 125.00, p < .001, within participants");
}

}  // namespace
}  // namespace stakes
