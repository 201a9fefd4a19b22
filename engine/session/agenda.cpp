#include "engine/session/agenda.hpp"

#include <algorithm>

#include "engine/core/hash.hpp"
#include "engine/session/asking.hpp"
#include "engine/session/notices.hpp"
#include "engine/study/visits.hpp"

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
    context_.money = study_->pay.money;
    context_.turn_page = fill(study_->words.turn_page, {{"key", setup.apparatus.label(Key::space)}});
    add_questionnaires("before");
    add_tasks();
    add_questionnaires("after");
    for (const Attempt& attempt : setup.history) add(attempt);
    if (consented_ == false) consented_.reset();  // earlier releases resumed such a session, and asked again
}

void Agenda::add_tasks() {
    const Condition& condition = study_->condition(setup_->assignment.condition);
    std::string_view last_family;
    const std::vector<Play> plays = plays_of(*study_, setup_->assignment);
    // Only the arm and the place last from one visit to the next.
    context_.symbol_seed =
        study_->visits == 1 ? setup_->seed : hash(condition.arm + ' ' + std::to_string(context_.place), study_->seed);
    for (const Play& play : plays)
        context_.symbols_taken += (setup_->assignment.deal - 1) * condition.tasks[play.task]->symbols_needed();
    for (const auto& [index, deal] : plays) {
        const StudyTask& task = study_->tasks[index];
        context_.deal = deal;
        context_.study_seed = study_->task_seed(task);
        context_.session_seed = hash(task.name, setup_->seed);
        context_.stimulus_version =
            setup_->stimulus_version(*std::ranges::find(study_->types, task.type, &TaskType::name));
        parts_.push_back({task.name, task.type, condition.tasks[index]->begin(context_, setup_->apparatus)});
        if (std::exchange(last_family, task.family) != task.family) parts_.back().quiz = task.quiz;
        context_.symbols_taken += condition.tasks[index]->symbols_needed();
    }
}

void Agenda::add_questionnaires(std::string_view when) {
    for (const Questionnaire& each : study_->questionnaires) {
        if (setup_->apparatus.visible && each.when == when &&
            is_on_visit(each.visits, std::min(setup_->assignment.visit, study_->visits)))
            parts_.push_back(
                {each.name, form_type().name, std::make_unique<Asking>(each, study_->words, context_.turn_page)});
    }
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
    attempt.task = part.name;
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
        if (part.quiz_passed < part.quiz.size()) {
            const QuizQuestion& quiz = part.quiz[part.quiz_passed];
            return as_form(choice_question({quiz.ask, quiz.ask, quiz.options, quiz.correct, words.choose}), form::quiz,
                           part.quiz_passed, attempt);
        }
        const bool due = step->phase == phase::main && (!scanner_started_ || (step->opens_block && !block_released_));
        if (due && !study_->equipment.scanner_key.empty()) {
            on_turned_ = [this] { scanner_started_ = block_released_ = true; };
            return std::make_unique<ScannerNotice>(words, key_named(study_->equipment.scanner_key));
        }
    }
    if (step->trial > 0) attempt.type = part.type;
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
        for (const Part& part : parts_) {
            if (part.type != form_type().name) results.push_back(part.run->summary());
        }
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
    const auto part = std::ranges::find_if(parts_, [&](const Part& each) { return each.name == attempt.task; });
    if (part == parts_.end()) return;
    if (attempt.phase != form::quiz) {
        part->run->add(attempt);
    } else if (attempt.as<Answer>().correct == true) {
        ++part->quiz_passed;
        part->explanation.reset();
    } else if (part->quiz_passed < part->quiz.size()) {
        part->explanation = part->quiz[part->quiz_passed].explanation;
    }
    if (attempt.is_finished_trial()) {
        ++trials_;
        part->begun = true;
        block_released_ = false;
    }
}

std::string Agenda::half_learnt() const {
    for (const Part& part : parts_) {
        if (part.begun && !part.run->done() && std::ranges::find(study_->types, part.type, &TaskType::name)->is_learnt)
            return part.name;
    }
    return {};
}

Progress Agenda::progress() const {
    double earned = 0;
    for (const Part& part : parts_) earned += part.run->money();
    return {trials_, study_->pay.total(earned),
            std::ranges::all_of(parts_, [](const Part& part) { return part.run->done(); }), consented_ == false};
}

}  // namespace stakes
