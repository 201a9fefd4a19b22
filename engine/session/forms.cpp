#include "engine/session/forms.hpp"

#include <algorithm>

#include "stimuli/page.hpp"
#include "stimuli/palette.hpp"

namespace stakes {
namespace {

class ChoiceQuestion : public Step {
public:
    explicit ChoiceQuestion(Choices choices) : choices_(std::move(choices)) {}

    bool wants(Key key) const override { return picks_option(key); }

    bool step(const Tick& tick, Attempt& attempt) override {
        for (const Press& press : tick.presses) {
            const int option = option_pressed(press, static_cast<int>(choices_.options.size()));
            if (option < 0 || is_deaf(tick)) continue;
            Answer answer{choices_.name, choices_.options[option]};
            if (choices_.correct != 0) answer.correct = option + 1 == choices_.correct;
            attempt.conclude(std::move(answer));
            return false;
        }
        return true;
    }

    void draw(Scene& scene) const override {
        draw_question(scene, choices_.ask, choices_.footer);
        draw_options(scene, choices_.options);
    }

private:
    Choices choices_;
};

// Whatever is typed is shown, and only a number that the question allows can be entered.
class NumberQuestion : public Step {
public:
    NumberQuestion(const Question& question, const SessionSetup& setup)
        : question_(&question),
          words_(&setup.study->words),
          apparatus_(&setup.apparatus),
          digits_only_(setup.stimulus_version(form_type()) < 3),
          footer_(with_limits(words_->type_number)),
          objection_(with_limits(question.most_decimals() == 0 ? words_->not_whole : words_->not_number)) {}

    bool wants(Key key) const override {
        return types_character(key) || key == Key::shifted || key == Key::enter || key == Key::backspace;
    }

    bool step(const Tick& tick, Attempt& attempt) override {
        for (const Press& press : tick.presses) {
            type(press.key);
            if (press.key != Key::enter || is_deaf(tick)) continue;
            refused_ = !allowed();
            if (refused_) continue;
            attempt.conclude(Answer{question_->name, typed_.empty() ? words_->no_answer : text()});
            return false;
        }
        return true;
    }

    void draw(Scene& scene) const override {
        constexpr std::size_t most_shown = 14;
        const std::size_t shown = std::min(typed_.size(), most_shown);
        const bool objects = !digits_only_ && (refused_ || !spelt_as_number());
        draw_question(scene, question_->ask, footer_);
        scene.boxes.push_back({{0, 0}, 444, 88, 14, allowed() ? palette::accent : palette::loss});
        scene.boxes.push_back({{0, 0}, 440, 84, 12, palette::panel});
        scene.write((shown < typed_.size() ? "…" : "") + join(std::span(typed_).last(shown), ""), {0, 0},
                    {.size = 40, .colour = palette::ink, .weight = 600, .wrap = 420, .most_height = 60});
        scene.write(objects ? objection_ : words_->skip_number, {0, 84},
                    {.size = 19, .colour = objects ? palette::loss : palette::soft_ink, .wrap = 780});
    }

private:
    std::string with_limits(const std::string& text) const {
        return fill(text, {{"min", plain(question_->min)},
                           {"max", plain(question_->max)},
                           {"step", plain(std::pow(10, -question_->most_decimals()))}});
    }

    void type(Key key) {
        const bool shifted = std::exchange(shifted_, key == Key::shifted);
        if (key == Key::backspace && !typed_.empty()) typed_.pop_back();
        refused_ = false;
        if (digits_only_) {
            if (digit_of(key) >= 0 && typed_.size() < 6) typed_.push_back(std::to_string(digit_of(key)));
        } else if (types_character(key) && (key != Key::space || !typed_.empty())) {  // Space may have turned a page
            typed_.push_back(apparatus_->character(key, shifted));
        }
    }

    std::string text() const { return replace_all(std::string(trim(join(typed_, ""))), ",", "."); }

