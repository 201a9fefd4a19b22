#include "engine/study/crossing.hpp"

#include "engine/study/reading.hpp"
#include "engine/study/visits.hpp"
#include "engine/study/writing.hpp"

namespace stakes {
namespace {

constexpr std::size_t most_cells = 200;
constexpr std::size_t most_plays = 16;

using Combination = std::vector<const Level*>;  // by factor; null for one that is not part of it

Names level_names(const Combination& levels) {
    Names names;
    for (const Level* level : levels) names.push_back(level == nullptr ? "" : level->name);
    return names;
}

std::string name_with(const std::string& stem, const Combination& levels) {
    return joined_name({stem, joined_name(level_names(levels))});
}

// Returns a setting that both change, if there is one.
std::string add_changes(SettingNode& changes, const SettingNode& more) {
    for (const SettingNode& child : more.children) {
        const auto same = std::ranges::find(changes.children, child.setting.name,
                                            [](const SettingNode& node) { return node.setting.name; });
        if (same == changes.children.end()) {
            changes.children.push_back(child);
        } else if (child.kind != SettingNode::Kind::group) {
            return child.setting.name;
        } else if (const std::string both = add_changes(*same, child); !both.empty()) {
            return child.setting.name + '.' + both;
        }
    }
    return {};
}

class Crossing {
public:
    Crossing(Study& study, SettingVisitor& visitor) : study_(&study), visitor_(&visitor) {}

    void run() {
        study_->tasks.clear();
        study_->conditions.clear();
        if (!is_small_enough()) return;
        for (std::size_t task = 0; task < study_->declared_tasks.size(); ++task) add_plays(task);
        for (const Condition& declared : study_->declared_conditions) {
            for (const Combination& kept :
                 combinations([](const Factor& each) { return each.how() == Factor::Varies::between; })) {
                for (const Combination& passing :
                     combinations([](const Factor& each) { return each.how() == Factor::Varies::visits; }))
                    add_condition(declared, kept, passing);
            }
        }
        for (Names names : {names_of(study_->tasks), names_of(study_->conditions)}) {
            std::ranges::sort(names);
            if (const auto twice = std::ranges::adjacent_find(names); twice != names.end())
                visitor_->object("factor",
                                 fmt::format("has levels whose names make {} in two ways. Rename one.", *twice));
        }
    }

private:
    bool is_small_enough() {
        std::size_t cells = study_->declared_conditions.size() * std::max<std::size_t>(1, study_->groups.size());
        std::size_t plays = 1;
        for (const Factor& factor : study_->factors) {
            cells *= factor.levels.size();
            plays *= factor.how() == Factor::Varies::within ? factor.levels.size() : 1;
        }
        if (cells <= most_cells && plays <= most_plays) return true;
        visitor_->object(study_->factors.empty() ? "groups" : "factor",
                         fmt::format("makes {} cells, {} of them within a session. The limits are {} and {}.", cells,
                                     plays, most_cells, most_plays));
        return false;
    }

    std::vector<Combination> combinations(const std::function<bool(const Factor&)>& takes) const {
        std::vector<Combination> all{Combination(study_->factors.size())};
        for (std::size_t at = 0; at < study_->factors.size(); ++at) {
            if (!takes(study_->factors[at])) continue;
            for (Combination shorter : std::exchange(all, {})) {
                for (const Level& level : study_->factors[at].levels) {
                    shorter[at] = &level;
                    all.push_back(shorter);
                }
            }
        }
        return all;
    }

    const SettingNode& changes_in(const TaskVariants& variants, std::size_t task) {
        const auto [known, fresh] = changes_.try_emplace(variants[task].get());
        if (fresh) known->second = differences(*variants[task], *study_->declared_tasks[task].settings);
        return known->second;
    }

    bool changes(const Factor& factor, std::size_t task) {
        return std::ranges::any_of(factor.levels,
                                   [&](const Level& level) { return !changes_in(level.tasks, task).children.empty(); });
    }

