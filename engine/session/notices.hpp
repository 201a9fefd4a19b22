#pragma once

#include "engine/core/task.hpp"
#include "engine/study/words.hpp"
#include "stimuli/page.hpp"

namespace stakes {

inline bool calls_for_pause(const Situation& now) { return now.unfocused || now.held || now.disk_trouble; }

// Stays until whatever caused it is over and the participant is ready.
class PauseNotice : public Page {
public:
    PauseNotice(const SessionWords& words, const std::string& footer);
    bool step(const Tick& tick, Attempt& attempt) override;
    void draw(Scene& scene) const override;
    bool busy() const override { return true; }

private:
    const SessionWords* words_;
    Situation now_;
};

class StopQuestion : public Page {
public:
    StopQuestion(const SessionWords& words, const Apparatus& apparatus, bool& stop);
    bool step(const Tick& tick, Attempt& attempt) override;
    bool answered_by(Key key) const override { return key == Key::y || key == Key::n || key == Key::escape; }
    bool busy() const override { return true; }

private:
    bool* stop_;
};

class ScannerNotice : public Page {
public:
    ScannerNotice(const SessionWords& words, Key key);
    bool answered_by(Key key) const override { return key == key_; }

private:
    Key key_;
};

// The window hides the experimenter's results, so a participant's stray press must not close it.
class ClosingNotice : public Page {
public:
    ClosingNotice(std::string text, std::string footer, bool pilot);
    bool step(const Tick& tick, Attempt& attempt) override;
    bool wants(Key key) const override { return key == Key::escape; }
    bool busy() const override { return true; }
};

}  // namespace stakes
