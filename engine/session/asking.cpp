#include "engine/session/asking.hpp"

#include "engine/session/items.hpp"
#include "stimuli/page.hpp"

namespace stakes {

Asking::Asking(const Questionnaire& questionnaire, const SessionWords& words, std::string turn_page)
    : questionnaire_(&questionnaire),
      words_(&words),
      turn_page_(std::move(turn_page)),
      introduced_(questionnaire.intro.empty()),
      answers_(questionnaire.items.size()) {}

std::unique_ptr<Step> Asking::next(int /*step*/) {
    if (!introduced_) return std::make_unique<Page>(questionnaire_->intro, turn_page_);
    return item_screen({questionnaire_, at_, at_ < answers_.size() ? answers_[at_] : Answer(), words_, turn_page_});
}

void Asking::add(const Attempt& attempt) {
    if (attempt.trial == 0) {
        introduced_ = true;
    } else if (attempt.outcome == went_back) {
        at_ -= at_ > 0 ? 1 : 0;
    } else if (++at_ <= answers_.size()) {
        answers_[at_ - 1] = attempt.as<Answer>();
    }
}

}  // namespace stakes
