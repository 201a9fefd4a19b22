#include "app/cli/sources.hpp"
#include "app/lab/exporting.hpp"
#include "app/report/producing.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

struct Export : Command {
    std::string folder;
    std::string format = "csv";
    std::string out;
    Recipe recipe;

    Options options(const Lab& /*lab*/) override {
        return Options{study_option(folder),
                       {"--format", "What to write", &format, false, export_formats},
                       {"--out", "The folder to write in", &out, true},
                       {"--private", "Add the notes, reasons, booths' names and sessions left out to a CSV export",
                        &recipe.with_private}} +
               selection_options(recipe.selecting);
    }

    int run(const Lab& lab, const Work& work) override {
        recipe.product = named<Product>(format).value_or(Product::csv);
        recipe.place = out;
        if (recipe.with_private && recipe.product != Product::csv) refuse("--private is for --format csv");
        if (out.empty()) refuse("--out needs the name of a folder");
        tell(write_output(lab, folder, recipe, work));
        print(out + '\n');
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::export_data() { return std::make_unique<Export>(); }

}  // namespace stakes
