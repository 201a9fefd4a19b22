#pragma once

#include "app/lab/output.hpp"

namespace stakes {

// What outputs are made from: sessions of a study, or trial tables.
struct Material {
    Selection selection;
    Path study;  // empty for tables
    std::optional<Store> store;

    Store* data() { return store ? &*store : nullptr; }
};

Material study_material(const Lab& lab, const Path& folder, const SelectionOptions& options);

// Writes the outputs, and has the study remember them; then it stores fresh fits and labels. Throws InputError, and
// changes nothing, if a file that Stakes did not write is in the way. Returns remarks on what could not be kept.
Names deliver(Material& material, std::vector<Output> outputs, const Work& work);
Names deliver(Material& material, Output output, const Work& work);

Path path_of(const Recipe& recipe, const OutputFile& file);

}  // namespace stakes
