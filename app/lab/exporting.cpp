#include "app/lab/exporting.hpp"

#include "engine/core/error.hpp"
#include "engine/table/writing.hpp"

namespace stakes {
namespace {

OutputFiles hbayesdm_files(const Selection& selection) {
    OutputFiles files;
    for (const Dataset& data : selection.datasets) {
        const Table table = data.experiment->reporting->for_hbayesdm(data);
        if (table.rows() > 0) files.push_back({data.task + "_hbayesdm.txt", to_tsv(table)});
    }
    if (files.empty()) refuse("hBayesDM has no model of this study's tasks");
    return files;
}

}  // namespace

Material export_material(const Lab& lab, const Path& folder, const Recipe& recipe) {
    SelectionOptions options = recipe.selecting;
    options.every_column = true;
    Material material = study_material(lab, folder, options);
    Selection& selection = material.selection;
    if (recipe.product == Product::payments) {
        selection.notes = {
            fmt::format("Listing all {}.", counted(selection.sessions.size(), selection.kind + " session"))};
        selection.remarks.clear();
    } else if (selection.datasets.empty()) {
        refuse("there are no finished trials to export. {}", join(selection.notes_and_remarks(), " "));
    }
    return material;
}

Output export_output(Material& material, const Recipe& recipe, const Work& work) {
    Selection& selection = material.selection;
    switch (recipe.product) {
        case Product::csv: return {recipe, csv_files(*material.data(), selection, recipe.with_private, work)};
        case Product::bids: return bids_output(*material.data(), selection, recipe, work);
        case Product::payments: return {recipe, {payments_file(selection)}};
        default: return {recipe, hbayesdm_files(selection)};
    }
}

}  // namespace stakes
