#include "engine/session/notices.hpp"

#include <algorithm>

namespace stakes {

PauseNotice::PauseNotice(const SessionWords& words, const std::string& footer)
    : Page(words.paused, footer), words_(&words) {
    phase = phase::pause;
}

bool PauseNotice::step(const Tick& tick, Attempt& attempt) {
    now_ = tick.situation;
    return calls_for_pause(now_) || Page::step(tick, attempt);
}

void PauseNotice::draw(Scene& scene) const {
    if (!now_.disk_trouble && !now_.held) return Page::draw(scene);
    draw_page(scene, now_.disk_trouble ? words_->disk_trouble : words_->held, "");
}

StopQuestion::StopQuestion(const SessionWords& words, const Apparatus& apparatus, bool& stop)
    : Page(words.stop, fill(words.stop_keys, {{"yes", apparatus.label(Key::y)}, {"no", apparatus.label(Key::n)}})),
      stop_(&stop) {
    phase = phase::pause;
}

bool StopQuestion::step(const Tick& tick, Attempt& /*attempt*/) {
    const auto answer = std::ranges::find_if(tick.presses, [&](const Press& press) { return answered_by(press.key); });
    if (answer == tick.presses.end()) return true;
    *stop_ = answer->key == Key::y;
    return false;
}

ScannerNotice::ScannerNotice(const SessionWords& words, Key key) : Page(words.scanner, ""), key_(key) {
    deaf_seconds = 0;
}

ClosingNotice::ClosingNotice(std::string text, std::string footer, bool pilot)
    : Page(std::move(text), std::move(footer)) {
    if (!pilot) deaf_seconds = 10;
}

bool ClosingNotice::step(const Tick& tick, Attempt& attempt) {
    return std::ranges::count(tick.presses, Key::escape, &Press::key) == 0 && Page::step(tick, attempt);
}

}  // namespace stakes
