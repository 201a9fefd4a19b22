#include "experiments/bandit/trial.hpp"

#include <algorithm>

#include "experiments/bandit/record.hpp"
#include "stimuli/cards.hpp"
#include "stimuli/meter.hpp"
#include "stimuli/palette.hpp"

namespace stakes::bandit {
namespace {

constexpr int half_turn_frames = 6;

Side side_of(int position, int count) {
    const float from_middle = deck_box(position, count).centre.x - deck_box(0, 1).centre.x;
    if (std::abs(from_middle) <= 1) return Side::middle;
    return from_middle < 0 ? Side::left : Side::right;
}

}  // namespace

int Trial::position_of(const Press& press) const {
    const std::vector<Key>& keys = setup_.layout->keys;
    const int count = static_cast<int>(keys.size());
    const bool own_buttons = std::ranges::any_of(keys, is_button);
    for (int position = 0; position < count; ++position) {
        if (press.key == keys[position] || (!own_buttons && press.key == button_key(position))) return position;
        if (wants(press.key) && press.target == position + 1) return position;
    }
    return -1;
}

Key Trial::key_for(int deck) const {
    const Layout& layout = *setup_.layout;
    return layout.keys[std::ranges::find(layout.deck_at, deck) - layout.deck_at.begin()];
}

bool Trial::step(const Tick& tick, Attempt& attempt) {
    frame_ = tick.frame;
    if (chosen_ < 0) {
        if (const auto press = window_.response(tick, [&](const Press& each) { return position_of(each) >= 0; }))
            choose(*press, attempt);
        return true;
    }
    // The face waits for the commit, so that no crash can make anyone draw a card that they have seen.
    if (face_frame_ == never && frame_ >= wake() && !tick.situation.unsaved) face_frame_ = frame_;
    return face_frame_ == never || frame_ < wake();
}

int Trial::wake() const {
    if (chosen_ < 0) return never;
    return face_frame_ == never ? chosen_frame_ + half_turn_frames
                                : face_frame_ + half_turn_frames + to_frames(setup_.design->reveal_seconds);
}

void Trial::choose(const Press& press, Attempt& attempt) {
    const Design& design = *setup_.design;
    const int count = design.deck_count();
    chosen_ = position_of(press);
    chosen_frame_ = frame_;
    const int deck = setup_.layout->deck_at[chosen_];
    card_ = setup_.card(deck);
    attempt.accept(press);
    attempt.conclude(Record{.choice = design.decks[deck].name,
                            .side = side_of(chosen_, count),
                            .position = chosen_ + 1,
                            .reward = design.shown(card_),
                            .adjusted_reward = card_,
                            .total = design.shown(setup_.total + card_, trial),
                            .optimal = setup_.optimal ? std::optional(setup_.optimal(deck)) : std::nullopt,
                            .rt_ms = to_ms(press.time_ns - window_.onset_ns()),
                            .decks = count,
                            .reward_min = design.shown(design.reward_min),
                            .reward_max = design.shown(design.reward_max),
                            .onset_ns = window_.onset_ns(),
                            .press_ns = press.time_ns});
}

float Trial::turn() const {
    const bool face_up = face_frame_ != never;
    const int frames = std::min(frame_ - (face_up ? face_frame_ : chosen_frame_) + 1, half_turn_frames);
    return static_cast<float>(frames + (face_up ? half_turn_frames : 0)) / (2 * half_turn_frames);
}

void Trial::draw(Scene& scene) const {
    const Design& design = *setup_.design;
    const Words& words = design.words;
    const bool face_up = face_frame_ != never;
    scene.background = palette::background;
    scene.write(words.prompt, {-110, -290},
                {.size = 42,
                 .colour = chosen_ < 0 ? palette::ink : palette::faint_ink,
                 .weight = 700,
                 .wrap = 720,
                 .most_height = 70});
    for (int position = 0; position < design.deck_count(); ++position) {
        draw_deck(scene, position, design.deck_count(), setup_.layout->key_labels[position],
                  position == chosen_ ? turn() : 0, plain(design.shown(card_), 3));
    }
    const double before = design.shown(setup_.total, trial - 1);
    draw_meter(scene, {design.shown(setup_.criterion, setup_.trials), before,
                       face_up ? design.shown(setup_.total + card_, trial) : before, words.bonus, words.yes, words.no,
                       design.shown(design.reward_min) < 0});
    scene.write(fill(phase == phase::main ? words.progress : words.practice,
                     {{"trial", plain(trial)}, {"trials", plain(setup_.trials)}}),
                {-110, 344}, {.size = 19, .colour = palette::soft_ink, .weight = 500});
    if (frame_ == 0) scene.event = Event::onset;
    if (chosen_ >= 0 && frame_ == chosen_frame_) scene.event = Event::response;
    if (frame_ == face_frame_) scene.event = Event::feedback;
    scene.patch_lit = face_up;
}

}  // namespace stakes::bandit
