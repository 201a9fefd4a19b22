#pragma once

#include <functional>

#include "engine/session/recorder.hpp"
#include "engine/session/setup.hpp"

namespace stakes {

// The order of a session: consent, questions, questionnaires, each task with its quiz, questionnaires, debrief, closing
// screen.
class Agenda {
public:
    explicit Agenda(const SessionSetup& setup);

    // Null after the closing screen. Fills in the attempt's task and type.
    std::unique_ptr<Step> next(Attempt& attempt);
    void add(const Attempt& attempt);
    Progress progress() const;
    // The name of a task that is learnt, and has been begun but not finished. Empty if there is none.
    std::string half_learnt() const;
    const std::string& turn_page() const { return context_.turn_page; }

private:
    struct Part {
        std::string name;
        std::string type;
        std::unique_ptr<Run> run;
        std::span<const QuizQuestion> quiz;
        bool begun = false;
        std::size_t quiz_passed = 0;
        std::optional<std::string> explanation;
    };

    void add_tasks();
    void add_questionnaires(std::string_view when);
    std::unique_ptr<Step> opening(Attempt& attempt);
    std::unique_ptr<Step> from_task(Part& part, Attempt& attempt);
    std::unique_ptr<Step> ending();
    std::unique_ptr<Step> page(std::string text, std::function<void()> on_turned);

    const SessionSetup* setup_;
    const Study* study_;
    TaskContext context_;
    std::vector<Part> parts_;
    std::function<void()> on_turned_;  // of the agenda's own page, while one is up
    std::size_t consent_pages_ = 0;
    std::optional<bool> consented_;
    std::size_t answered_ = 0;

    std::size_t debrief_pages_ = 0;
    int trials_ = 0;
    bool scanner_started_ = false;
    bool block_released_ = false;
    bool closed_ = false;
};

}  // namespace stakes
