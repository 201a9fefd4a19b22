#include "engine/study/questionnaire.hpp"

#include "engine/study/visits.hpp"

namespace stakes {
namespace {

constexpr std::size_t most_answers = 9;
constexpr int most_slider_steps = 200;

}  // namespace

Item::Kind Item::form() const { return named<Kind>(kind).value_or(Kind::scale); }

int Item::slider_stops() const { return static_cast<int>(std::lround((max - min) / step)) + 1; }

void Item::describe(SettingVisitor& visitor) {
    visitor.field({"name", "Names the answer in the data. Empty gives item-1, item-2 and so on."}, &name);
    visitor.field(wording("ask", "The question or statement."), &ask);
    visitor.field(one_of("kind", "How it is answered.", {"scale", "slider", "text"}), &kind);
    visitor.field(wording("options", "Answers of its own, in place of the shared scale."), &options);
    visitor.field({"reversed", "Whether it is scored from the other end."}, &reversed);
    visitor.field({"subscale", "Names a score that it counts toward, besides the whole questionnaire's."}, &subscale);
    visitor.field({"filler", "Whether it is left out of all scores."}, &filler);
    visitor.field(
        {"expected", "Makes it an attention check: the number of the right answer, from 1, or a slider's right value.",
         "", -1e6, 1e6},
        &expected);
    visitor.field({"min", "A slider's value at the left.", "", -1e6, 1e6}, &min);
    visitor.field({"max", "And at the right.", "", -1e6, 1e6}, &max);
    visitor.field({"step", "Between its values. It has at most 200 steps.", "", 1e-6, 1e6}, &step);
    visitor.field(wording("labels", "Up to 5 words spread along a slider. With none, it shows its numbers."), &labels);
    if (form() != Kind::slider) visitor.idle({"min", "max", "step", "labels"}, "unless kind = \"slider\"");
    if (form() != Kind::scale) visitor.idle({"options"}, "unless kind = \"scale\"");
    if (form() == Kind::text) visitor.idle({"expected"}, "on free text");
    if (form() == Kind::text || expected) visitor.idle({"filler"}, "on an item that is never scored");
    if (!is_scored()) visitor.idle({"reversed", "subscale"}, "on an item that is not scored");
    if (!subscale.empty() && !is_plain_name(subscale))
        visitor.object("subscale", "must be 1 to 40 letters, digits, - or _");
    const double steps = (max - min) / step;
    if (steps < 1 || steps > most_slider_steps || std::abs(steps - std::round(steps)) > 1e-6)
        visitor.object("step", "must divide the way from min up to max into 1 to 200 equal steps");
    if (labels.size() == 1 || labels.size() > 5) visitor.object("labels", "needs 2 to 5 words, or none");
}

int Questionnaire::answers_to(const Item& item) const {
    return item.form() == Item::Kind::slider ? item.slider_stops() : static_cast<int>(options_of(item).size());
}

double Questionnaire::value_of(const Item& item, int place) const {
    return item.form() == Item::Kind::slider ? std::round((item.min + place * item.step) * 1e6) / 1e6
                                             : first_score + place;
}

double Questionnaire::score_of(const Item& item, int place) const {
    return value_of(item, item.reversed ? answers_to(item) - 1 - place : place);
}

std::vector<ItemSet> Questionnaire::scales() const {
    std::vector<ItemSet> all{{name}};
    for (std::size_t at = 0; at < items.size(); ++at) {
        if (!items[at].is_scored()) continue;
        all[0].items.push_back(at);
        if (items[at].subscale.empty()) continue;
        const std::string own = name + '_' + items[at].subscale;
        const auto known = std::ranges::find(all, fold(own), [](const ItemSet& each) { return fold(each.name); });
        (known == all.end() ? all.emplace_back(ItemSet{own}) : *known).items.push_back(at);
    }
    if (all[0].items.empty()) all.clear();
    return all;
}

double Questionnaire::score_on(const ItemSet& of, std::span<const double> item_scores) const {
    double sum = 0;
    int answered = 0;
    for (const std::size_t item : of.items) {
        if (std::isnan(item_scores[item])) continue;
        sum += item_scores[item];
        ++answered;
    }
    if (answered == 0 || std::ssize(of.items) - answered > most_skipped) return missing;
    return score == "mean" ? sum / answered : sum * static_cast<double>(of.items.size()) / answered;
}

void Questionnaire::describe(SettingVisitor& visitor) {
    visitor.field({"name", "Names its answers and scores in the data."}, &name);
    visitor.field(one_of("when", "Before or after the tasks.", {"before", "after"}), &when);
    visitor.field(visits_setting("Those on which it is asked. Empty is all."), &visits);
    visitor.field(wording("intro", "A page before it, whose first line is its title. Empty shows none."), &intro);
    visitor.field(wording("prompt", "Above every item, such as \"In the last week\"."), &prompt);
    visitor.field(wording("scale", "The 2 to 9 answers that its items share, from the lowest score up."), &scale);
    visitor.field({"first_score", "What the first of them scores. Each next one scores 1 more.", "", -100, 100},
                  &first_score);
    visitor.field(one_of("score", "How items' scores are combined.", {"sum", "mean"}), &score);
    visitor.field({"may_skip", "Whether a participant may leave an item unanswered."}, &may_skip);
    visitor.field(
        {"most_skipped", "A score with more skipped items is empty. Otherwise each counts as the mean of the rest.", "",
         0, most_items},
        &most_skipped);
    visitor.field(
        {"items_file", "A table in the study's folder, with a row for each item and its settings as columns."},
        &items_file);
    visitor.list({"item", "An item, shown on a screen of its own.", "", 0, most_items}, items,
                 [&](SettingVisitor& inner, std::size_t index) { describe_item(inner, index); });
    if (!may_skip) visitor.idle({"most_skipped"}, "unless may_skip = true");
    if (items.empty() && items_file.empty())
        visitor.object("item", "is missing. Add a [[questionnaire.item]], or name an items_file.");
    if (!items.empty() && !items_file.empty()) visitor.object("items_file", "and items are both given. Keep one.");
    if (items.empty()) return;
    const auto any = [&](auto holds) { return std::ranges::any_of(items, holds); };
    if (!any([](const Item& item) { return item.form() == Item::Kind::scale && item.options.empty(); }))
        visitor.idle({"scale"}, "while no item uses it");
    if (!any([](const Item& item) { return item.form() == Item::Kind::scale; }))
        visitor.idle({"first_score"}, "without an item of kind \"scale\"");
    if (!any(&Item::is_scored)) visitor.idle({"score", "most_skipped"}, "while no item is scored");
}

void Questionnaire::describe_item(SettingVisitor& visitor, std::size_t index) {
    Item& item = items[index];
    item.describe(visitor);
    if (item.name.empty()) item.name = fmt::format("item-{}", index + 1);
    check_name(visitor, items, index);
    const std::size_t answers = options_of(item).size();
    if (item.form() == Item::Kind::scale && (answers < 2 || answers > most_answers))
        visitor.object("options", fmt::format("or the questionnaire's scale needs 2 to {} answers, and has {}",
                                              most_answers, answers));
    if (!item.expected || !visitor.sound()) return;
    for (int place = 0; place < answers_to(item); ++place) {
        if (*item.expected == (item.form() == Item::Kind::slider ? value_of(item, place) : place + 1)) return;
    }
    visitor.object("expected", fmt::format("is {}, which is none of this item's answers", *item.expected));
}

}  // namespace stakes
