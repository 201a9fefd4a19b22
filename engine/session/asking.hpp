#pragma once

#include "engine/session/forms.hpp"

namespace stakes {

// One participant's way through a questionnaire. After going back, the latest answer to an item holds.
class Asking : public Run {
public:
    Asking(const Questionnaire& questionnaire, const SessionWords& words, std::string turn_page = {});

    std::unique_ptr<Step> next(int step) override;
    void add(const Attempt& attempt) override;
    bool done() const override { return at_ > answers_.size(); }
    double money() const override { return 0; }
    std::string summary() const override { return {}; }

    // By item. One that was not reached names no question.
    const std::vector<Answer>& answers() const { return answers_; }

private:
    const Questionnaire* questionnaire_;
    const SessionWords* words_;
    std::string turn_page_;
    bool introduced_;
    std::size_t at_ = 0;
    std::vector<Answer> answers_;
};

}  // namespace stakes
