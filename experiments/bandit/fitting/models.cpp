#include "experiments/bandit/fitting/models.hpp"

#include <algorithm>

#include "engine/analysis/fit_table.hpp"
#include "engine/core/files.hpp"

namespace stakes::bandit {
namespace {

// The numbers of a game and of a trial are in the order in which choices.cpp gives them.
const formula::Vocabulary& vocabulary() {
    using enum formula::Block;
    using enum formula::Input::Is;
    static const formula::Vocabulary words{"deck",
                                           {{"decks", bounds, option_count},
                                            {"reward_min", bounds, game_number, 1},
                                            {"reward_max", bounds, game_number, 10},
                                            {"start_value", bounds, game_number, 5.5},
                                            {"deck", start, option_place},
                                            {"offered", choose, offered},
                                            {"trial", choose, trial_number, 3},
                                            {"reward", learn, trial_number, 7},
                                            {"gain", learn, trial_number, 8},
                                            {"loss", learn, trial_number, 1},
                                            {"chosen", learn, chosen},
                                            {"seen", learn, seen},
                                            {"outcome", learn, outcome}},
                                           {"alpha", "gamma", "beta"},
                                           names_of(empty_fit_table({}).columns)};
    return words;
}

Models read_built_in() {
    using Use = ModelInfo::Use;
    const Names from_slides{"softmax", "matching", "unchosen"};
    Names names = from_slides;
    add_missing(names, {"guessing", "win-stay", "perseveration", "decay", "gain-loss", "kalman"});
    for (const Path file : assets_in("models/")) add_missing(names, {file.stem().string()});
    Models models;
    for (const std::string& name : names) {
        const std::string file = name + ".toml";
        ModelInfo& model = models.emplace_back(read_learning_model(name, std::string(asset("models/" + file)), file));
        model.built_in = true;
        model.use = index_of(from_slides, name) >= 0   ? Use::always
                    : model.formulas->made_for.empty() ? Use::in_reports
                                                       : Use::never;
    }
    return models;
}

std::string indented(const std::string& label, const std::string& text) {
    if (text.empty()) return {};
    return fmt::format("{:<8}{}\n", label + ':', replace_all(text, "\n", "\n        "));
}

}  // namespace

const Models& learning_models() {
    static const Models models = read_built_in();
    return models;
}

const ModelInfo& learning_model(std::string_view name) { return model_named(learning_models(), name); }

ModelInfo read_learning_model(const std::string& name, const std::string& text, const std::string& file) {
    const auto model = std::make_shared<const formula::Model>(formula::read_model(name, text, file, vocabulary()));
    return {.name = name,
            .help = model->about,
            .parameters = names_of(model->parameters),
            .formulas = model,
            .text = text,
            .columns = names_of(model->columns),
            .built_in = false};
}

std::vector<Limits> allowed_shares(const formula::Model& model, const FitSettings& settings) {
    const double usual_gamma_max = FitSettings().gamma_max;
    std::vector<Limits> allowed;
    for (const formula::Parameter& parameter : model.parameters) {
        allowed.push_back(parameter.setting == "alpha" ? Limits{settings.alpha_min, settings.alpha_max}
                          : parameter.setting == "gamma"
                              ? Limits{settings.gamma_min / usual_gamma_max, settings.gamma_max / usual_gamma_max}
                          : parameter.setting == "beta" ? Limits{0, settings.beta_max}
                                                        : share_limits);
    }
    return allowed;
}

Names idle_settings(const FitSettings& settings, const Models& models) {
    const FitSettings usual;
    Names taken;
    for (const ModelInfo& model : models) {
        for (const formula::Parameter& parameter : model.formulas->parameters) taken.push_back(parameter.setting);
        if (model.text.find("start_value") != std::string::npos) taken.emplace_back("start");
    }
    Names sentences;
    for (const auto& [name, subject, changed] : {std::tuple{"start", "start", settings.start != usual.start},
                                                 {"alpha_min", "alpha", settings.alpha_min != usual.alpha_min},
                                                 {"alpha_max", "alpha", settings.alpha_max != usual.alpha_max},
                                                 {"gamma_min", "gamma", settings.gamma_min != usual.gamma_min},
                                                 {"gamma_max", "gamma", settings.gamma_max != usual.gamma_max},
                                                 {"beta_max", "beta", settings.beta_max != usual.beta_max}}) {
        if (changed && index_of(taken, subject) < 0)
            sentences.push_back(fmt::format("fit.{} has no effect on {}. A model's file has its own bounds and start.",
                                            name, join(names_of(models), " or ")));
    }
    return sentences;
}

Section describe_model(const ModelInfo& model) {
    const formula::Model& own = *model.formulas;
    Names sentences;
    if (!own.about.empty()) sentences.push_back(own.about + '.');
    if (!own.source.empty()) sentences.push_back("Source: " + own.source + '.');
    if (!own.made_for.empty()) sentences.push_back("It was made for " + own.made_for + '.');
    if (!model.built_in) sentences.push_back(fmt::format("This is the lab's own model, from {}.toml.", model.name));
    Section section{"The model " + model.name, {join(sentences, " ")}};
    section.listing =
        indented("start", own.start.text) + indented("choose", own.choose.text) + indented("learn", own.learn.text);
    Table table({"parameter", "meaning", "min", "max", "link", "group_mean", "group_sd"});
    for (const formula::Parameter& each : own.parameters)
        table.add({each.name, each.about, each.min.text, each.max.text, name_of(each.link), each.group_mean.text(),
                   each.group_sd.text()});
    if (table.rows() > 0)
        section.tables.push_back(
            {"",
             fmt::format("The parameters of {}: bounds of a person's own fit, and the link and priors of a pooled one.",
                         model.name),
             std::move(table)});
    return section;
}

}  // namespace stakes::bandit
