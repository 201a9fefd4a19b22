#include "app/lab/answers.hpp"

#include "engine/session/asking.hpp"
#include "engine/store/attempts.hpp"
#include "engine/store/session_rows.hpp"

namespace stakes {
namespace {

struct AnswerRow {
    std::int64_t session = 0;
    std::string participant;
    std::string questionnaire;
    Answer answer;

    void describe(RecordVisitor& visitor) {
        visitor.column(session_column, session);
        visitor.column({"participant", "The ID as typed; a repeat visit adds its number"}, participant);
        visitor.column({"questionnaire", "Its name in the design"}, questionnaire);
        answer.describe(visitor);
    }
};

std::string score_name(const ItemSet& scale) { return "score_" + scale.name; }

}  // namespace

Sample Answered::item_scores() const {
    Sample scores;
    for (const Answer& answer : answers) scores.push_back(answer.score);
    return scores;
}

std::vector<Answered> answered_in(const Study& study, std::span<const Attempt> records) {
    std::vector<Answered> all;
    for (const Questionnaire& questionnaire : study.questionnaires) {
        Asking asking(questionnaire, study.words);
        for (const Attempt& record : records) {
            if (record.phase == form::questionnaire && record.task == questionnaire.name) asking.add(record);
        }
        if (!asking.answers().empty() && !asking.answers()[0].question.empty())
            all.push_back({&questionnaire, asking.answers()});
    }
    return all;
}

Answers load_answers(Store& store, const Selection& selection) {
    Answers answers;
    for (const Session& session : selection.sessions) {
        if (selection.left_out.contains(session.id) || session.kind == kind::simulated) continue;
        const Study& study = selection.designs.at(session.design);
        if (!study.questionnaires.empty())
            answers[session.id] = answered_in(study, load_records(store, session.id, Records::outside_main_trials));
    }
    return answers;
}

Names score_names(const Study& study) {
    Names names;
    for (const Questionnaire& questionnaire : study.questionnaires) {
        for (const ItemSet& scale : questionnaire.scales()) names.push_back(score_name(scale));
    }
    return names;
}

Names score_names(const Selection& selection) {
    Names names;
    for (const auto& [id, study] : selection.designs) add_missing(names, score_names(study));
    return selection.kind == kind::simulated ? Names() : names;
}

Sample scores_of(std::span<const Answered> answered, const Names& names) {
    Sample scores(names.size(), missing);
    for (const Answered& each : answered) {
        const Sample items = each.item_scores();
        for (const ItemSet& scale : each.questionnaire->scales())
            scores.at(index_of(names, score_name(scale))) = each.questionnaire->score_on(scale, items);
    }
    return scores;
}

const Columns& answer_columns() { return columns_of<AnswerRow>(); }

Table answers_table(const Selection& selection, const Answers& answers, bool with_text) {
    Table table(names_of(answer_columns()));
    for (const auto& [session, answered] : answers) {
        for (const auto& [questionnaire, given] : answered) {
            for (std::size_t item = 0; item < given.size() && !given[item].question.empty(); ++item) {
                AnswerRow record{session, selection.session(session).label(), questionnaire->name, given[item]};
                if (!with_text && questionnaire->items[item].form() == Item::Kind::text &&
                    !record.answer.answer.empty())
                    record.answer.answer = "(in a private export)";
                Row row;
                append_cells(row, std::move(record));
                table.add(row);
            }
        }
    }
    return table;
}

Table scores_table(const Selection& selection, const Answers& answers) {
    const Names names = score_names(selection);
    Names columns{"participant", std::string(session_column.name)};
    columns.insert(columns.end(), names.begin(), names.end());
    Table table(columns);
    for (const auto& [session, answered] : answers) {
        if (answered.empty() || names.empty()) continue;
        Row row{selection.session(session).label(), session};
        for (const double score : scores_of(answered, names)) row.emplace_back(score);
        table.add(row);
    }
    return table;
}

}  // namespace stakes
