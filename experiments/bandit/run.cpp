#include <algorithm>

#include "engine/core/random.hpp"
#include "experiments/bandit/record.hpp"
#include "experiments/bandit/schedule.hpp"
#include "experiments/bandit/trial.hpp"
#include "stimuli/page.hpp"

namespace stakes::bandit {
namespace {

class BanditRun : public Run {
public:
    BanditRun(const Design& design, const TaskContext& context, const Apparatus& apparatus)
        : design_(&design),
          context_(context),
          cards_seed_(seed_of_deal(context.study_seed, context.deal)),
          schedule_(design, cards_seed_),
          layout_{balanced_order(context.study_seed, "sides", context.place, design.deck_count(), context.deal - 1),
                  design.deck_keys()} {
        for (const Key key : layout_.keys) layout_.key_labels.push_back(apparatus.label(key));
    }

    std::unique_ptr<Step> next(int /*step*/) override {
        const Words& words = design_->words;

        if (pages_ < words.instructions.size()) {
            const bool last = pages_ + 1 == words.instructions.size();
            return page(words.instructions[pages_] +
                        (last ? if_points_pay(words.point_pay, 100 / design_->scale) : ""));
        }
        const bool practising = practice_.drawn < design_->practice_trials;
        if (!announced_ && (practising || (design_->practice_trials > 0 && main_.drawn == 0)))
            return announcement(page(practising ? words.before_practice : words.before_main));
        Trial::Setup setup{design_,
                           &layout_,
                           design_->trials,
                           main_.total,
                           design_->criterion,
                           [this](int deck) { return schedule_.card(deck, draws_); },
                           [this](int deck) { return schedule_.optimal(deck, draws_); }};
        if (practising) {
            setup = {design_,
                     &layout_,
                     design_->practice_trials,
                     practice_.total,
                     std::round(design_->criterion * design_->practice_trials / design_->trials),
                     [this](int deck) { return practice_card(deck); }};
        }
        auto trial = std::make_unique<Trial>(std::move(setup));
        trial->phase = practising ? phase::practice : phase::main;
        trial->trial = 1 + (practising ? practice_ : main_).drawn;
        trial->opens_block = trial->trial == 1;
        return trial;
    }

    void add(const Attempt& attempt) override {
        if (attempt.trial == 0) {
            announced_ = pages_ == design_->words.instructions.size();
            pages_ += announced_ ? 0 : 1;
            return;
        }
        const auto record = attempt.as<Record>();
        Tally& tally = attempt.phase == phase::main ? main_ : practice_;
        ++tally.drawn;
        tally.total += record.adjusted_reward;
        if (attempt.phase == phase::main) ++draws_.at(layout_.deck_at.at(record.position - 1));
        if (attempt.phase != phase::main && practice_.drawn == design_->practice_trials) announced_ = false;
    }

    bool done() const override { return main_.drawn == design_->trials; }
    double money() const override { return design_->money(main_.total, done()); }

    std::string summary() const override {
        const bool won =
            design_->shown(main_.total, main_.drawn) >= design_->shown(design_->criterion, design_->trials);
        return with_facts(won ? design_->words.won : design_->words.missed) +
               if_points_pay(design_->words.earned, main_.total);
    }

private:
    struct Tally {
        int drawn = 0;
        double total = 0;
    };

    double practice_card(int deck) const {
        const double range = design_->reward_max - design_->reward_min;
        return std::min(design_->reward_max,
                        design_->reward_min +
                            std::floor(Random(cards_seed_, "practice", practice_.drawn, deck).uniform() * (range + 1)));
    }

    std::string if_points_pay(const std::string& text, double adjusted_points) const {
        return design_->money_per_point == 0
                   ? ""
                   : ' ' + fill(text, {{"money", context_.as_money(adjusted_points * design_->money_per_point)}});
    }

    std::string with_facts(const std::string& text) const {
        const Design& design = *design_;
        return fill(text, {{"trials", plain(design.trials)},
                           {"decks", plain(design.deck_count())},
                           {"min", plain(design.shown(design.reward_min))},
                           {"max", plain(design.shown(design.reward_max))},
                           {"keys", join(layout_.key_labels, design.words.key_separator)},
                           {"criterion", plain(design.shown(design.criterion, design.trials))},
                           {"bonus", context_.as_money(design.bonus)},
                           {"total", plain(design.shown(main_.total, main_.drawn))}});
    }

    std::unique_ptr<Step> page(const std::string& text) const {
        return std::make_unique<Page>(with_facts(text), context_.turn_page);
    }

    const Design* design_;
    TaskContext context_;
    std::uint64_t cards_seed_;
    Schedule schedule_;
    Draws draws_{};
    Layout layout_;
    Tally practice_;
    Tally main_;
    std::size_t pages_ = 0;
    bool announced_ = false;
};

}  // namespace

std::unique_ptr<Run> Design::begin(const TaskContext& context, const Apparatus& apparatus) const {
    return std::make_unique<BanditRun>(*this, context, apparatus);
}

}  // namespace stakes::bandit
