#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/lab/catalogue.hpp"
#include "engine/study/reading.hpp"

namespace stakes {
namespace {

struct ListModels : Command {
    std::string name;
    std::string study;

    Options options(const Lab& /*lab*/) override {
        return {{"name", "A model whose file to print, or a file to check; the default lists them all", &name},
                {"--study", "A study whose own models to include; the default is this folder, if it is one", &study}};
    }

    int run(const Lab& lab, const Work& /*work*/) override {
        if (!study.empty()) lab.load(study);
        if (study.empty() && std::filesystem::exists(study_file("."))) study = ".";
        const Names named = name.empty() ? Names() : Names{name};
        const Catalogue catalogue(lab, study, named);
        std::vector<const Experiment*> experiments;
        for (const Experiment& experiment : lab.experiments()) experiments.push_back(&experiment);
        catalogue.check(experiments, named);
        tell(catalogue.problems());
        Table table({"model", "task", "parameters", "about"});
        for (const Experiment* experiment : experiments) {
            for (const ModelInfo& model : catalogue.chosen(*experiment, named, ModelInfo::Use::never)) {
                if (name.empty() || name == "all") {
                    if (!model.text.empty())
                        table.add({model.name, experiment->type.name, join(model.parameters), model.help});
                    continue;
                }
                if (model.text.empty()) refuse("{} is no learning model, so it has no file", name);
                print(model.text);
            }
        }
        if (table.rows() > 0) print(table, "table");
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::models() { return std::make_unique<ListModels>(); }

}  // namespace stakes
