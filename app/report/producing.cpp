#include "app/report/producing.hpp"

#include "app/lab/exporting.hpp"
#include "app/lab/housekeeping.hpp"
#include "app/report/fit_report.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

Output analysis_output(const Lab& lab, Material& material, const Recipe& recipe, const Work& work) {
    if (recipe.product == Product::fits || recipe.product == Product::pooled)
        return fits_output(compile_fits(lab, material, recipe, FitReport::Depth::files, work), recipe, work);
    const Report report = compile_report(lab, material, {recipe.models, recipe.participants}, work);
    if (recipe.product == Product::exhibits) return {recipe, exhibit_files(report, work)};
    Output output{recipe};
    output.files.push_back(page_file(report, work));
    return output;
}

}  // namespace

Produced produce(const Lab& lab, const Path& study, const Recipe& recipe, const Work& work) {
    if (recipe.product == Product::other) refuse("the people whom it shows are left out, or it holds replayed frames");
    const bool is_export = index_of(export_formats, name_of(recipe.product)) >= 0;
    Material material = is_export ? export_material(lab, study, recipe) : study_material(lab, study, recipe.selecting);
    Output output = is_export ? export_output(material, recipe, work) : analysis_output(lab, material, recipe, work);
    return {std::move(material), std::move(output)};
}

Names write_output(const Lab& lab, const Path& study, const Recipe& recipe, const Work& work) {
    if (recipe.product == Product::bids && std::filesystem::is_directory(recipe.place) &&
        !std::filesystem::is_empty(recipe.place)) {
        refuse(
            "{} is not empty. A BIDS export needs a new folder, or the files of people since left out would stay in "
            "it.",
            recipe.place.string());
    }
    auto [material, output] = produce(lab, study, recipe, work);
    Names remarks = material.selection.notes_and_remarks();
    add_missing(remarks, deliver(material, std::move(output), work));
    if (const Path payments = recipe.place / "payments.csv";
        recipe.product == Product::csv && std::filesystem::exists(payments))
        remarks.push_back(
            fmt::format("{} is no part of this export. Take it out before you share the folder.", payments.string()));
    return remarks;
}

Recipe usual_report(const Path& study, SelectionOptions selecting) {
    return {Product::report, report_file(study), std::move(selecting)};
}

}  // namespace stakes
