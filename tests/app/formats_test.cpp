#include "tests/support/check.hpp"
#include "tests/support/lab_trials.hpp"
#include "tests/support/workbooks.hpp"

namespace stakes {
namespace {

const LabTrials& played() {
    static const LabTrials trials = play_lab({}, 1);
    return trials;
}

std::string plain_table(std::span<const LabTrial> trials = played()) {
    std::string text = "subject,choice,reward\n";
    for (const LabTrial& trial : trials)
        text += fmt::format("s{},{},{}\n", trial.person, "AB"[trial.deck()], trial.reward());
    return text;
}

// Returns how many doubts were raised on the way to the true trials, or -1 if it did not get there.
int doubts_before_truth(const std::vector<Path>& files, const Flags& flags = {}) {
    const Followed followed = follow_first_fixes(files, flags);
    return followed.selection && fits_the_truth(*followed.selection, played(), {})
               ? static_cast<int>(followed.causes.size())
               : -1;
}

std::string cause_for(const std::string& name, const std::string& content) {
    const Scratch scratch;
    return refusal([&] { select_files(lab(), std::vector<Path>{scratch.write(name, content)}, {}); });
}

// `record` has places for the person, the deck and the reward.
Names records_of(int person, const char* record) {
    Names records;
    for (const LabTrial& trial : played()) {
        if (trial.person == person)
            records.push_back(fmt::format(fmt::runtime(record), person, trial.deck(), trial.reward()));
    }
    return records;
}

TEST_CASE("JSON is read as jsPsych and others write it") {
    const Scratch scratch;
    std::vector<Path> logs;
    std::vector<Path> wrapped;
    Names lines;
    Names people;
    for (int person = 0; person < 6; ++person) {
        const std::string others = fmt::format(
            R"({{"trial_type": "survey", "subject": "s{}", "response": {{"age": [31]}}}}, {{"trial_type": "button", "response": 0, "rt": null}}, )",
            person);
        logs.emplace_back(scratch.write(
            fmt::format("{}.json", person),
            '[' + others +
                join(records_of(person, R"({{"trial_type": "cards", "response": {1}, "reward": {2}, "rt": 500.5}})")) +
                ']'));
        people.push_back(fmt::format(R"({{"trials": [{}], "subject": {}}})",
                                     join(records_of(person, R"({{"choice": {1}, "reward": {2}, "path": [[1, 2]]}})")),
                                     person));
        wrapped.emplace_back(scratch.write(fmt::format("w{}.json", person), people.back()));
        lines.push_back(join(records_of(person, R"({{"subject": {}, "data": {{"pick": {}, "won": {}}}}})"), "\r\n"));
    }
    CHECK(doubts_before_truth(logs) == 1);
    CHECK(doubts_before_truth(logs, {{"--where", {"trial_type=cards"}}}) == 0);
    CHECK(doubts_before_truth(wrapped) == 0);
    CHECK(doubts_before_truth({scratch.write("all.json", '[' + join(people) + ']')}) == 0);
    CHECK(doubts_before_truth({scratch.write("all.jsonl", join(lines, "\n\n"))},
                              {column_flag("choice", "data.pick"), column_flag("reward", "data.won")}) == 0);
}

TEST_CASE("JSON that is broken, too deep or no table is refused with the cause") {
    CHECK_HAS(cause_for("a.json", "[{\"choice\": 1},\n{\"choice\" 2}]"),
              "a.json: this is not JSON: parse error at line 2");
    CHECK_HAS(cause_for("a.json", std::string(1'000'000, '[')), "more than 64 levels");
    CHECK_HAS(cause_for("a.json", R"({"choice": [1, 2]})"), "holds no list of records");
    CHECK_HAS(cause_for("a.json", R"([{"choice": 1, "reward": 1}, {"choice": 2, "reward": "lots"}])"),
              "a.json, record 2: the reward \"lots\"");
    std::string sparse = "[{}";
    for (int record = 0; record < 60'000; ++record) sparse += fmt::format(",{{\"k{}\": 1}}", record % 9000);
    CHECK_HAS(cause_for("a.json", sparse + ']'), "500 million cells");
}

TEST_CASE("a workbook is read under its title, from the sheet that holds trials or from those named") {
    const Scratch scratch;
    const auto book = [&](const NamedTexts& sheets) {
        return std::vector<Path>{scratch.write("a.xlsx", workbook_of(sheets))};
    };
    CHECK(doubts_before_truth(
              book({{"Notes", "Cards,2024\n"}, {"Empty", ""}, {"Data", "Study 1\n\n" + plain_table()}})) == 0);
    const NamedTexts two{{"Practice", plain_table(std::span(played()).first(9))}, {"Main", plain_table()}};
    CHECK(doubts_before_truth(book(two)) == 1);
    CHECK(doubts_before_truth(book(two), {{"--sheet", {"main"}}}) == 0);
    CHECK_REFUSED(select_files(lab(), book(two), {.sheets = {"Mian"}}), "has no sheet Mian");
    NamedTexts each;
    for (int person = 0; person < 6; ++person)
        each.emplace_back(fmt::format("P{}", person), "choice,reward\n" + join(records_of(person, "{1},{2}"), "\n"));
    CHECK(doubts_before_truth(book(each)) == 1);
}

TEST_CASE("a workbook's cells are read in every way that they are stored") {
    const Scratch scratch;
    const std::string rows =
        R"(<x:row xmlns:x="x"><x:c t="s"><x:v>0</x:v></x:c><x:c t="inlineStr"><x:is><x:t>reward</x:t></x:is></x:c></x:row>)"
        R"(<row><c t="str"><f>"A"</f><v>A</v></c><c t="b"><v>1</v></c></row><row r="9"><c r="B9"><f>1/8</f><v>1.25E-1</v></c><c r="A9" t="s"><v>1</v></c><c r="XFD9"><v>7</v></c></row>)";
    const std::string texts = "<si><r><t>cho</t></r><r><t>ice</t></r><rPh><t>x</t></rPh></si><si><t>B &amp; C</t></si>";
    const Dataset data =
        select_files(lab(), std::vector<Path>{scratch.write("a.xlsx", zip_of(workbook_parts({{"S", rows}}, texts)))},
                     {})
            .datasets[0];
    CHECK(data.trials["choice"].levels() == Names{"A", "B & C"});
    CHECK(data.numbers(data.people[0], "reward") == Sample{1, 0.125});
    const std::string uncomputed = R"(<row r="12"><c t="s"><v>1</v></c><c><f>B9*2</f><v/></c></row>)";
    CHECK_HAS(cause_for("a.xlsx", zip_of(workbook_parts({{"S", rows + uncomputed}}, texts))),
              "a.xlsx:12: the reward \"=B9*2\" is not a number");
}

TEST_CASE("a workbook that is damaged, or that says it unpacks to too much, is refused") {
    CHECK_HAS(cause_for("a.xlsx", "choice,reward\n"), "is damaged, has a password, or is not what its name says");
    CHECK_HAS(cause_for("a.xlsx", zip_of(workbook_parts({{"S", "<row>"}}))),
              "is damaged: xl/worksheets/sheet2.xml: mismatched tag");
    CHECK_HAS(cause_for("a.xlsx", zip_of(workbook_parts({{"S", R"(<row><c t="s"><v>5</v></c></row>)"}}))),
              "a text that the file does not hold");
    // The size that the zip's directory gives for the sheet, which stands 22 bytes before its name.
    const auto stating = [](std::string_view size) {
        std::string bytes = workbook_of({{"S", plain_table()}});
        return bytes.replace(bytes.rfind("xl/worksheets/sheet2.xml") - 22, 4, size);
    };
    CHECK_HAS(cause_for("a.xlsx", stating("\1\1\1\x7f")), "more than the limit of 1024 MB");
    CHECK_HAS(cause_for("a.xlsx", stating({"\1\0\0\0", 4})), "is damaged");
}

TEST_CASE("a format that is not read is refused by its name") {
    CHECK_HAS(cause_for("a.MAT", "MATLAB 5.0"), "is a MATLAB file (.mat), which Stakes does not read");
    CHECK_HAS(cause_for("a.xls", ""), "Save it as .xlsx or CSV");
    CHECK_HAS(cause_for("a.RData", ""), "an R file");
}

// `line` has places for the person and their cells.
std::string matrix(const std::string& header, const char* line, const std::string& separator, bool rewards,
                   const std::vector<int>& order = {0, 1, 2, 3, 4, 5}) {
    std::string text = header;
    for (const int person : order)
        text += fmt::format(fmt::runtime(line), person, join(records_of(person, rewards ? "{2}" : "{1}"), separator));
    return text;
}

std::string numbered(const char* name, const std::string& separator) {
    Names names;
    for (int trial = 1; trial <= 60; ++trial) names.push_back(fmt::format(fmt::runtime(name), trial));
    return join(names, separator);
}

TEST_CASE("matrices of people by trials are read as R, MATLAB and spreadsheets write them") {
    const Scratch scratch;
    struct Style {
        std::string header;
        const char* line;
        std::string separator;
    };
    for (const auto& [header, line, separator] :
         std::vector<Style>{{numbered("\"T_{}\"", " ") + '\n', "\"Subj_{}\" {}\n", " "},
                            {"", "{1}\n", ","},
                            {"", "{},{}\n", ","},
                            {numbered("t{}", ",") + std::string(40, ',') + '\n', "{1}\n", ","},
                            {"Iowa;;\nID;age;" + numbered("{}", ";") + ";61\n", "{};20;{};NA\n", ";"}}) {
        CAPTURE(header);
        const std::string choices = scratch.write("choices.txt", matrix(header, line, separator, false));
        const std::string rewards =
            scratch.write("rewards.txt", !header.starts_with("Iowa") && !header.starts_with('"')
                                             ? matrix(header, line, separator, true)
                                             : matrix(header, line, separator, true, {5, 3, 1, 0, 2, 4}));
        CHECK(doubts_before_truth({}, {{"--wide", {"choice=" + choices}}, {"--wide", {"reward=" + rewards}}}) == 0);
        if (!header.starts_with("Iowa")) CHECK(doubts_before_truth({choices, rewards}) == 1);
    }
    std::string both = "subject," + numbered("choice{}", ",") + ',' + numbered("outcome{}", ",") + '\n';
    for (int person = 0; person < 6; ++person)
        both += fmt::format("{},{},{}\n", person, join(records_of(person, "{1}")), join(records_of(person, "{2}")));
    CHECK(doubts_before_truth({scratch.write("both.csv", both)}) == 1);

    const std::string header = ',' + numbered("t{}", ",") + '\n';
    const Names unlike{"choice=" + scratch.write("c.csv", matrix(header, "s{},{}\n", ",", false)),
                       "reward=" + scratch.write("r.csv", matrix(header, "s{},{}\n", ",", true, {0, 1}))};
    CHECK_REFUSED(select_files(lab(), {}, {.wide = unlike}), "c.csv:4: s2 has no row in");
}

}  // namespace
}  // namespace stakes
