#pragma once

#include "app/lab/selection.hpp"

namespace stakes {

struct Chapter {
    std::string title;
    std::string prefix;  // of its figures' and tables' file names
    Findings findings;
    std::string task;  // if it is about only one

    std::string heading() const { return task.empty() ? title : title + ": " + task; }
};

// Everything that a report says, as plain data. The console shows the same.
struct Report {
    std::string title;
    std::string stamp;
    Names notes;
    std::vector<Chapter> chapters;
};

struct ReportOptions {
    Names models{"all"};
    Names participants;  // who gets a section; empty takes the first `most_portraits`
    std::size_t most_portraits = 100;
};

// `store` is null for imported files.
Report compile_report(Selection& selection, Store* store, const std::string& title, const ExclusionRules& rules,
                      const ReportOptions& options, const Work& work);

// Takes the title and the exclusion rules from study.toml.
Report compile_study_report(const Lab& lab, const Path& folder, const SelectionOptions& selecting,
                            const ReportOptions& options, const Work& work);

// One person's fits, and the best of them drawn over their behaviour.
Section portrait_section(const Dataset& data, const Person& person, std::span<const Fit> fits, const Work& work);

// html.cpp: one file that needs no other, and no script.
std::string to_html(const Report& report, const Work& work);

// files.cpp: every table as CSV, and every figure as SVG and PDF.
void write_exhibits(const Report& report, const Path& folder, const Work& work);
// Rewrites the study's own report.html.
Report refresh_report(const Lab& lab, const Path& folder, const SelectionOptions& selecting, const Work& work);
// All the tables in one, with the column `table` to tell them apart.
Table stacked_tables(const Report& report);

// text.cpp: for a terminal.
std::string to_text(const Findings& findings);

}  // namespace stakes
