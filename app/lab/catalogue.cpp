#include "app/lab/catalogue.hpp"

#include <algorithm>
#include <set>

#include "engine/core/error.hpp"

namespace stakes {
namespace {

constexpr std::string_view every_model = "all";

std::string model_name(const std::string& named) { return is_model_file(named) ? Path(named).stem().string() : named; }

// In order, and without the hidden files that editors and copies leave.
std::set<Path> own_model_files(const Path& study) {
    std::set<Path> files;
    std::error_code absent;
    for (const auto& entry : study.empty() ? std::filesystem::directory_iterator()
                                           : std::filesystem::directory_iterator(study / "models", absent)) {
        const std::string name = entry.path().filename().string();
        if (is_model_file(name) && !name.starts_with('.')) files.insert(entry.path());
    }
    return files;
}

}  // namespace

bool is_model_file(const std::string& named) { return fold(Path(named).extension().string()) == ".toml"; }

bool any_will_do(const Names& named) { return named.empty() || index_of(named, every_model) >= 0; }

std::string left_out_for(const std::string& model, std::string_view mistake) {
    return fmt::format("The model {} is left out. {}", model, mistake);
}

Names usual_models(const Study& study, std::size_t task) {
    Names names;
    for (const Condition& condition : study.conditions) add_missing(names, condition.tasks[task]->usual_models());
    return names;
}

Catalogue::Catalogue(const Lab& lab, const Path& study, const Names& named) {
    for (const Experiment& experiment : lab.experiments()) models_[&experiment] = experiment.models();
    for (const Path& file : own_model_files(study)) {
        try {
            add(file);
        } catch (const InputError& error) {
            const std::string name = file.stem().string();
            if (index_of(named, name) >= 0) throw;
            if (!any_will_do(named)) continue;
            const bool is_replaced = std::ranges::any_of(
                models_, [&](const auto& each) { return index_of(names_of(each.second), name) >= 0; });
            problems_.push_back(
                is_replaced ? fmt::format("The built-in {} is used, and not the study's own. {}", name, error.what())
                            : left_out_for(name, error.what()));
        }
    }
    std::map<std::string, std::string> by_name;
    for (const std::string& each : named) {
        if (const auto [first, fresh] = by_name.emplace(model_name(each), each); first->second != each)
            refuse("the models {} and {} would both be called {}. Rename a file.", first->second, each, first->first);
        if (is_model_file(each)) add(each);
    }
}

void Catalogue::add(const Path& file) {
    const std::string name = file.stem().string();
    const std::string text = read_text(file, megabyte, "Save it as UTF-8.");
    for (auto& [experiment, models] : models_) {
        const auto model =
            experiment->fitting ? experiment->fitting->read_model(name, text, file.string()) : std::nullopt;
        const auto same = std::ranges::find(models, name, &ModelInfo::name);
        if (name == every_model || (!model && same != models.end()))
            refuse("{}: a model of your own cannot be called {}. Rename the file.", file.string(), name);
        if (model) (same == models.end() ? models.emplace_back() : *same) = *model;
    }
}

Models Catalogue::chosen(const Experiment& experiment, const Names& named, ModelInfo::Use use,
                         const Names& usual) const {
    if (named.empty() && unknown_among(experiment, usual).size() < usual.size()) {
        Names wanted = usual;
        for (const ModelInfo& model : of(experiment)) add_missing(wanted, model.built_in ? Names() : Names{model.name});
        Models models = chosen(experiment, wanted);
        std::ranges::stable_sort(models, {}, [&](const ModelInfo& model) { return index_of(wanted, model.name); });
        for (ModelInfo& model : models) model.use = ModelInfo::Use::always;
        return models;
    }
    Names names;
    std::ranges::transform(named, std::back_inserter(names), model_name);
    Models models = of(experiment);
    if (index_of(named, every_model) < 0)
        std::erase_if(models, [&](const ModelInfo& model) {
            return named.empty() ? model.use > use : index_of(names, model.name) < 0;
        });
    return models;
}

Names Catalogue::unknown_among(const Experiment& experiment, const Names& usual) const {
    const Names known = names_of(of(experiment));
    Names sentences;
    for (const std::string& name : usual) {
        if (index_of(known, name) < 0)
            sentences.push_back(left_out_for(
                name, "The design lists it under fit.models, but there is none of that name. " + suggest(name, known)));
    }
    return sentences;
}

void Catalogue::check(std::span<const Experiment* const> experiments, const Names& named) const {
    Names known{std::string(every_model)};
    for (const Experiment* experiment : experiments) add_missing(known, names_of(of(*experiment)));
    for (const std::string& model : named) {
        if (index_of(known, model_name(model)) < 0)
            refuse("{} is no model of these tasks. {}", model, suggest(model_name(model), known));
    }
}

}  // namespace stakes
