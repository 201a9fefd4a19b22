#pragma once

#include "app/lab/material.hpp"

namespace stakes {

struct Produced {
    Material material;
    Output output;
};

// Follows a recipe, and writes nothing yet.
Produced produce(const Lab& lab, const Path& study, const Recipe& recipe, const Work& work);

// Follows it and delivers it. Returns what the experimenter should know.
Names write_output(const Lab& lab, const Path& study, const Recipe& recipe, const Work& work);

// Of the study's own report.html.
Recipe usual_report(const Path& study, SelectionOptions selecting = {});

}  // namespace stakes
