#include "engine/study/words.hpp"

namespace stakes {

void SessionWords::describe(SettingVisitor& visitor) {
    visitor.field(wording("turn_page", "At the foot of a page.", {"key"}), &turn_page);
    visitor.field(wording("consent_title", "Above the consent question."), &consent_title);
    visitor.field(wording("agree", "The answer that gives consent."), &agree);
    visitor.field(wording("decline", "The answer that withholds it."), &decline);
    visitor.field(wording("declined", "The page after consent is withheld."), &declined);
    visitor.field(wording("choose", "At the foot of a question with options."), &choose);
    visitor.field(wording("type_number", "At the foot of a question that takes a number.", {"min", "max"}),
                  &type_number);
    visitor.field(wording("no_answer", "The last option of every demographic question."), &no_answer);
    visitor.field(wording("skip_number", "Under the box for a number."), &skip_number);
    visitor.field(wording("not_whole", "In its place, when what is typed cannot be taken.", {"min", "max"}),
                  &not_whole);
    visitor.field(wording("not_number", "The same, where decimals are allowed.", {"min", "max", "step"}), &not_number);
    visitor.field(wording("item_progress", "Above each item of a questionnaire.", {"item", "items"}), &item_progress);
    visitor.field(wording("slide", "At the foot of a slider."), &slide);
    visitor.field(wording("type_text", "At the foot of an item that takes free text."), &type_text);
    visitor.field(wording("back", "On the button, and for the Up key, that goes back an item."), &back);
    visitor.field(wording("skip", "On the button, and for the Down key, that leaves one unanswered."), &skip);
    visitor.field(wording("next", "On the button that confirms a slider or a text."), &next);
    visitor.field(wording("last_item", "The page after a questionnaire."), &last_item);
    visitor.field(wording("wrong_answer", "The page after a wrong quiz answer.", {"explanation"}), &wrong_answer);
    visitor.field(wording("scanner", "While waiting for the scanner."), &scanner);
    visitor.field(wording("paused", "After the window lost the keyboard."), &paused);
    visitor.field(wording("held", "While the experimenter has paused the session."), &held);
    visitor.field(wording("disk_trouble", "While data cannot be saved."), &disk_trouble);
    visitor.field(wording("stop", "After Escape."), &stop);
    visitor.field(wording("stop_keys", "At the foot of that page.", {"yes", "no"}), &stop_keys);
    visitor.field(wording("closing", "The last page.", {"results", "pay"}), &closing);
    visitor.field(wording("closing_footer", "At the foot of the last page."), &closing_footer);
}

}  // namespace stakes
