#pragma once

#include "app/lab/material.hpp"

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
    Names remarks;  // in place of the notes, for the experimenter
};

struct ReportOptions {
    Names models;        // empty takes all but those made for another task
    Names participants;  // who gets a section; empty takes the first `most_portraits`
    std::size_t most_portraits = 100;
};

// A study's has the title and the exclusion rules of its study.toml.
Report compile_report(const Lab& lab, Material& material, const ReportOptions& options, const Work& work);
// The same, and stores the fits.
Report compile_study_report(const Lab& lab, const Path& folder, const SelectionOptions& selecting,
                            const ReportOptions& options, const Work& work);

// One person's fits, and the best of them drawn over their behaviour.
Section portrait_section(const Dataset& data, const Person& person, std::span<const Fit> fits, const Work& work);

// html.cpp: one file that needs no other, and no script.
std::string to_html(const Report& report, const Work& work);
// Whether it is such a file, unchanged since it was written.
bool is_own_page(std::string_view html);

// files.cpp: every table as CSV, and every figure as SVG and PDF.
OutputFiles exhibit_files(const Report& report, const Work& work);
OutputFile page_file(const Report& report, const Work& work, Path name = {});
// All the tables in one, with the column `table` to tell them apart.
Table stacked_tables(const Report& report);

// text.cpp: for a terminal.
std::string to_text(const Findings& findings);

}  // namespace stakes
