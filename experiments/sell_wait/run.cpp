#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "experiments/sell_wait/motion_check.hpp"
#include "experiments/sell_wait/record.hpp"
#include "experiments/sell_wait/trial.hpp"
#include "stimuli/page.hpp"

namespace stakes::sell_wait {
namespace {

const std::string& level_word(const Names& words, const Numbers& levels, double level) {
    const auto [lowest, highest] = std::ranges::minmax(levels);
    return words[lowest == highest ? 1 : level == lowest ? 0 : level == highest ? 2 : 1];
}

class SellWaitRun : public Run {
public:
    SellWaitRun(const Design& design, const TaskContext& context, const Apparatus& apparatus)
        : design_(&design),
          context_(context),
          apparatus_(&apparatus),
          motion_(design, apparatus, context.session_seed),
          pages_(design.words.instructions) {
        std::ranges::copy(plan_practice(design, context), std::back_inserter(left_));
        std::ranges::copy(plan_trials(design, context), std::back_inserter(left_));
        if (design.equal_time) pages_.push_back(design.words.equal_time);
        repeated_.resize(design.trials() + 1);
    }

    std::unique_ptr<Step> next(int step) override {
        const Words& words = design_->words;

        if (!motion_.done())
            return motion_explained_ ? motion_.next(step) : page(motion_.with_keys(words.check_instructions));
        if (turned_ < pages_.size()) return page(with_facts(pages_[turned_]));
        Item item = left_.front();
        if (announced_ != item.block)
            return announcement(page(item.block == 0 ? with_facts(words.before_practice) : block_page(item)));
        const bool counts = item.block > 0;
        item.coherence = motion_.coherence(item.coherence);
        const bool may_repeat = counts && design_->damaged_trials == "repeat" && !repeated_[item.number];
        auto trial = std::make_unique<Trial>(
            Trial::Setup{design_, apparatus_, item, total_, may_repeat, context_.session_seed, step});
        trial->phase = counts ? phase::main : phase::practice;
        trial->trial = counts ? finished_ + 1 : item.number;
        trial->opens_block = item.block != last_block_;
        return trial;
    }

    void add(const Attempt& attempt) override {
        if (attempt.trial == 0) return turn_page();
        if (attempt.phase == motion_check) return motion_.add(attempt);
        if (attempt.outcome == too_early || left_.empty()) return;
        const Item item = left_.front();
        left_.pop_front();
        const auto put_back = [&] {
            left_.insert(std::ranges::find_if(left_, [&](const Item& later) { return later.block != item.block; }),
                         item);
        };
        last_block_ = item.block;
        if (item.block == 0) return;
        if (attempt.outcome == abandoned) return put_back();
        // A trial that is to be repeated still pays: the participant has seen its payoff.
        total_ = attempt.as<Record>().total;
        if (attempt.outcome != repeated) {
            ++finished_;
            return;
        }
        repeated_[item.number] = true;
        put_back();
    }

    bool done() const override { return left_.empty(); }
    double money() const override { return total_ * design_->money_per_point; }

    std::string summary() const override {
        return fill(design_->words.summary,
                    {{"total", fmt::format("{:.2f}", total_)}, {"money", context_.as_money(money())}});
    }

private:
    void turn_page() {
        if (!motion_.done()) {
            motion_explained_ = true;
        } else if (turned_ < pages_.size()) {
            ++turned_;
        } else {
            announced_ = left_.front().block;
        }
    }

    std::string with_facts(const std::string& text) const {
        const Design& design = *design_;
        const auto side = [&](bool good) { return design.words.sides[design.direction(good) < 0 ? 0 : 1]; };
        return fill(text, {{"key", apparatus_->label(key_named(design.key))},
                           {"good", plain(design.market.good_reward)},
                           {"bad", plain(design.market.bad_reward)},
                           {"good_side", side(true)},
                           {"bad_side", side(false)},
                           {"seconds", plain(design.market.frames / 60.0, 1)},
                           {"money", context_.as_money(100 * design.money_per_point)}});
    }

    std::string block_page(const Item& item) const {
        const Design& design = *design_;
        const auto trials = std::ranges::count(left_, item.block, &Item::block);
        return fill(design.words.block, {{"block", plain(item.block)},
                                         {"blocks", std::to_string(design.trials() / design.block_trials)},
                                         {"trials", std::to_string(trials)},
                                         {"motion", level_word(design.words.motion, design.coherences, item.coherence)},
                                         {"coherence", plain(100 * motion_.coherence(item.coherence), 0) + "%"},
                                         {"cost_level", level_word(design.words.cost_levels, design.costs, item.cost)},
                                         {"cost", cost_per_second(item.cost)}});
    }

    std::unique_ptr<Step> page(std::string text) const {
        return std::make_unique<Page>(std::move(text), context_.turn_page);
    }

    const Design* design_;
    TaskContext context_;
    const Apparatus* apparatus_;
    MotionBlock motion_;
    Names pages_;
    std::deque<Item> left_;
    std::vector<bool> repeated_;  // by item
    bool motion_explained_ = false;
    std::size_t turned_ = 0;
    int announced_ = -1;  // the block whose page was turned last
    int last_block_ = -1;
    int finished_ = 0;
    double total_ = 0;
};

}  // namespace

std::unique_ptr<Run> Design::begin(const TaskContext& context, const Apparatus& apparatus) const {
    return std::make_unique<SellWaitRun>(*this, context, apparatus);
}

}  // namespace stakes::sell_wait
