#include <algorithm>

#include "engine/core/random.hpp"
#include "experiments/bandit/reach.hpp"
#include "experiments/bandit/trial.hpp"
#include "stimuli/page.hpp"

namespace stakes::bandit {
namespace {

std::vector<int> sides_for(const Design& design, const TaskContext& context, int decks) {
    std::vector<int> order = balanced_order(context.study_seed, "sides", context.place, decks, context.deal - 1);
    if (design.sides == "fixed") std::ranges::sort(order);
    return order;
}

// Stimulus version 1 took each listed card for its own expected value.
Design as_played(Design design, int stimulus_version) {
    for (Deck& deck : design.decks) {
        if (stimulus_version == 1 && deck.kind() == Deck::Kind::listed) deck.lengths = {1};
    }
    return design;
}

class BanditRun : public Run {
public:
    BanditRun(const Design& design, const TaskContext& context, const Apparatus& apparatus)
        : context_(context),
          main_(as_played(design, context.stimulus_version), context, apparatus,
                design.dealt == "own" ? context.session_seed : seed_of_deal(context.study_seed, context.deal),
                sides_for(design, context, design.deck_count())),
          design_(&main_.design) {
        if (design.practice_trials > 0)
            practice_.emplace(practice_for(design, main_.seed), context, apparatus, main_.seed,
                              sides_for(design, context, design.places()));
    }

    std::unique_ptr<Step> next(int /*step*/) override {
        const Names& instructions = design_->words.instructions;
        if (pages_ < instructions.size())
            return page(instructions[pages_] + (pages_ + 1 == instructions.size() ? last_notes() : ""));
        const std::string* due = announcement_due();
        if (due != nullptr && !announced_) return announcement(page(*due));
        auto trial = practice_ && !practice_->dealer.done() ? std::make_unique<Trial>(*practice_, phase::practice)
                                                            : std::make_unique<Trial>(main_, phase::main);
        trial->opens_block = trial->trial == 1 || (due != nullptr && trial->phase == phase::main);
        return trial;
    }

    void add(const Attempt& attempt) override {
        if (attempt.trial == 0) {
            announced_ = pages_ == design_->words.instructions.size();
            pages_ += announced_ ? 0 : 1;
            return;
        }
        Dealer& dealer = (attempt.phase == phase::main || !practice_ ? main_ : *practice_).dealer;
        if (dealer.done()) return;
        const Value& position = attempt.record.at(position_column_);
        transfer_known_ = announced_ ? dealer.turn().transfer : transfer_known_;
        dealer.take(position.empty() ? Dealer::miss : dealer.turn().decks.at(position.integer() - 1));
        if (attempt.phase == phase::main || dealer.done()) announced_ = false;
    }

    bool done() const override { return main_.dealer.done(); }
    double money() const override { return money_for(*design_, main_.dealer.earned(), done()); }

    std::string summary() const override {
        const Words& words = design_->words;
        const Tally& earned = main_.dealer.earned();
        const bool won = design_->wins(earned.total, earned.cards) && (design_->bonus > 0 || main_.shows_bonus);
        return with_facts(won                 ? words.won
                          : main_.shows_bonus ? words.missed
                                              : words.collected,
                          earned) +
               if_points_pay(words.earned, earned.total);
    }

private:
    // The page that comes before the next trial, or null. A resumed session is told again of practice and transfer.
    const std::string* announcement_due() const {
        const Words& words = design_->words;
        if (practice_ && main_.dealer.played() == 0)
            return practice_->dealer.done() ? &words.before_main : &words.before_practice;
        const Turn& turn = main_.dealer.turn();
        const int every = design_->timing.break_every;
        const std::string* due = nullptr;
        if (turn.trial == 0 && turn.game > 0) due = &words.next_game;
        if (turn.trial > 0 && every > 0 && turn.trial % every == 0) due = &words.rest;
        if (turn.transfer && !transfer_known_) due = &words.before_transfer;
        return due == nullptr || due->empty() ? nullptr : due;
    }

    std::string last_notes() const {
        return (design_->timing.deadline_seconds ? ' ' + design_->words.deadline_note : "") +
               if_points_pay(design_->words.point_pay, 100 / design_->scale);
    }

    std::string if_points_pay(const std::string& text, double adjusted_points) const {
        return design_->money_per_point == 0
                   ? ""
                   : ' ' + fill(text, {{"money", context_.as_money(adjusted_points * design_->money_per_point)}});
    }

    std::string with_facts(const std::string& text, const Tally& tally) const {
        const Design& design = *design_;
        return fill(fill(text, {{"meter_note", design.show.meter ? design.words.meter_note : ""},
                                {"bonus_note", main_.shows_bonus ? design.words.bonus_note : ""}}),
                    {{"trials", plain(design.trials)},
                     {"decks", plain(design.deck_count())},
                     {"min", plain(design.shown(design.reward_min))},
                     {"max", plain(design.shown(design.reward_max))},
                     {"keys", join(main_.key_labels, design.words.key_separator)},
                     {"criterion", plain(main_.goal)},
                     {"bonus", context_.as_money(design.bonus)},
                     {"total", plain(design.shown(tally.total, tally.cards))},
                     {"start", plain(design.shown(design.start_total, 0))},
                     {"game", plain(main_.dealer.turn().game + 1)},
                     {"games", plain(design.games)},
                     {"deadline", plain(design.timing.deadline_seconds.value_or(0))}});
    }

    std::unique_ptr<Step> page(const std::string& text) const {
        return std::make_unique<Page>(main_.apparatus->visible ? with_facts(text, main_.dealer.seen()) : "",
                                      context_.turn_page);
    }

    TaskContext context_;
    TableTop main_;
    const Design* design_;
    std::optional<TableTop> practice_;
    int position_column_ = index_of(names_of(columns_of<Record>()), "position");
    std::size_t pages_ = 0;
    bool announced_ = false;
    bool transfer_known_ = false;
};

}  // namespace

std::unique_ptr<Run> Design::begin(const TaskContext& context, const Apparatus& apparatus) const {
    return std::make_unique<BanditRun>(*this, context, apparatus);
}

}  // namespace stakes::bandit
