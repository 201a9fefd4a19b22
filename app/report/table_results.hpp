#pragma once

#include "app/lab/tables.hpp"
#include "app/report/report.hpp"

namespace stakes {

// Their report, with everyone's fits in a chapter in place of a section for each person.
Report overview_of_tables(const Lab& lab, Material& material, const Work& work);

// Writes the report, the fits and the reading of trial tables into a new folder within `parent`, and returns that.
Path save_table_results(const Lab& lab, std::span<const Path> files, const Reading& reading, const Path& parent,
                        const Work& work);

}  // namespace stakes
