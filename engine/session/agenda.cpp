#include "engine/session/agenda.hpp"

#include <algorithm>
#include <numeric>

#include "engine/core/hash.hpp"
#include "engine/core/random.hpp"
#include "engine/session/forms.hpp"
#include "engine/session/notices.hpp"

namespace stakes {
namespace {

std::unique_ptr<Step> as_form(std::unique_ptr<Step> step, std::string_view phase, std::size_t index, Attempt& attempt) {
    step->phase = phase;
    step->trial = static_cast<int>(index) + 1;
    attempt.type = form_type().name;
    return step;
}

}  // namespace

Agenda::Agenda(const SessionSetup& setup) : setup_(&setup), study_(setup.study) {
    context_.place = setup.assignment.place;
    context_.deal = setup.assignment.deal;
    context_.money = study_->pay.money;
    context_.turn_page = fill(study_->words.turn_page, {{"key", setup.apparatus.label(Key::space)}});
    std::vector<int> order(study_->tasks.size());
    std::iota(order.begin(), order.end(), 0);
    if (study_->order != "fixed")
        order = balanced_order(study_->seed, "tasks", context_.place, static_cast<int>(order.size()));
    const Condition& condition = study_->condition(setup.assignment.condition);
    for (const int index : order) {
        const StudyTask& task = study_->tasks[index];
        context_.study_seed = study_->task_seed(task);
        context_.session_seed = hash(task.name, setup.seed);
        context_.stimulus_version =
            setup.stimulus_version(*std::ranges::find(study_->types, task.type, &TaskType::name));
        parts_.push_back({&task, condition.tasks[index]->begin(context_, setup.apparatus)});
    }
    for (const Attempt& attempt : setup.history) add(attempt);
    if (consented_ == false) consented_.reset();  // earlier releases resumed such a session, and asked again
}

std::unique_ptr<Step> Agenda::next(Attempt& attempt) {
    on_turned_ = nullptr;
    if (auto step = opening(attempt)) return step;
    for (Part& part : parts_) {
        if (!part.run->done() && consented_ != false) return from_task(part, attempt);
    }
    return ending();
}

std::unique_ptr<Step> Agenda::page(std::string text, std::function<void()> on_turned) {
    on_turned_ = std::move(on_turned);
    return std::make_unique<Page>(std::move(text), context_.turn_page);
}

std::unique_ptr<Step> Agenda::opening(Attempt& attempt) {
    // Simulated participants have no age to give, and nothing to consent to.
    if (!setup_->apparatus.visible) return nullptr;
    const SessionWords& words = study_->words;
    if (!study_->consent.empty() && !consented_) {
        if (consent_pages_ < study_->consent.size())
            return page(study_->consent[consent_pages_], [this] { ++consent_pages_; });
        return as_form(choice_question({"consent", words.consent_title, {words.agree, words.decline}, 1, words.choose}),
                       form::consent, 0, attempt);
    }
    if (consented_ == false || answered_ >= study_->questions.size()) return nullptr;
    const Question& question = study_->questions[answered_];
    Names options = question.options;
    options.push_back(words.no_answer);
    return as_form(question.options.empty() ? number_question(question, *setup_)
                                            : choice_question({question.name, question.ask, options, 0, words.choose}),
                   form::demographics, answered_, attempt);
}

std::unique_ptr<Step> Agenda::from_task(Part& part, Attempt& attempt) {
    attempt.task = part.task->name;
    std::unique_ptr<Step> step = part.run->next(attempt.step);
    // The quiz follows the instructions, which may follow a check. Version 1 put it before the first trial of any kind.
    const bool instructed = setup_->stimulus_version(form_type()) == 1
                                ? step->trial > 0
                                : step->opens_block || step->phase == phase::practice || step->phase == phase::main;
    if (setup_->apparatus.visible && instructed) {
        const SessionWords& words = study_->words;
        if (part.explanation) {
            return page(fill(words.wrong_answer, {{"explanation", *part.explanation}}),
                        [&part] { part.explanation.reset(); });
        }
        if (part.quiz_passed < part.task->quiz.size()) {
            const QuizQuestion& quiz = part.task->quiz[part.quiz_passed];
            return as_form(choice_question({quiz.ask, quiz.ask, quiz.options, quiz.correct, words.choose}), form::quiz,
                           part.quiz_passed, attempt);
        }
        const bool due = step->phase == phase::main && (!scanner_started_ || (step->opens_block && !block_released_));
        if (due && !study_->equipment.scanner_key.empty()) {
            on_turned_ = [this] { scanner_started_ = block_released_ = true; };
            return std::make_unique<ScannerNotice>(words, key_named(study_->equipment.scanner_key));
        }
    }
    if (step->trial > 0) attempt.type = part.task->type;
    return step;
}

std::unique_ptr<Step> Agenda::ending() {
    if (closed_) return nullptr;
    const SessionWords& words = study_->words;
    std::string text = words.declined;
    if (consented_ != false) {
        if (debrief_pages_ < study_->debrief.size())
            return page(study_->debrief[debrief_pages_], [this] { ++debrief_pages_; });
        Names results;
        for (const Part& part : parts_) results.push_back(part.run->summary());
        text = fill(words.closing, {{"results", join(results, "\n\n")}, {"pay", context_.as_money(progress().pay)}});
    }
    on_turned_ = [this] { closed_ = true; };
    return std::make_unique<ClosingNotice>(text, setup_->pilot ? context_.turn_page : words.closing_footer,
                                           setup_->pilot);
}

void Agenda::add(const Attempt& attempt) {
    if (attempt.trial == 0 && on_turned_) return on_turned_();
    if (attempt.phase == form::consent) consented_ = attempt.as<Answer>().correct == true;
    if (attempt.phase == form::demographics) ++answered_;
    const auto part = std::ranges::find_if(parts_, [&](const Part& each) { return each.task->name == attempt.task; });
    if (part == parts_.end()) return;
    if (attempt.phase != form::quiz) {
        part->run->add(attempt);
    } else if (attempt.as<Answer>().correct == true) {
        ++part->quiz_passed;
        part->explanation.reset();
    } else {
        part->explanation = part->task->quiz.at(part->quiz_passed).explanation;
    }
    if (attempt.is_finished_trial()) {
        ++trials_;
        block_released_ = false;
    }
}

Progress Agenda::progress() const {
    double earned = 0;
    for (const Part& part : parts_) earned += part.run->money();
    return {trials_, study_->pay.total(earned),
            std::ranges::all_of(parts_, [](const Part& part) { return part.run->done(); }), consented_ == false};
}

}  // namespace stakes
