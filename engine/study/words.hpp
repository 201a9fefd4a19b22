#pragma once

#include "engine/core/settings.hpp"

namespace stakes {

// What participants read outside the tasks.
struct SessionWords {
    std::string turn_page = "Press {key} to go on";
    std::string consent_title = "Taking part";
    std::string agree = "I agree to take part";
    std::string decline = "I do not want to take part";
    std::string declined = "Thank you\nNothing more will be asked of you. Please call the experimenter.";
    std::string choose = "Press the number of your answer, or click it";
    std::string type_number = "Type a number from {min} to {max}, then press Enter";
    std::string no_answer = "Prefer not to say";
    std::string skip_number = "Leave it empty if you prefer not to say";
    std::string not_whole = "This needs a whole number from {min} to {max}. Backspace deletes.";
    std::string not_number = "This needs a number from {min} to {max}, in steps of {step}. Backspace deletes.";
    std::string item_progress = "{item} of {items}";
    std::string slide = "Click the line, or use ← and → or a digit. Then press Enter";
    std::string type_text = "Type your answer, then press Enter";
    std::string back = "↑ Back";
    std::string skip = "↓ Skip";
    std::string next = "Next";
    std::string last_item = "That was the last question\nYou can still go back and change your answers.";
    std::string wrong_answer = "Not quite\n{explanation}";
    std::string scanner = "Please keep still\nThe task starts with the scanner.";
    std::string paused = "Paused\nNothing is lost. You can go on when you are ready.";
    std::string held = "Paused\nThe experimenter has paused the session. Please wait.";
    std::string disk_trouble =
        "Please call the experimenter\nThe disk is full, read-only or locked. Your answers are being held, and the "
        "session goes on once they are saved.";
    std::string stop = "Stop the session?\nEverything so far is saved, and the session can be resumed.";
    std::string stop_keys = "Press {yes} to stop, or {no} to go on";
    std::string closing = "Thank you!\n{results}\n\nYour payment: {pay}";
    std::string closing_footer = "You have finished. Please call the experimenter.";

    void describe(SettingVisitor& visitor);
};

}  // namespace stakes
