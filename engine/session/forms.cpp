#include "engine/session/forms.hpp"

#include <algorithm>

#include "stimuli/page.hpp"
#include "stimuli/palette.hpp"

namespace stakes {
namespace {

constexpr int deaf_frames = 15;

void draw_question(Scene& scene, std::string_view ask, std::string_view footer) {
    scene.background = palette::background;
    scene.write(ask, {0, -280}, {.size = 30, .colour = palette::ink, .weight = 600, .wrap = 860, .most_height = 130});
    draw_footer(scene, footer);
}

class ChoiceQuestion : public Step {
public:
    explicit ChoiceQuestion(Choices choices) : choices_(std::move(choices)) {}

    bool wants(Key key) const override { return key == Key::click || digit_of(key) > 0 || is_button(key); }

    bool step(const Tick& tick, Attempt& attempt) override {
        for (const Press& press : tick.presses) {
            for (int option = 0; option < std::ssize(choices_.options) && tick.frame >= deaf_frames; ++option) {
                const bool clicked = press.target == option + 1;
                if (!clicked && digit_of(press.key) != option + 1 && press.key != button_key(option)) continue;
                Answer answer{choices_.name, choices_.options[option]};
                if (choices_.correct != 0) answer.correct = option + 1 == choices_.correct;
                attempt.conclude(std::move(answer));
                return false;
            }
        }
        return true;
    }

    void draw(Scene& scene) const override {
        draw_question(scene, choices_.ask, choices_.footer);
        for (int option = 0; option < std::ssize(choices_.options); ++option) {
            const Box row = box(option);
            scene.present(choices_.options[option], option + 1);
            scene.targets.push_back(row);
            scene.boxes.push_back(row);
            scene.paint(std::to_string(option + 1), {-345, row.centre.y},
                        {.size = 22, .colour = palette::accent, .weight = 700});
            scene.paint(choices_.options[option], row.centre,
                        {.size = 22, .colour = palette::ink, .wrap = 640, .most_height = row.height - 4});
        }
    }

private:
    Box box(int option) const {
        const auto count = static_cast<float>(choices_.options.size());
        const float pitch = std::min(78.0F, 480 / count);
        return {{0, 40 + pitch * (static_cast<float>(option) - (count - 1) / 2)}, 760, pitch - 10, 10, palette::panel};
    }

    Choices choices_;
};

class NumberQuestion : public Step {
public:
    NumberQuestion(const Question& question, const SessionWords& words)
        : question_(&question),
          words_(&words),
          footer_(fill(words.type_number, {{"min", plain(question.min)}, {"max", plain(question.max)}})) {}

    bool wants(Key key) const override { return digit_of(key) >= 0 || key == Key::enter || key == Key::backspace; }

    bool step(const Tick& tick, Attempt& attempt) override {
        for (const Press& press : tick.presses) {
            if (digit_of(press.key) >= 0 && typed_.size() < 6) typed_ += std::to_string(digit_of(press.key));
            if (press.key == Key::backspace && !typed_.empty()) typed_.pop_back();
            if (press.key != Key::enter || tick.frame < deaf_frames || !allowed()) continue;
            attempt.conclude(Answer{question_->name, typed_.empty() ? words_->no_answer : typed_});
            return false;
        }
        return true;
    }

    void draw(Scene& scene) const override {
        draw_question(scene, question_->ask, footer_);
        scene.boxes.push_back({{0, 0}, 264, 88, 14, allowed() ? palette::accent : palette::loss});
        scene.boxes.push_back({{0, 0}, 260, 84, 12, palette::panel});
        scene.write(typed_, {0, 0}, {.size = 40, .colour = palette::ink, .weight = 600});
        scene.write(words_->skip_number, {0, 84}, {.size = 19, .colour = palette::soft_ink, .wrap = 780});
    }

private:
    bool allowed() const {
        const auto number = to_number(typed_);
        return !number || (*number >= question_->min && *number <= question_->max);
    }

    const Question* question_;
    const SessionWords* words_;
    std::string footer_;
    std::string typed_;
};

}  // namespace

void Answer::describe(RecordVisitor& visitor) {
    visitor.column({"question", "The question's name; for a quiz, the question itself"}, question);
    visitor.column({"answer", "The option chosen, or the number typed"}, answer);
    visitor.column({"correct", "1 for a right quiz answer, or for consent given"}, correct);
}

const TaskType& form_type() {
    static const TaskType type{.name = "form", .stimulus_version = 2, .columns = columns_of<Answer>()};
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

std::unique_ptr<Step> number_question(const Question& question, const SessionWords& words) {
    return std::make_unique<NumberQuestion>(question, words);
}

}  // namespace stakes
