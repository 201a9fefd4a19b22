#include "experiments/bandit/trial.hpp"

#include <algorithm>

#include "engine/core/random.hpp"
#include "stimuli/cards.hpp"

namespace stakes::bandit {
namespace {

Side side_of(int position, int count) {
    const float from_middle = deck_box(position, count).centre.x - deck_box(0, 1).centre.x;
    if (std::abs(from_middle) <= 1) return Side::middle;
    return from_middle < 0 ? Side::left : Side::right;
}

}  // namespace

std::pair<double, double> gain_and_loss(const Design& design, const Card& card) {
    const double net = design.shown(card.net);
    const double loss =
        design.has_losses() ? std::max(design.shown(card.loss, 0) + std::max(0.0, -design.shift), -net) : 0;
    return {std::round((net + loss) * 1e6) / 1e6, loss};
}

Trial::Trial(TableTop& table, std::string_view in_phase)
    : table_(&table),
      design_(&table.design),
      turn_(table.dealer.turn()),
      half_turn_(frames(half_turn_seconds)),
      reveal_(frames(design_->reveal_seconds)),
      lost_(*table.apparatus) {
    phase = in_phase;
    trial = table.dealer.played() + 1;
    const Timing& timing = design_->timing;
    const auto jittered = [&](const Numbers& span, std::string_view purpose) {
        return span.empty() ? 0
                            : Random(table.seed, purpose, trial, phase == phase::main ? 0 : 1)
                                  .between(frames(span.front()), frames(span.back()));
    };
    if (timing.deadline_seconds) deadline_ = frames(*timing.deadline_seconds);
    wait_ = std::max(half_turn_, jittered(timing.wait_seconds, "wait"));
    gap_ = jittered(timing.gap_seconds, "gap");
    for (const int deck : turn_.decks) symbols_.at(deck) = &table.symbol_of(deck);
    totals_.fill(design_->shown(table.dealer.seen().total, table.dealer.seen().cards));
    if (table.apparatus->visible) write_texts();
}

int Trial::position_of(const Press& press) const {
    const std::vector<Key>& keys = table_->keys;
    const bool own_buttons = std::ranges::any_of(keys, is_button);
    for (int position = 0; position < std::ssize(turn_.decks); ++position) {
        const bool pressed = press.key == keys[position] || (!own_buttons && press.key == button_key(position));
        if ((pressed || (wants(press.key) && press.target == position + 1)) && turn_.allows(turn_.decks[position]))
            return position;
    }
    return -1;
}

Key Trial::key_for(int deck) const {
    return table_->keys.at(std::ranges::find(turn_.decks, deck) - turn_.decks.begin());
}

bool Trial::is_shown(int deck) const {
    return chosen_ != Dealer::miss &&
           (turn_.feedback == Feedback::complete || (turn_.feedback == Feedback::chosen && deck == chosen_));
}

bool Trial::step(const Tick& tick, Attempt& attempt) {
    frame_ = tick.frame;
    time_flips(tick);
    if (!busy()) {
        await_choice(tick, attempt);
        return true;
    }
    // The face waits for the commit, so that no crash can make anyone draw a card that they have seen.
    if (face_frame_ == never && frame_ >= wake() && !tick.situation.unsaved) face_frame_ = frame_;
    const bool goes_on = face_frame_ == never || frame_ < end_frame();
    // On every frame, since Escape can end the trial on any. Nobody escapes from a simulation.
    ending_.dropped_frames = lost_.count();
    if (!goes_on || table_->apparatus->visible) attempt.amend<Record>(ending_);
    return goes_on;
}

int Trial::wake() const {
    if (!busy()) return deadline_ == never ? never : deadline_ + 1;
    if (face_frame_ == never) return decided_frame_ + wait_;
    if (shows_loss_ && frame_ < loss_frame()) return loss_frame();
    return end_frame();
}

int Trial::end_frame() const {
    return std::max(blank_frame(), frames(design_->timing.trial_seconds.value_or(0))) + gap_;
}

int Trial::blank_frame() const {
    if (chosen_ == Dealer::miss) return face_frame_ + frames(design_->timing.miss_seconds);
    return loss_frame() + (shows_loss_ ? reveal_ : 0);
}

void Trial::time_flips(const Tick& tick) {
    const bool has_feedback = face_frame_ != never && (chosen_ == Dealer::miss || is_shown(chosen_));
    for (const Flip& flip : tick.flips) {
        if (flip.frame < 0) continue;
        lost_.add(flip, deadline_ != never || flip.frame >= decided_frame_);
        if (!flip.shown() || !has_feedback) continue;
        if (!ending_.feedback_ns && flip.frame >= face_frame_) ending_.feedback_ns = flip.time_ns;
        if (!ending_.loss_ns && shows_loss_ && flip.frame >= loss_frame()) ending_.loss_ns = flip.time_ns;
    }
}

// The deadline goes by the times of the flips, so that a press made in time counts however late it is reported.
void Trial::await_choice(const Tick& tick, Attempt& attempt) {
    const auto press = window_.response(tick, [&](const Press& each) { return position_of(each) >= 0; });
    if (deadline_ == never) return press ? choose(*press, attempt) : void();
    const Nanoseconds period = period_of(tick.frame_hz);
    const Nanoseconds closes = window_.onset_ns() + deadline_ * period;
    if (press && press->time_ns < closes) return choose(*press, attempt);
    const auto is_past = [&](const Flip& flip) {
        return flip.shown() && flip.frame > 0 && flip.time_ns > closes - period / 2;
    };
    const bool reports_dried_up = frame_ > deadline_ + frames(1);
    if (!press && !reports_dried_up && std::ranges::none_of(tick.flips, is_past)) return;
    decided_frame_ = face_frame_ = frame_;
    attempt.conclude(record_of_turn());
}

// As far as a miss has one.
Record Trial::record_of_turn() const {
    Record record{.total = totals_[2],
                  .decks = design_->deck_count(),
                  .reward_min = design_->shown(design_->reward_min),
                  .reward_max = design_->shown(design_->reward_max)};
    if (window_.has_opened()) record.onset_ns = window_.onset_ns();
    if (table_->uses.any()) record.particulars = particulars();
    return record;
}

Particulars Trial::particulars() const {
    const Uses& uses = table_->uses;
    const Dealer& dealer = table_->dealer;
    Particulars own;
    if (uses.games) std::tie(own.game, own.game_trial) = std::pair(turn_.game + 1, turn_.trial + 1);
    if (uses.kinds) own.game_kind = dealer.game_kind()->name;
    if (uses.stages) own.stage = turn_.stage + 1;
    if (uses.transfer) own.transfer = turn_.transfer;
    if (uses.offers) own.offer = dealer.offering().name;
    if (uses.forced) own.forced = turn_.forced >= 0;
    if (uses.misses) own.missed = chosen_ == Dealer::miss;
    if (uses.losses && is_shown(chosen_)) std::tie(own.gain, own.loss) = gain_and_loss(*design_, cards_.at(chosen_));
    if (uses.symbols && chosen_ != Dealer::miss) own.symbol = symbols_.at(chosen_)->name;
    for (int deck = 0; uses.expected && deck < design_->deck_count(); ++deck)
        own.expected.at(deck) = design_->shown(dealer.mean_if(deck, chosen_));
    for (std::size_t at = 0; uses.options && at < turn_.decks.size(); ++at) {
        const int deck = turn_.decks[at];
        own.options.at(at) = design_->decks[deck].name;
        if (uses.outcomes && is_shown(deck)) own.outcomes.at(at) = design_->shown(cards_.at(deck).net);
    }
    return own;
}

void Trial::choose(const Press& press, Attempt& attempt) {
    Dealer& dealer = table_->dealer;
    const int position = position_of(press);
    decided_frame_ = frame_;
    chosen_ = turn_.decks[position];
    cards_ = dealer.cards_if(chosen_);
    const Card& card = cards_.at(chosen_);

    if (is_shown(chosen_)) {
        totals_[2] = design_->shown(dealer.seen().total + card.net, dealer.seen().cards + 1);
        totals_[1] = totals_[2] + (table_->uses.losses ? gain_and_loss(*design_, card).second : 0);
    }
    shows_loss_ = table_->uses.losses && std::ranges::any_of(turn_.decks, [&](int deck) {
                      return is_shown(deck) && gain_and_loss(*design_, cards_.at(deck)).second > 0;
                  });

    Record record = record_of_turn();
    record.choice = design_->decks[chosen_].name;
    record.side = side_of(position, static_cast<int>(turn_.decks.size()));
    record.position = position + 1;
    if (!turn_.transfer) record.adjusted_reward = card.net;
    if (is_shown(chosen_)) record.reward = design_->shown(card.net);

    if (phase == phase::main && turn_.forced < 0) record.optimal = dealer.is_optimal(chosen_);

    record.rt_ms = to_ms(press.time_ns - window_.onset_ns());
    record.press_ns = press.time_ns;
    attempt.accept(press);
    attempt.conclude(std::move(record));
    if (table_->apparatus->visible) write_texts();
}

}  // namespace stakes::bandit
