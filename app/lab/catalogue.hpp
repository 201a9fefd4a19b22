#pragma once

#include "app/lab/lab.hpp"

namespace stakes {

// What --model may give besides a name.
bool is_model_file(const std::string& named);

// Whether no model is asked for by its name, so that one with a mistake can be left out.
bool any_will_do(const Names& named);
std::string left_out_for(const std::string& model, std::string_view mistake);

// Those that any condition lists for one of the study's tasks.
Names usual_models(const Study& study, std::size_t task);

// The models that a command can use: the built-in ones, those in a study's folder, and the files that it names. Each
// takes the place of an earlier one of its name.
class Catalogue {
public:
    // `study` is empty if there is none. Throws InputError for a mistake in a model that is named.
    Catalogue(const Lab& lab, const Path& study, const Names& named = {});

    const Models& of(const Experiment& experiment) const { return models_.at(&experiment); }
    // The experiment's share of `named`, where "all" is every one. If none is named, a design's `usual` ones and the
    // study's own, or else those that are used that often.
    Models chosen(const Experiment& experiment, const Names& named, ModelInfo::Use use = ModelInfo::Use::always,
                  const Names& usual = {}) const;
    // A sentence for each of a design's usual models that there is none of.
    Names unknown_among(const Experiment& experiment, const Names& usual) const;
    // Throws InputError unless each is a model of one of the experiments.
    void check(std::span<const Experiment* const> experiments, const Names& named) const;
    // Mistakes in the study's other files, which are left out.
    const Names& problems() const { return problems_; }

private:
    void add(const Path& file);

    std::map<const Experiment*, Models> models_;
    Names problems_;
};

}  // namespace stakes
