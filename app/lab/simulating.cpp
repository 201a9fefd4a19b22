#include "app/lab/simulating.hpp"

#include <algorithm>

#include "app/lab/enrolment.hpp"
#include "engine/core/error.hpp"
#include "engine/core/hash.hpp"
#include "engine/store/attempts.hpp"
#include "engine/store/fits.hpp"
#include "engine/store/safety.hpp"

namespace stakes {
namespace {

constexpr std::string_view booth = "simulation";

void store_member(Store& store, const Study& study, const Population& population, Session& session,
                  const Population::Member& member) {
    session.seed = member.seed;
    session.trials = member.session.progress.trials;
    session.pay = member.session.progress.pay;
    store.add_session(session);
    save_records(store, session.id, member.session.trials);
    for (const auto& [task, deal] : plays_of(study, session.assignment())) {
        for (const Estimate& each : member.parameters[task])
            save_row(store.database(), session.id,
                     SimulatedParameter{study.tasks[task].name, population.model(task), each.name, each.value});
    }
}

}  // namespace

Population::Population(const Lab& lab, const Study& study, const Catalogue& catalogue, const SimulationOptions& options,
                       const Work& work)
    : lab_(&lab), study_(&study), seed_(options.seed), work_(work) {
    std::vector<const Experiment*> experiments;
    for (const StudyTask& task : study.tasks) {
        const Experiment& experiment = *experiments.emplace_back(&lab.experiment(task.type));
        const Models named = options.models.empty() ? Models() : catalogue.chosen(experiment, options.models);
        if (named.size() > 1)
            refuse("simulated participants follow one model in each task, but {} are all for {}", join(names_of(named)),
                   task.name);
        const Names usual = usual_models(study, models_.size());
        if (const Names unknown = catalogue.unknown_among(experiment, usual); named.empty() && !unknown.empty())
            refuse("{}", unknown[0]);
        models_.push_back(!named.empty()       ? named[0]
                          : experiment.fitting ? catalogue.chosen(experiment, {}, ModelInfo::Use::always, usual)[0]
                                               : ModelInfo{"guessing"});
    }
    catalogue.check(experiments, options.models);
    for (const std::string& flag : options.parameters) given_.push_back(parse(flag));
    std::ranges::stable_partition(given_, [](const Given& given) { return !given.condition.empty(); });
    // A trial run finds a parameter that nobody has, and makes any agents now, on every thread.
    Names known;
    for (const Condition& condition : study.conditions) {
        const Member member = play(0, {condition.name, 0});
        most_trials_ = std::max(most_trials_, member.session.progress.trials);
        for (const Estimates& task : member.parameters) std::ranges::move(names_of(task), std::back_inserter(known));
    }
    std::ranges::sort(known);
    known.erase(std::unique(known.begin(), known.end()), known.end());
    for (const Given& given : given_) {
        if (index_of(known, given.name) < 0)
            refuse("--parameter: {} has no parameter {}. {}", join(names_of(models_), " or "), given.name,
                   suggest(given.name, known));
    }
}

std::size_t Population::at_once() const {
    constexpr int trials_at_once = 10'000;
    return std::max(work_.threads, std::min(128, trials_at_once / (most_trials_ * study_->visits) + 1));
}

Population::Given Population::parse(const std::string& flag) const {
    const Names sides = split(flag, '=');
    const Names left = sides.size() == 2 ? split(sides[0], ':') : Names();
    const Names right = sides.size() == 2 ? split(sides[1], ':') : Names();
    if (left.empty() || left.size() > 2 || right.empty() || right.size() > 2 || !to_number(right[0]) ||
        !to_number(right.back())) {
        refuse("write --parameter as NAME=VALUE, NAME=LOW:HIGH or CONDITION:NAME=VALUE, not {}", flag);
    }
    Names known;
    for (const Cell& cell : study_->cells()) add_missing(known, cell.labels());
    if (left.size() == 2 && index_of(known, left[0]) < 0)
        refuse("the study has no condition {}. {}", left[0], suggest(left[0], known));
    const auto has_level = [&](const Factor& factor) { return index_of(names_of(factor.levels), left[0]) >= 0; };
    if (left.size() == 2 && std::ranges::count_if(study_->factors, has_level) > 1)
        refuse("--parameter: {} is a level of several factors. Name a whole cell.", left[0]);
    return {left.size() == 2 ? left[0] : "", left.back(), to_number(right[0]).value_or(0),
            to_number(right.back()).value_or(0)};
}

Estimates Population::given_to(std::uint64_t seed, const Names& labels) const {
    Estimates given;
    for (const Given& each : given_) {
        if (each.condition.empty() || index_of(labels, each.condition) >= 0)
            given.push_back({each.name, Random(seed, each.name).uniform(each.low, each.high)});
    }
    return given;
}

Population::Member Population::play(int number, const Assignment& assignment, const std::string& group) const {
    const std::uint64_t person = hash(std::to_string(number), seed_) >> 11;
    Member member{.seed = assignment.visit == 1 ? person : hash(std::to_string(assignment.visit), person) >> 11};
    const Condition& condition = study_->condition(assignment.condition);
    Players players;
    for (int task = 0; task < std::ssize(models_); ++task) {
        const StudyTask& played = study_->tasks[task];
        const Experiment& experiment = lab_->experiment(played.type);
        const Task& design = *condition.tasks[task];
        const Random play(member.seed, "play", task);
        Estimates& parameters = member.parameters.emplace_back();
        std::unique_ptr<Player>& player = players[played.name];
        if (!experiment.fitting) {
            player = make_guesser(design, play);
            continue;
        }
        // They are the same person at every level and on every visit.
        Random random(person, "parameters",
                      static_cast<int>(std::ranges::find(study_->tasks, played.family, &StudyTask::family) -
                                       study_->tasks.begin()));
        const Estimates given =
            given_.empty() ? Estimates() : given_to(person, study_->cell(group, condition, task).labels());
        parameters = experiment.fitting->draw_person(design, models_[task], given, random);
        player = experiment.fitting->player(design, models_[task], parameters, play, work_);
    }
    member.session = simulate(*study_, assignment, member.seed, players);
    return member;
}

int record_simulation(const Lab& lab, const Path& folder, const SimulationOptions& options, const Work& work) {
    const Study study = lab.load_whole(folder);
    const FileLock lock = lock_study(folder);
    // The usual models count as named, so that a mistake in the study's own version of one is refused.
    Names named = options.models;
    for (const StudyTask& task : study.tasks) {
        const Experiment& experiment = lab.experiment(task.type);
        const Names usual = task.settings->usual_models();
        if (options.models.empty() && experiment.fitting)
            named.push_back(usual.empty() ? experiment.models()[0].name : usual[0]);
    }
    const Population population(lab, study, Catalogue(lab, folder, named), options, work);
    Store store = lab.open(folder, Store::Access::write);
    const std::vector<Session> earlier = store.sessions();
    const Names groups = study.groups_or_one();
    std::vector<Balance> balances;
    for (const std::string& group : groups) balances.push_back(balance_of(earlier, kind::simulated, booth, group));
    // Numbers go on from those already there, so that a second call adds new people and not copies.
    int number = 0;
    for (const Session& session : earlier) {
        if (session.kind == kind::simulated && session.participant.starts_with("sim-"))
            number = std::max(number, Value(to_number(session.participant.substr(4)).value_or(0)).integer());
    }
    store.write([&] {
        const std::string design = store.add_design(study);
        for (const Chunk& chunk : chunks_of(options.participants, population.at_once())) {
            const int first = number + 1 + static_cast<int>(chunk.first);
            std::vector<Session> sessions;
            for (int person = first; person < first + static_cast<int>(chunk.size()); ++person) {
                const std::size_t group = (person - 1) % groups.size();
                const Assignment assignment = balances[group].next(study, std::string(booth) + groups[group]);
                balances[group].take(assignment);
                for (int visit = 1; visit <= study.visits; ++visit) {
                    sessions.push_back({.participant = fmt::format("sim-{:04}", person),
                                        .visit = visit,
                                        .condition = condition_on_visit(study, assignment, visit).name,
                                        .kind = std::string(kind::simulated),
                                        .status = std::string(status::complete),
                                        .booth = std::string(booth),
                                        .design = design,
                                        .place = assignment.place,
                                        .deal = study.deal_on(visit),
                                        .group = groups[group],
                                        .planned_visits = study.visits});
                }
            }
            std::vector<Population::Member> members(sessions.size());
            parallel_for(work.unreported(), "", members.size(), [&](std::size_t at) {
                members[at] = population.play(first + static_cast<int>(at) / study.visits, sessions[at].assignment(),
                                              sessions[at].group);
            });
            for (std::size_t at = 0; at < members.size(); ++at)
                store_member(store, study, population, sessions[at], members[at]);
            if (work.report) work.report("Simulating", chunk.end, options.participants);
        }
    });
    return options.participants * study.visits;
}

}  // namespace stakes
