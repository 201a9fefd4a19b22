#include "experiments/sell_wait/importing.hpp"

#include <algorithm>
#include <map>

#include "engine/importing/assigning.hpp"
#include "engine/importing/import.hpp"
#include "experiments/sell_wait/payoffs.hpp"
#include "experiments/sell_wait/sales.hpp"

namespace stakes::sell_wait {
namespace {

// Rewrites a column of labels, cell by cell, on the rows that have a sale.
template <class Meaning>
void translate(Import& import, const std::string& name, std::string_view expected, Meaning meaning) {
    Table& trials = import.data.trials;
    Column& column = *std::ranges::find(trials.columns, name, &Column::name);
    Row by_level;
    for (const std::string& label : column.levels()) by_level.push_back(meaning(fold(label)));
    const Column& sale = trials["sale_frame"];
    Column translated(name);
    for (std::size_t row = 0; row < column.size(); ++row) {
        const Value value = column.empty(row) ? Value() : by_level[column.level(row)];
        if (value.empty() && !sale.empty(row))
            refuse("{}: the {} is \"{}\", but must be {}", import.place(row), name, column.text(row), expected);
        translated.add(value);
    }
    column = std::move(translated);
}

std::size_t check_frames(const Import& import, const Person& person) {
    const Market& market = design_of(*person.design).market;
    const Sample sales = import.data.numbers(person, "sale_frame");
    const Sample switches = import.data.numbers(person, "switch_frame");
    const Sample costs = import.data.numbers(person, "cost");
    std::size_t used = 0;
    for (std::size_t at = 0; at < person.count; ++at) {
        const auto check = [&](std::string_view name, double frame, int least, int most, std::string_view settings) {
            if (frame >= least && frame <= most && frame == std::round(frame)) return;
            refuse("{}: the {} is {}, but must be a whole number from {} to {}. If the design differs, say so with {}.",
                   import.place(person.first + at), name, std::isnan(frame) ? "empty" : plain(frame), least, most,
                   settings);
        };
        if (std::isnan(sales[at]) && !std::isnan(switches[at])) {
            const FileColumn& written = *import.source->of("sale_frame");
            const std::string change =
                fmt::format("{}={}", written.text(import.rows[person.first + at]), market.frames);
            doubt(
                {{"If time ran out on such trials", {recode_flag(written.name, {change})}}},
                "{}: this trial has no sale_frame. Write a forced sale as frame {}; leaving it out would bias the fit.",
                import.place(person.first + at), market.frames);
        }
        if (std::isnan(sales[at])) continue;
        check("sale_frame", sales[at], 1, market.frames, "--set frames=N");
        check("switch_frame", switches[at], market.earliest, market.latest,
              "--set earliest_switch=N --set latest_switch=N");
        if (!(costs[at] >= 0))
            refuse("{}: the cost must be the points that one frame costs, 0 or more", import.place(person.first + at));
        ++used;
    }
    return used;
}

// A shorter market passes every check of single trials, and its forced sales would be fitted as decisions.
void doubt_another_market(const Import& import) {
    const Dataset& data = import.data;
    const Market& market = design_of(*data.people[0].design).market;
    const Sample sales = data.numbers(import.everyone(), "sale_frame");
    const Sample switches = data.numbers(import.everyone(), "switch_frame");
    const Sample different = distinct(switches);
    constexpr std::size_t enough = 20;
    if (different.size() < enough) return;
    const double last = quantile(sales, 1);
    const auto at_last = std::ranges::count(sales, last);
    if (!import.sets("frames") && last < market.frames && last >= different.back() && at_last >= 5) {
        doubt({{"If it had that many",
                {set_flag("frames", last), set_flag("latest_switch", std::min<double>(last, market.latest))}},
               {fmt::format("If it had {}", market.frames), {set_flag("frames", market.frames)}}},
              "{0}: {1} sales are on frame {2} and none is later, which looks like forced sales in a market of {2} "
              "frames.",
              import.first_file(), at_last, last);
    }
    const double covered = (different.back() - different[0] + 1) / (market.latest - market.earliest + 1);
    if (!import.sets("earliest_switch") && !import.sets("latest_switch") && covered < 0.85 &&
        std::pow(covered, summarise(switches).count) < 1e-12) {
        doubt({{"If the design allowed just those",
                {set_flag("earliest_switch", different[0]), set_flag("latest_switch", different.back())}},
               {"If it allowed them all", {set_flag("latest_switch", market.latest)}}},
              "{}: the switches are all on frames {} to {}, and not {} to {}.", import.first_file(), different[0],
              different.back(), market.earliest, market.latest);
    }
}

// People share the file's coherences and costs if someone had them all. Otherwise, as after a staircase, each has their
// own.
void settle_levels(Import& import, const char* column, Numbers Design::*levels) {
    Dataset& data = import.data;
    const Sample all = distinct(data.numbers(import.everyone(), column));
    const auto own = [&](const Person& person) { return distinct(data.numbers(person, column)); };
    const bool shared = std::ranges::any_of(data.people, [&](const Person& person) { return own(person) == all; });
    std::map<std::pair<std::shared_ptr<const Task>, Sample>, std::shared_ptr<Design>> designs;
    for (Person& person : data.people) {
        Sample seen = shared ? all : own(person);
        if (seen.empty()) seen = all;
        std::shared_ptr<Design>& design = designs[{person.design, seen}];
        if (!design) {
            design = std::make_shared<Design>(design_of(*person.design));
            // Costs that model_costs stand for keep their places.
            if (levels != &Design::costs || design->fit.model_costs.empty()) (*design).*levels = seen;
        }
        person.design = design;
    }
}

}  // namespace

std::vector<Role> file_roles() {
    return {{"sale_frame", {"sell_frame", "response_frame", "rt_frames"}, Role::Holds::numbers, true, true},
            {"first_state", {"start_state", "initial_state", "order"}, Role::Holds::labels, true},
            {"switch_frame", {"switch", "change_frame"}, Role::Holds::numbers, true},
            {"coherence", {"coh"}, Role::Holds::labels, true},
            {"cost", {"waiting_cost", "wait_cost"}},
            {.name = "payoff", .usual_names = {"points", "earnings", "reward"}, .dispensable = true}};
}

void adopt_trials(Import& import) {
    for (const char* role : {"sale_frame", "first_state", "switch_frame", "coherence", "cost"})
        require_role(*import.source, role);
    const Dataset& data = import.data;
    translate(import, "first_state", "good or bad", [](const std::string& label) {
        return label.starts_with("good") ? "good" : label.starts_with("bad") ? "bad" : Value();
    });
    // Only the order of the coherences matters to a fit.
    translate(import, "coherence", "a number, low or high", [](const std::string& label) {
        return label == "low" ? 0.0 : label == "high" ? 1.0 : to_number(label).value_or(missing);
    });
    std::size_t used = 0;
    Sample all_costs;
    for (const Person& person : data.people) {
        used += check_frames(import, person);
        for (const char* name : {"coherence", "cost"}) {
            const Sample levels = distinct(data.numbers(person, name));
            if (levels.size() > most_levels)
                refuse("{}: {} has {} different values of {}, and the limit is {}", import.place(person.first),
                       person.label(), levels.size(), name, most_levels);
            if (name == std::string_view("cost")) all_costs.insert(all_costs.end(), levels.begin(), levels.end());
        }
    }
    all_costs = distinct(all_costs);
    if (all_costs.size() > 4 * most_levels)
        refuse("{}: there are {} different costs, each needing its own agents; the limit is {}", import.first_file(),
               all_costs.size(), 4 * most_levels);
    if (used == 0) refuse("{}: no row has a sale frame", import.first_file());
    check_payoffs(import);
    if (!import.from_stakes()) {
        doubt_another_market(import);
        if (!import.sets("coherences")) settle_levels(import, "coherence", &Design::coherences);
        if (!import.sets("costs")) settle_levels(import, "cost", &Design::costs);
    }
    const Design& design = design_of(*data.people[0].design);
    if (!design.fit.model_costs.empty() &&
        std::ranges::none_of(all_costs, [&](double cost) { return std::ranges::count(design.costs, cost) > 0; })) {
        refuse(
            "{}: model_costs stand for costs that these trials do not have. List the paid ones too, with --set "
            "'costs=[A, B]'.",
            import.first_file());
    }
    const Market& market = design.market;
    if (design.model_cost(all_costs[0]) * market.frames > 10 * (market.good_reward - market.bad_reward)) {
        import.notes.push_back(fmt::format(
            "At a cost of {} a frame, nobody should wait at all. Is that the cost of one frame, and not of a second?",
            all_costs[0]));
    }
    import.notes.push_back(
        fmt::format("The design is taken to have {} frames, a switch on frame {} to {}, and rewards of {} and {}; "
                    "--set changes that.",
                    market.frames, market.earliest, market.latest, market.good_reward, market.bad_reward));
}

}  // namespace stakes::sell_wait
