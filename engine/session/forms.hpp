#pragma once

#include "engine/core/task.hpp"
#include "engine/session/setup.hpp"

namespace stakes {

struct Answer {
    std::string question;
    std::string answer;
    std::optional<bool> correct;
    double value = missing;
    double score = missing;

    void describe(RecordVisitor& visitor);
};

// Consent, questions, quizzes and questionnaires are recorded like the trials of a task of this type. Its stimulus
// version covers all that a session shows outside the tasks, and the order of it.
const TaskType& form_type();

// That type, and those of the study's tasks.
std::vector<const TaskType*> recorded_types(const Study& study);

namespace form {

constexpr std::string_view consent = "consent";
constexpr std::string_view demographics = "demographics";
constexpr std::string_view quiz = "quiz";
constexpr std::string_view questionnaire = "questionnaire";
}  // namespace form

struct Choices {
    std::string name;
    std::string ask;
    Names options;
    int correct = 0;  // from 1; 0 if no answer is wrong
    std::string footer;
};

void draw_question(Scene& scene, std::string_view ask, std::string_view footer);
// A numbered list of answers, which are the scene's first targets. `marked` is one that was given before.
void draw_options(Scene& scene, const Names& options, int marked = -1);
int option_pressed(const Press& press, int options);  // -1 for none
bool picks_option(Key key);

std::unique_ptr<Step> choice_question(Choices choices);
std::unique_ptr<Step> number_question(const Question& question, const SessionSetup& setup);

}  // namespace stakes
