#include "experiments/bandit/dealer.hpp"

#include <algorithm>
#include <numeric>

#include "engine/core/random.hpp"

namespace stakes::bandit {

Dealer::Dealer(const Design& design, std::uint64_t seed, std::vector<int> order)
    : design_(&design),
      seed_(seed),
      order_(std::move(order)),
      offerings_(design.offerings()),
      schedule_(design, seed),
      plans_(design.rewards_planning()),
      by_trial_(design.schedule == "trial"),
      by_draw_(design.by_draw()),
      as_listed_(design.sides == "fixed"),
      earned_{design.start_total},
      seen_(earned_) {
    std::vector<int> listed(design.decks.size());
    std::iota(listed.begin(), listed.end(), 0);
    if (order_.empty()) order_ = listed;
    circles_.assign(listed.size(), listed);
    for (const Offering& offering : std::span(offerings_).first(design.offers.size())) {
        for (const int deck : offering.decks) circles_[deck] = offering.decks;
    }
    open_game();
}

void Dealer::open_game() {
    used_ = {};
    shift_ = 0;
    has_chosen_ = false;
    turn_.stage = 0;
    open_stage();
    plan(false, schedule_.trials());
    if (const GameKind* kind = schedule_.kind()) {
        Names forced = kind->forced;
        Random(seed_, "forced", turn_.game).shuffle(forced);
        for (std::size_t at = 0; at < forced.size(); ++at) slots_[at].forced = design_->deck_named(forced[at]);
    }
    lay_out();
}

void Dealer::open_stage() {
    const Reversal& reversal = design_->reversal;
    if (reversal.correct.empty()) return;
    Random random(seed_, "stage", turn_.game, turn_.stage);
    const auto drawn = [&](const Numbers& span) {
        return span.empty() ? 0 : random.between(static_cast<int>(span.front()), static_cast<int>(span.back()));
    };
    correct_ = 0;
    misleads_.assign(drawn(reversal.correct), 0);
    std::fill_n(misleads_.begin(), drawn(reversal.misleading), 1);
    random.shuffle(misleads_);
}

void Dealer::plan(bool transfer, int trials) {
    Random random(seed_, "offers", turn_.game, transfer ? 1 : 0);
    std::vector<Slot> round;
    for (int offer = 0; offer < std::ssize(offerings_); ++offer) {
        if (offerings_[offer].transfer == transfer)
            round.insert(round.end(), offerings_[offer].times, {offer, 0, offerings_[offer].forced});
    }
    slots_.clear();
    while (std::ssize(slots_) < trials) {
        random.shuffle(round);
        slots_.insert(slots_.end(), round.begin(), round.end());
    }
    slots_.resize(trials);
    turn_.transfer = transfer;
    turn_.trial = 0;
    turn_.trials = trials;
    if (!transfer && design_->sides != "shuffled") return;
    // Each offer's trials take its orders in turn, and are then mixed.
    std::vector<std::vector<Slot*>> by_offer(offerings_.size());
    for (Slot& slot : slots_) by_offer[slot.offer].push_back(&slot);
    for (std::vector<Slot*>& own : by_offer) {
        random.shuffle(own);
        for (int at = 0; at < std::ssize(own); ++at) own[at]->arrangement = at + 1;
    }
}

void Dealer::lay_out() {
    const Slot& slot = slots_[turn_.trial];
    const Offering& offering = offerings_[slot.offer];
    turn_.offer = slot.offer;
    turn_.forced = slot.forced;
    turn_.feedback = offering.feedback;
    turn_.decks.clear();
    for (const int deck : as_listed_ ? offering.decks : order_) {
        if (std::ranges::count(offering.decks, deck) > 0) turn_.decks.push_back(deck);
    }
    if (slot.arrangement == 0) return;
    std::vector<int> mixed =
        balanced_order(seed_, "arrangement", slot.arrangement - 1, static_cast<int>(turn_.decks.size()));
    for (int& place : mixed) place = turn_.decks[place];
    turn_.decks = std::move(mixed);
}

int Dealer::source_of(int deck, int shift) const {
    if (shift == 0) return deck;
    const std::vector<int>& circle = circles_[deck];
    return circle[(std::ranges::find(circle, deck) - circle.begin() + shift) % circle.size()];
}

int Dealer::index_in(int source) const {
    if (by_trial_) return turn_.transfer ? last_trial_ : turn_.trial;
    return turn_.transfer ? std::max(0, used_[source] - 1) : used_[source];
}

double Dealer::mean_at(int deck, int shift) const {
    const int source = source_of(deck, shift);
    return schedule_.expected(source)[index_in(source)];
}

int Dealer::shift_if(int chosen) const {
    int best = shift_;
    for (int shift = 0; design_->reversal.first_choice_is_best && !has_chosen_ && shift < design_->deck_count();
         ++shift) {
        if (mean_at(chosen, shift) > mean_at(chosen, best)) best = shift;
    }
    return best;
}

CardsOnOffer Dealer::cards_if(int chosen) const {
    CardsOnOffer cards{};
    if (turn_.transfer) return cards;
    const int shift = shift_if(chosen);
    for (const int deck : turn_.decks)
        cards.at(deck) = schedule_.card(source_of(deck, shift), index_in(source_of(deck, shift)));
    if (misleads_.empty() || misleads_[correct_] == 0 || turn_.forced >= 0) return cards;
    const auto [worst, best] = std::ranges::minmax(turn_.decks, {}, [&](int deck) { return mean_at(deck, shift); });
    if (mean_at(chosen, shift) == mean_at(best, shift)) std::swap(cards.at(chosen), cards.at(worst));
    return cards;
}

bool Dealer::is_optimal(int deck) {
    if (plans_ && !turn_.transfer) return schedule_.keeps_best(deck, used_);
    const int shift = shift_if(deck);
    const double own = mean_at(deck, shift);
    const double rounding = 1e-12 * (design_->reward_max - design_->reward_min);
    return std::ranges::all_of(turn_.decks, [&](int other) { return mean_at(other, shift) <= own + rounding; });
}

bool Dealer::passes_stage(bool was_optimal) {
    const Reversal& reversal = design_->reversal;
    if (reversal.correct.empty()) return std::ranges::binary_search(reversal.after, turn_.trial + 1);
    if (turn_.forced >= 0) return false;
    correct_ = was_optimal ? correct_ + 1 : reversal.in_a_row ? 0 : correct_;
    return correct_ == std::ssize(misleads_);
}

void Dealer::take(int deck) {
    ++played_;
    bool ends_early = false;
    if (!turn_.transfer) {
        const bool was_optimal = deck != miss && !misleads_.empty() && is_optimal(deck);
        if (deck != miss) {
            const double card = cards_if(deck).at(deck).net;
            earned_ = {earned_.total + card, earned_.cards + 1};
            if (turn_.feedback != Feedback::none) seen_ = {seen_.total + card, seen_.cards + 1};
            shift_ = shift_if(deck);
            has_chosen_ = true;
        }
        for (const int offered : turn_.decks) {
            if (offered == deck || !by_draw_) ++used_.at(source_of(offered, shift_));
        }
        last_trial_ = turn_.trial;
        const bool passes = passes_stage(was_optimal);
        ends_early = passes && design_->reversal.ends_games() && turn_.stage + 1 == design_->reversal.stages;
        // A reversal that nobody meets must not change the values that transfer tests.
        if (passes && !ends_early && turn_.trial + 1 < turn_.trials) {
            ++turn_.stage;
            ++shift_;
            open_stage();
        }
    }
    if (++turn_.trial < turn_.trials && !ends_early) return lay_out();
    if (!turn_.transfer && turn_.game + 1 < design_->games) {
        schedule_ = Schedule(*design_, seed_, ++turn_.game);
        // Or the better deck's side, or its suit, would carry over.
        std::vector<int> places(order_.size());
        std::iota(places.begin(), places.end(), 0);
        if (!as_listed_) Random(seed_, "places", turn_.game).shuffle(places);
        for (int& deck : order_) deck = places[deck];
        return open_game();
    }
    done_ = turn_.transfer || design_->transfer == 0;
    if (done_) return;
    plan(true, design_->transfer * design_->deck_count() * (design_->deck_count() - 1) / 2);
    lay_out();
}

}  // namespace stakes::bandit
