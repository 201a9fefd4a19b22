#pragma once

#include "app/lab/selection.hpp"
#include "engine/session/forms.hpp"

namespace stakes {

// The answers that held when a questionnaire was left.
struct Answered {
    const Questionnaire* questionnaire;
    std::vector<Answer> answers;  // by item

    Sample item_scores() const;
};

// From a session's records. Only the questionnaires that it began.
std::vector<Answered> answered_in(const Study& study, std::span<const Attempt> records);

// By session, for those that the selection uses.
using Answers = std::map<std::int64_t, std::vector<Answered>>;
Answers load_answers(Store& store, const Selection& selection);

// Names every score of a design, or of those of a selection's sessions.
Names score_names(const Study& study);
Names score_names(const Selection& selection);
// NaN where a score is lacking.
Sample scores_of(std::span<const Answered> answered, const Names& names);

// A row for each item that was reached. Free text could name someone, so it needs `with_text`.
Table answers_table(const Selection& selection, const Answers& answers, bool with_text);
const Columns& answer_columns();
// A row for each session that began a questionnaire.
Table scores_table(const Selection& selection, const Answers& answers);

}  // namespace stakes
