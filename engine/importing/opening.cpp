#include "engine/importing/opening.hpp"

#include <algorithm>

#include "engine/importing/roles.hpp"
#include "engine/table/csv_reader.hpp"
#include "engine/table/json_reader.hpp"
#include "engine/table/workbook.hpp"

namespace stakes {
namespace {

constexpr std::uintmax_t most_text_bytes = 4096 * megabyte;

void refuse_unread_format(const Path& file, const std::string& ending) {
    struct Format {
        std::string_view endings;
        std::string_view what;
        std::string_view remedy = "Save its table as CSV";
    };
    for (const Format& format : std::initializer_list<Format>{
             {".mat", "a MATLAB file", "Save its table as CSV with writetable, or each matrix with writematrix"},
             {".xls .xlsb .ods .numbers", "a workbook of another kind than .xlsx", "Save it as .xlsx or CSV"},
             {".rds .rda .rdata", "an R file", "Save its table with write.csv"},
             {".sav .zsav .por", "an SPSS file"},
             {".dta", "a Stata file"},
             {".sas7bdat .xpt", "a SAS file"},
             {".jasp .omv", "a JASP or jamovi file"},
             {".psydat .log", "PsychoPy's own record or a log", "Use the CSV that was saved beside it"},
             {".edat .edat2 .edat3 .emrg2 .emrg3", "an E-Prime file", "Export it from E-DataAid as text"},
             {".pkl .pickle .npy .npz", "a Python file"},
             {".parquet .feather .arrow .h5 .hdf5 .nwb", "a binary table"},
             {".sqlite .db", "a database", "Give a study's folder, or save the table as CSV"},
             {".zip .gz .tgz .bz2 .xz .7z .tar .rar", "an archive", "Unpack it first"},
             {".pdf .doc .docx .html .xml", "a document"}}) {
        if (is_among(ending, format.endings))
            refuse("{} is {} ({}), which Stakes does not read. {}.", file.string(), format.what, ending, format.remedy);
    }
}

std::string text_of(const Path& file, const Reading& reading) {
    try {
        return read_text(file, most_text_bytes, "Save it as CSV UTF-8.",
                         reading.encoding.empty() ? "UTF-8" : reading.encoding);
    } catch (const WrongEncoding& error) {
        if (!reading.encoding.empty()) throw;
        Fixes fixes{{"If Windows saved it as plain text", {{"--encoding", {"WINDOWS-1252"}}}},
                    {"If it was saved as Unicode text", {{"--encoding", {"UTF-16"}}}}};
        if (error.from_the_start) std::swap(fixes[0], fixes[1]);
        doubt(fixes, "{}", error.what());
    }
}

// Those with two known names in their header, or else all, from the likeliest.
std::vector<const Worksheet*> likely_sheets(std::span<const Worksheet> all, const KnownName& known) {
    std::vector<const Worksheet*> likely;
    for (const Worksheet& each : all) likely.push_back(&each);
    const auto hits = [&](const Worksheet* each) { return std::ranges::count_if(each->sheet.columns, known); };
    std::ranges::stable_sort(likely, std::greater(), [&](const Worksheet* each) {
        return std::tuple(!is_practice(each->title), hits(each), each->sheet.columns.size());
    });
    if (std::ranges::any_of(likely, [&](const Worksheet* each) { return hits(each) >= 2; }))
        std::erase_if(likely, [&](const Worksheet* each) { return hits(each) < 2; });
    return likely;
}

[[noreturn]] void doubt_sheets(const Path& file, std::span<const Worksheet* const> likely) {
    Fixes fixes;
    Fix alike{"If all that have the same columns hold trials"};
    Names titles;
    for (const Worksheet* each : likely) {
        const Flag flag{"--sheet", {titles.emplace_back(each->title)}};
        if (fixes.size() < 5) fixes.push_back({"If the trials are in " + each->title, {flag}});
        if (each->sheet.columns == likely[0]->sheet.columns && !is_practice(each->title)) alike.flags.push_back(flag);
    }
    if (alike.flags.size() > 1) fixes.insert(fixes.begin(), alike);
    doubt(fixes, "{} has several sheets that could hold the trials: {}.", file.string(), some_of(titles));
}

std::vector<Sheet> chosen_sheets(const Path& file, const Reading& reading, const KnownName& known) {
    const std::vector<Worksheet> all = read_workbook(file, known);
    if (reading.sheets.empty()) {
        const std::vector<const Worksheet*> likely = likely_sheets(all, known);
        if (likely.size() > 1) doubt_sheets(file, likely);
        return likely.empty() ? std::vector<Sheet>() : std::vector{likely[0]->sheet};
    }
    Names titles;
    for (const Worksheet& each : all) titles.push_back(each.title);
    std::vector<Sheet> chosen;
    for (const std::string& wanted : reading.sheets) {
        const auto found = std::ranges::find(titles, fold(wanted), fold);
        if (found == titles.end()) refuse("{} has no sheet {}. {}", file.string(), wanted, suggest(wanted, titles));
        chosen.push_back(all[found - titles.begin()].sheet);
    }
    return chosen;
}

}  // namespace

std::vector<Sheet> open_sheets(const Path& file, const Reading& reading, const KnownName& known) {
    const std::string ending = fold(file.extension().string());
    refuse_unread_format(file, ending);
    std::vector<Sheet> sheets;
    if (is_among(ending, ".xlsx .xlsm")) {
        sheets = chosen_sheets(file, reading, known);
    } else if (!reading.sheets.empty()) {
        refuse("--sheet is for workbooks, and {} is none", file.string());
    } else if (is_among(ending, ".json .jsonl .ndjson")) {
        sheets.push_back(json_sheet(file.string(), text_of(file, reading), ending != ".json", known));
    } else {
        sheets.push_back(csv_sheet(file.string(), text_of(file, reading), known));
    }
    if (sheets.empty() || sheets[0].columns.empty()) refuse("{} is empty", file.string());
    return sheets;
}

Sheet open_sheet(const Path& file, Reading reading, const KnownName& known) {
    reading.sheets.clear();
    try {
        return std::move(open_sheets(file, reading, known)[0]);
    } catch (const Doubt& unsure) {
        if (unsure.fixes[0].flags[0].name != "--sheet") throw;
        refuse("{} has several sheets. Save the one to use as a file of its own.", file.string());
    }
}

}  // namespace stakes
