#include <algorithm>

#include "experiments/bandit/trial.hpp"
#include "stimuli/cards.hpp"
#include "stimuli/meter.hpp"
#include "stimuli/palette.hpp"

namespace stakes::bandit {
namespace {

Mood mood_of(const Design& design, const Card& card) {
    const double middle = (design.reward_min + design.reward_max) / 2;
    return card.net > middle ? Mood::happy : card.net < middle ? Mood::sad : Mood::neutral;
}

void draw_fixation(Scene& scene) {
    scene.present("fixation");
    scene.boxes.push_back({{}, 36, 4, 0, palette::ink});
    scene.boxes.push_back({{}, 4, 36, 0, palette::ink});
}

void draw_miss(Scene& scene, std::string_view words) {
    constexpr Colour red = rgb(0xE5484D);
    scene.present("miss");
    scene.paint("×", {0, -30}, {.size = 300, .colour = red, .weight = 500});
    scene.write(words, {0, 150}, {.size = 36, .colour = red, .weight = 700, .wrap = 860, .most_height = 100});
}

}  // namespace

void Trial::write_texts() {
    const Words& words = design_->words;
    texts_.progress = fill(phase == phase::main ? words.progress : words.practice, {{"trial", plain(turn_.trial + 1)},
                                                                                    {"trials", plain(turn_.trials)},
                                                                                    {"game", plain(turn_.game + 1)},
                                                                                    {"games", plain(design_->games)}});
    for (std::size_t at = 0; at < totals_.size(); ++at)
        texts_.totals.at(at) = fill(words.total, {{"total", plain(totals_.at(at), 2)}});
    for (const int deck : turn_.decks) {
        const auto [gain, loss] = gain_and_loss(*design_, cards_.at(deck));
        texts_.faces.at(deck) = (table_->uses.losses ? "+" : "") + plain(gain, 3);
        texts_.losses.at(deck) = loss > 0 ? "−" + plain(loss, 3) : "";
    }
}

int Trial::stage() const {
    if (face_frame_ == never) return 0;
    return shows_loss_ && frame_ < loss_frame() ? 1 : 2;
}

float Trial::turn() const {
    const bool face_up = face_frame_ != never;
    const int began = face_up ? face_frame_ : decided_frame_ + wait_ - half_turn_;
    return static_cast<float>(std::clamp(frame_ - began + 1, 0, half_turn_) + (face_up ? half_turn_ : 0)) /
           static_cast<float>(2 * half_turn_);
}

void Trial::draw_decks(Scene& scene, float middle) const {
    // A card that turns at once shows the choice by itself.
    const bool marks = turn_.feedback != Feedback::chosen || table_->uses.outcomes || wait_ > half_turn_;
    const auto count = static_cast<int>(turn_.decks.size());
    for (int position = 0; position < count; ++position) {
        const int deck = turn_.decks[position];
        Face face{texts_.faces.at(deck)};
        if (stage() == 2) face.loss = texts_.losses.at(deck);
        if (design_->show.faces == "smileys") face.mood = mood_of(*design_, cards_.at(deck));
        draw_deck(scene, {position, count, middle, symbols_.at(deck),
                          turn_.allows(deck) ? table_->key_labels[position] : std::string_view(),
                          is_shown(deck) ? turn() : 0, face, marks && deck == chosen_});
    }
}

void Trial::draw_score(Scene& scene) const {
    const Words& words = design_->words;
    const Show& show = design_->show;
    const double total = totals_.at(stage());
    const double before = stage() == 2 && shows_loss_ ? totals_[1] : totals_[0];
    if (show.meter)
        draw_meter(scene, {table_->goal, design_->shown(design_->start_total, 0), before, total,
                           design_->shown(design_->reward_min) < 0, show.total});
    if (show.total && !show.meter)
        scene.write(texts_.totals.at(stage()), {0, -350}, {.size = 26, .colour = palette::ink, .weight = 600});
    if (table_->shows_bonus) draw_bonus_sign(scene, total >= table_->goal, words.bonus, words.yes, words.no);
}

void Trial::draw(Scene& scene) const {
    const Words& words = design_->words;
    const bool is_miss = busy() && chosen_ == Dealer::miss;
    const bool has_feedback = face_frame_ != never && (is_miss || is_shown(chosen_));
    scene.background = palette::background;
    if (face_frame_ != never && frame_ >= blank_frame()) return draw_fixation(scene);
    if (frame_ == 0) scene.event = Event::onset;
    if (frame_ == decided_frame_) scene.event = Event::response;
    if (frame_ == face_frame_ && has_feedback) scene.event = Event::feedback;
    scene.patch_lit = has_feedback;
    if (is_miss) return draw_miss(scene, words.too_slow);

    const float middle = design_->show.meter || table_->shows_bonus ? beside_meter : 0;
    scene.write(turn_.forced < 0 ? words.prompt : words.forced, {middle, -290},
                {.size = 42,
                 .colour = busy() ? palette::faint_ink : palette::ink,
                 .weight = 700,
                 .wrap = 720,
                 .most_height = 70});
    draw_decks(scene, middle);
    draw_score(scene);
    scene.write(texts_.progress, {middle, 344}, {.size = 19, .colour = palette::soft_ink, .weight = 500});
}

}  // namespace stakes::bandit
