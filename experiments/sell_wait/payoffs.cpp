#include "experiments/sell_wait/payoffs.hpp"

#include <algorithm>

#include "experiments/sell_wait/design.hpp"

namespace stakes::sell_wait {
namespace {

struct Paid {
    std::size_t row = 0;
    bool good = false;
    double payoff = 0;
    double waiting = 0;   // what that cost
    double cost = 0;      // of one frame
    double designed = 0;  // the state's reward
};

std::vector<Paid> payoffs_in(const Dataset& data, const Column& payoff) {
    const Table& trials = data.trials;
    const Column& sale = trials["sale_frame"];
    const Column& switches = trials["switch_frame"];
    const Column& cost = trials["cost"];
    const Column& first_state = trials["first_state"];
    const int good_first = index_of(first_state.levels(), "good");
    std::vector<Paid> paid;
    for (const Person& person : data.people) {
        const Market& market = design_of(*person.design).market;
        for (std::size_t row = person.first; row < person.first + person.count; ++row) {
            if (payoff.empty(row) || sale.empty(row)) continue;
            const bool good = Market::is_good(first_state.level(row) == good_first, switches.value(row).integer(),
                                              sale.value(row).integer());
            paid.push_back({row, good, payoff.number(row), (sale.number(row) - 1) * cost.number(row), cost.number(row),
                            good ? market.good_reward : market.bad_reward});
        }
    }
    return paid;
}

// Half of the last decimal that the payoffs are written with.
double rounding_of(std::span<const Paid> paid) {
    double unit = 1;
    for (const Paid& each : paid) {
        while (unit > 1e-6 && std::abs(std::remainder(each.payoff, unit)) > 1e-9) unit /= 10;
    }
    return unit / 2 + 1e-9;
}

// The rewards that payoffs show, where waiting is charged from the first frame, from the second, or elsewhere.
struct Rewards {
    std::array<double, 2> by_state{};  // bad, good
    std::size_t agreeing = 0;
};

Rewards rewards_shown(std::span<const Paid> paid, double rounding, const std::function<double(const Paid&)>& charge) {
    Rewards shown;
    for (const bool good : {false, true}) {
        Sample implied;
        for (const Paid& each : paid) {
            if (each.good == good) implied.push_back(each.payoff + charge(each));
        }
        const double middle = quantile(implied, 0.5);
        double unit = 1;
        while (unit > 1e-6 && std::abs(std::remainder(middle, unit)) > rounding / 2) unit /= 10;
        const double reward = shown.by_state.at(good ? 1 : 0) = std::round(middle / unit) * unit;
        shown.agreeing +=
            std::ranges::count_if(implied, [&](double each) { return std::abs(each - reward) <= 1.5 * rounding; });
    }
    return shown;
}

Rewards best_rewards_shown(std::span<const Paid> paid, double rounding) {
    return std::ranges::max({rewards_shown(paid, rounding, &Paid::waiting),
                             rewards_shown(paid, rounding, [](const Paid& each) { return each.waiting + each.cost; }),
                             rewards_shown(paid, rounding, [](const Paid&) { return 0.0; })},
                            {}, &Rewards::agreeing);
}

// Under any name, a column of payoffs is one that the cost of waiting makes up to two amounts.
void find_payoffs(Import& import) {
    Source& source = *import.source;
    for (const FileColumn* column :
         source.reading->names("payoff") ? std::vector<const FileColumn*>() : source.spare()) {
        const Cells numbers = read_if_numbers(*column, source.reading->decimal, source.semicolons);
        if (!numbers || column->levels().size() < 10) continue;
        Column payoff = column->translated(numbers.by_level, import.rows);
        const std::vector<Paid> paid = payoffs_in(import.data, payoff);
        const double rounding = rounding_of(paid);
        if (rounding > 0.06 || paid.size() < 10 || 10 * best_rewards_shown(paid, rounding).agreeing < 9 * paid.size())
            continue;
        source.by_role["payoff"] = source.find(column->name);
        payoff.name = "payoff";
        return import.data.trials.put(std::move(payoff));
    }
}

}  // namespace

void check_payoffs(Import& import) {
    if (import.data.trials.find("payoff") == nullptr) find_payoffs(import);
    if (import.data.trials.find("payoff") == nullptr) return;
    const std::vector<Paid> paid = payoffs_in(import.data, import.data.trials["payoff"]);
    const double rounding = rounding_of(paid);
    const auto is_off = [&](const Paid& each) {
        const double short_by = each.designed - each.waiting - each.payoff;
        return (short_by < -rounding || short_by > each.cost + rounding) && each.payoff != each.designed;
    };
    const auto first = std::ranges::find_if(paid, is_off);
    if (first == paid.end()) return;
    const std::string column = import.source->header_of("payoff");
    const auto off = static_cast<std::size_t>(std::ranges::count_if(paid, is_off));
    const std::string what = fmt::format("{}: {} is {}, but the design gives {}, and they disagree on {} of {} trials",
                                         import.place(first->row), column, plain(first->payoff),
                                         plain(first->designed - first->waiting), off, paid.size());
    if (20 * off <= paid.size()) return import.source->remarks.push_back(what + ". The fits go by the frames.");
    const Rewards shown = best_rewards_shown(paid, rounding);
    const auto [bad, good] = shown.by_state;
    Fixes fixes{{"If that column is not what was paid", {column_flag("payoff", "")}}};
    if (10 * shown.agreeing >= 9 * paid.size() && good > bad) {
        fixes.insert(fixes.begin(), {fmt::format("If the rewards were {} and {}, as it shows", plain(good), plain(bad)),
                                     {set_flag("good_reward", good), set_flag("bad_reward", bad)}});
    } else if (bare(column) != "payoff" && !import.reading().names("payoff")) {
        return import.drop("payoff");
    }
    doubt(fixes, "{}.", what);
}

}  // namespace stakes::sell_wait
