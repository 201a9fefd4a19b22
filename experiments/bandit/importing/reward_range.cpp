#include <algorithm>
#include <map>
#include <set>

#include "experiments/bandit/importing/steps.hpp"

namespace stakes::bandit {
namespace {

template <class Visit>
void each_draw(const Dataset& data, const Person& person, Visit visit) {
    const Column& choice = data.trials["choice"];
    for (std::size_t row = person.first; row < person.first + person.count; ++row) {
        if (!choice.empty(row)) visit(row);
    }
}

double widest_step(Sample cards) {
    std::ranges::sort(cards);
    double widest = 0;
    for (std::size_t at = 1; at < cards.size(); ++at) widest = std::max(widest, cards[at] - cards[at - 1]);
    return widest * (1 + 1e-9);
}

// The rewards of one condition.
class Cards {
public:
    Cards(const Import& import, int condition)
        : reward_(&import.data.trials["reward"]), choice_(&import.data.trials["choice"]) {
        std::set<double> vouched;
        for (const std::string& word : import.reading().words(rare_flag)) {
            if (!to_number(word)) refuse("{} is {}, but must be a number", rare_flag, word);
            vouched.insert(to_number(word).value_or(0));
        }
        for (const Person& person : import.data.people) {
            if (person.condition != condition) continue;
            each_draw(import.data, person, [&](std::size_t row) {
                if (!reward_->empty(row) && !vouched.contains(reward_->number(row))) rows_.push_back(row);
            });
        }
    }

    // The row of a rare reward that lies far above the rest, or with a `sign` of -1 far below.
    std::optional<std::size_t> stray(double sign) const {
        constexpr std::size_t least_cards = 20;
        constexpr std::size_t edge = 5;  // cards, whose spread shows how thin the tail is
        if (rows_.size() < least_cards) return {};
        Sample cards;
        for (const auto row : rows_) cards.push_back(sign * reward_->number(row));
        const double top = std::ranges::max(cards);
        const bool is_code = std::ranges::count(std::array{99.0, 999.0, 9999.0}, std::abs(top)) > 0;
        const std::size_t most_strays = is_code ? cards.size() / 5 : std::max<std::size_t>(3, cards.size() / 500);
        const double far_end = std::ranges::min(cards);
        std::ranges::nth_element(cards, cards.begin() + static_cast<std::ptrdiff_t>(most_strays + edge),
                                 std::greater());
        std::sort(cards.begin(), cards.begin() + static_cast<std::ptrdiff_t>(most_strays + edge), std::greater());
        for (std::size_t beyond = 1; beyond <= most_strays; ++beyond) {
            const double gap = cards[beyond - 1] - cards[beyond];
            const double rest = cards[beyond] - far_end;
            if (rest <= 0 || gap <= 0.3 * rest || gap <= 6 * (cards[beyond] - cards[beyond + edge])) continue;
            // The next step of a ladder, as from 0 and 1 to 2, must be rarer than a leap.
            if (150 * beyond > cards.size() &&
                gap <= widest_step({cards.begin() + static_cast<std::ptrdiff_t>(beyond), cards.end()}))
                continue;
            const std::size_t row =
                *std::ranges::find(rows_, top, [&](std::uint32_t each) { return sign * reward_->number(each); });
            if (is_code || !is_long_shot(row, sign * cards[beyond], sign)) return row;
        }
        return {};
    }

private:
    // A deck that pays one amount but for a rare prize, or that only wins but for a rare loss, as in the Iowa task.
    bool is_long_shot(std::size_t row, double last_usual, double sign) const {
        constexpr std::size_t longest_odds = 50;
        Limits own{missing, missing};
        std::size_t draws = 0;
        std::size_t rare = 0;
        bool others_lose = false;
        for (const auto other : rows_) {
            const double card = reward_->number(other);
            if (choice_->level(other) != choice_->level(row)) {
                others_lose = others_lose || card < 0;
                continue;
            }
            ++draws;
            if (sign * card > sign * last_usual) {
                ++rare;
            } else {
                widen(own, card);
            }
        }
        const bool rarely_loses = reward_->number(row) < 0 && own.least >= 0 && others_lose;
        return draws <= longest_odds * rare && (!(own.least < own.most) || rarely_loses);
    }