    bool repeats(const Factor& factor, std::size_t task) {
        if (factor.how() != Factor::Varies::within) return false;
        const std::string& name = study_->declared_tasks[task].name;
        if (index_of(factor.tasks, name) >= 0) return true;
        if (changes(factor, task) && !factor.tasks.empty())
            visitor_->object("factor", fmt::format("{} changes {}, which has no effect unless its tasks list that",
                                                   factor.name, name));
        bool changes_any = false;
        for (std::size_t other = 0; other < study_->declared_tasks.size(); ++other)
            changes_any = changes_any || changes(factor, other);
        return factor.tasks.empty() && (changes(factor, task) || !changes_any);
    }

    // The declared task with all these changes.
    std::shared_ptr<Task> combined(std::size_t task, const Condition* condition, const Combination& levels) {
        const StudyTask& declared = study_->declared_tasks[task];
        std::shared_ptr<Task> found = condition == nullptr ? declared.settings : condition->tasks[task];
        if (std::ranges::count(levels, nullptr) == std::ssize(levels)) return found;
        const std::string cell = name_with(condition == nullptr ? "" : condition->name, levels);
        SettingNode all = condition == nullptr ? SettingNode() : changes_in(condition->tasks, task);
        for (const Level* level : levels) {
            const std::string both = level == nullptr ? "" : add_changes(all, changes_in(level->tasks, task));
            if (!both.empty())
                visitor_->object(
                    "factor",
                    fmt::format("sets {}.{} twice in {}, so one would have no effect. Leave it to one factor.",
                                declared.name, both, cell));
        }
        found = declared.settings->copy();
        const auto describe = [&](SettingVisitor& visitor) { found->describe(visitor); };
        for (const Problem& problem :
             read_settings(to_toml(all, "", Comments::without), "factor", describe, Idle::allow))
            visitor_->object("factor", fmt::format("has levels that do not go together. In {}, {}.{}", cell,
                                                   declared.name, problem.message));
        return found;
    }

    void add_plays(std::size_t task) {
        for (const Combination& levels : combinations([&](const Factor& factor) { return repeats(factor, task); })) {
            StudyTask& play = study_->tasks.emplace_back(study_->declared_tasks[task]);
            play.family = play.name;
            play.levels = level_names(levels);
            for (const std::string& level : play.levels) play.name += level.empty() ? "" : '_' + level;
            play.settings = combined(task, nullptr, levels);
            plays_.emplace_back(task, levels);
        }
    }

    void add_condition(const Condition& declared, const Combination& kept, const Combination& passing) {
        Condition condition{.arm = name_with(declared.name, kept), .declared = declared.name};
        condition.name = name_with(condition.arm, passing);
        for (int visit = 1; visit <= study_->visits; ++visit) {
            if (std::ranges::all_of(
                    passing, [&](const Level* level) { return level == nullptr || is_on_visit(level->visits, visit); }))
                condition.visits.push_back(visit);
        }
        if (condition.visits.empty()) return;
        const auto together = [](Combination some, const Combination& more) {
            for (std::size_t at = 0; at < some.size(); ++at) some[at] = some[at] == nullptr ? more[at] : some[at];
            return some;
        };
        const Combination levels = together(kept, passing);
        condition.levels = level_names(levels);
        for (const auto& [task, within] : plays_)
            condition.tasks.push_back(combined(task, &declared, together(levels, within)));
        study_->conditions.push_back(std::move(condition));
    }

    Study* study_;
    SettingVisitor* visitor_;
    std::map<const Task*, SettingNode> changes_;
    std::vector<std::pair<std::size_t, Combination>> plays_;  // for each of the study's tasks
};

}  // namespace

void cross_factors(Study& study, SettingVisitor& visitor) { Crossing(study, visitor).run(); }

}  // namespace stakes