    // Or as the start of one.
    bool spelt_as_number() const {
        const std::string all = text();
        const std::string_view size = std::string_view(all).substr(all.starts_with('-') && question_->min < 0 ? 1 : 0);
        const std::size_t point = size.find('.');
        const auto digits = [](std::string_view part) {
            return part.find_first_not_of("0123456789") == std::string::npos;
        };
        if (point == std::string::npos) return digits(size);
        const std::string_view decimals = size.substr(point + 1);
        return digits(size.substr(0, point)) && digits(decimals) &&
               std::max<std::ptrdiff_t>(1, std::ssize(decimals)) <= question_->most_decimals();
    }

    std::optional<double> number() const { return spelt_as_number() ? to_number(text()) : std::nullopt; }

    bool allowed() const {
        const double value = number().value_or(missing);
        return typed_.empty() || (value >= question_->min && value <= question_->max);
    }

    const Question* question_;
    const SessionWords* words_;
    const Apparatus* apparatus_;
    bool digits_only_;  // as before stimulus version 3
    std::string footer_;
    std::string objection_;
    Names typed_;  // by character
    bool shifted_ = false;
    bool refused_ = false;
};

}  // namespace

void draw_question(Scene& scene, std::string_view ask, std::string_view footer) {
    scene.background = palette::background;
    scene.write(ask, {0, -270}, {.size = 30, .colour = palette::ink, .weight = 600, .wrap = 860, .most_height = 120});
    draw_footer(scene, footer);
}

void draw_options(Scene& scene, const Names& options, int marked) {
    const auto count = static_cast<float>(options.size());
    const float pitch = std::min(78.0F, 480 / count);
    for (int option = 0; option < std::ssize(options); ++option) {
        const Box row{
            {0, 40 + pitch * (static_cast<float>(option) - (count - 1) / 2)}, 760, pitch - 10, 10, palette::panel};
        scene.present(options[option], option + 1);
        scene.targets.push_back(row);
        if (option == marked) scene.boxes.push_back({row.centre, row.width + 6, row.height + 6, 13, palette::accent});
        scene.boxes.push_back(row);
        scene.paint(std::to_string(option + 1), {-345, row.centre.y},
                    {.size = 22, .colour = palette::accent, .weight = 700});
        scene.paint(options[option], row.centre,
                    {.size = 22, .colour = palette::ink, .wrap = 640, .most_height = row.height - 4});
    }
}

int option_pressed(const Press& press, int options) {
    for (int option = 0; option < options; ++option) {
        if (press.target == option + 1 || digit_of(press.key) == option + 1 || press.key == button_key(option))
            return option;
    }
    return -1;
}

bool picks_option(Key key) { return key == Key::click || digit_of(key) > 0 || is_button(key); }

void Answer::describe(RecordVisitor& visitor) {
    visitor.column({"question", "The question's name; for a quiz, the question itself"}, question);
    visitor.column({"answer", "The option chosen, or what was typed"}, answer);
    visitor.column({"correct", "1 for a right quiz answer, a passed attention check, or consent given"}, correct);
    visitor.column({"value", "What a questionnaire's answer stands for, before any reversal"}, value);
    visitor.column({"score", "What it adds to the scores, after any reversal"}, score);
}

const TaskType& form_type() {
    static const TaskType type{.name = "form", .stimulus_version = 3, .columns = columns_of<Answer>()};
    return type;
}

std::vector<const TaskType*> recorded_types(const Study& study) {
    std::vector<const TaskType*> types{&form_type()};
    for (const TaskType& type : study.types) {
        if (std::ranges::count(study.tasks, type.name, &StudyTask::type) > 0) types.push_back(&type);
    }
    return types;
}

std::unique_ptr<Step> choice_question(Choices choices) { return std::make_unique<ChoiceQuestion>(std::move(choices)); }

std::unique_ptr<Step> number_question(const Question& question, const SessionSetup& setup) {
    return std::make_unique<NumberQuestion>(question, setup);
}

}  // namespace stakes