    const Column* reward_;
    const Column* choice_;
    RowList rows_;
};

Fix without_reward(const Import& import, std::size_t row) {
    const FileColumn* written = import.source->of("reward");
    if (written != nullptr)
        return {"If it is a mistake, correct the file or leave that reward out",
                {recode_flag(written->name, {written->text(import.rows[row]) + '='})}};
    written = import.source->of(
        import.data.trials["reward"].number(row) < 0 && import.source->of("loss") != nullptr ? "loss" : "gain");
    return {"If it is a mistake, correct the file or leave that trial out",
            {leave_out_flag(written->name, written->text(import.rows[row]))}};
}

}  // namespace

// The range sets where values start and how far gamma goes, so one mistyped reward would move everyone's fit.
void doubt_stray_rewards(const Import& import) {
    if (!import.reading().numbers(range_flag).empty()) return;
    for (int condition = 0; condition < std::ssize(import.data.conditions); ++condition) {
        const Cards cards(import, condition);
        for (const auto& [sign, stated] : {std::pair{1, "reward_max"}, {-1, "reward_min"}}) {
            const auto row = import.source->of(stated) == nullptr ? cards.stray(sign) : std::nullopt;
            if (!row) continue;
            const std::string card = Value(import.data.trials["reward"].number(*row)).text();
            doubt({without_reward(import, *row), {"If it is real", {{rare_flag, {card}}}}},
                  "{}: the reward {} is rare and far {} the rest. It would set the reward range, and so move "
                  "everyone's fit.",
                  import.place(*row), card, sign > 0 ? "above" : "below");
        }
    }
}

void settle_ranges(Import& import) {
    Dataset& data = import.data;
    const Numbers given = import.reading().numbers(range_flag);
    if (!given.empty() && given[0] >= given[1]) refuse("--reward-range: the minimum must be below the maximum");
    const Column& reward = data.trials["reward"];
    const Column* stated_least = data.trials.find("reward_min");
    const Column* stated_most = data.trials.find("reward_max");
    // A stated end is the person's own. Any other is that of the whole condition.
    std::vector<Limits> ranges(data.people.size(),
                               given.empty() ? Limits{missing, missing} : Limits{given[0], given[1]});
    std::vector<Limits> seen(data.conditions.size(), Limits{missing, missing});
    for (std::size_t at = 0; at < ranges.size() && given.empty(); ++at) {
        each_draw(data, data.people[at], [&](std::size_t row) {
            if (stated_least != nullptr) ranges[at].least = std::fmin(ranges[at].least, stated_least->number(row));
            if (stated_most != nullptr) ranges[at].most = std::fmax(ranges[at].most, stated_most->number(row));
            widen(seen[data.people[at].condition], reward.number(row));
        });
        for (const double end : {ranges[at].least, ranges[at].most}) widen(seen[data.people[at].condition], end);
    }
    Column least("reward_min");
    Column most("reward_max");
    least.reserve(reward.size());
    most.reserve(reward.size());
    std::set<std::tuple<int, double, double>> different;
    for (std::size_t at = 0; at < ranges.size(); ++at) {
        const Person& person = data.people[at];
        Limits& range = ranges[at];
        if (std::isnan(range.least)) range.least = seen[person.condition].least;
        if (std::isnan(range.most)) range.most = seen[person.condition].most;
        each_draw(data, person, [&](std::size_t row) {
            if (reward.number(row) < range.least || reward.number(row) > range.most)
                refuse("{}: the reward {} lies outside the range {} to {}", import.place(row), reward.number(row),
                       range.least, range.most);
        });
        if (range.most >= range.least) different.emplace(person.condition, range.least, range.most);
        for (std::size_t left = person.count; left > 0; --left) {
            least.add(range.least);
            most.add(range.most);
        }
    }
    Names spans;
    for (const auto& [condition, from, to] : different)
        spans.push_back(
            fmt::format("{} to {}{}", from, to, seen.size() > 1 ? " in " + data.condition_label(condition) : ""));
    import.notes.push_back(fmt::format("The reward range is {}, {}.", some_of(spans),
                                       !given.empty() ? "as given"
                                       : stated_least != nullptr && stated_most != nullptr
                                           ? "from its columns"
                                           : "from the rewards seen; --reward-range sets another"));
    data.trials.put(std::move(least));
    data.trials.put(std::move(most));
}

}  // namespace stakes::bandit
