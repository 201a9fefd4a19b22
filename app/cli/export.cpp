#include <algorithm>

#include "app/cli/sources.hpp"
#include "app/lab/exporting.hpp"

namespace stakes {
namespace {

struct Export : Command {
    std::string folder;
    std::string format = "csv";
    std::string out;
    SelectionOptions selecting;

    Options options(const Lab& /*lab*/) override {
        return Options{study_option(folder),
                       {"--format", "What to write", &format, false, export_formats},
                       {"--out", "The folder to write in", &out, true}} +
               selection_options(selecting);
    }

    int run(const Lab& lab, const Work& work) override {
        std::ranges::for_each(export_study(lab, folder, format, out, selecting, work), tell);
        print(out + '\n');
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::export_data() { return std::make_unique<Export>(); }

}  // namespace stakes
