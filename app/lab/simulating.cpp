#include "app/lab/simulating.hpp"

#include <algorithm>

#include "app/lab/enrolment.hpp"
#include "engine/core/error.hpp"
#include "engine/core/hash.hpp"
#include "engine/store/attempts.hpp"
#include "engine/store/fits.hpp"
#include "engine/store/safety.hpp"
#include "engine/study/writing.hpp"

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
    for (std::size_t task = 0; task < study.tasks.size(); ++task) {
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
        models_.push_back(!named.empty()       ? named[0]
                          : experiment.fitting ? catalogue.of(experiment)[0]
                                               : ModelInfo{"guessing"});
    }
    catalogue.check(experiments, options.models);
    for (const std::string& flag : options.parameters) given_.push_back(parse(flag));
    std::ranges::stable_partition(given_, [](const Given& given) { return !given.condition.empty(); });
    // A trial run finds a parameter that nobody has, and makes any agents now, on every thread.
    Names known;
    for (const Condition& condition : study.conditions) {
        for (const Estimates& task : play(0, {condition.name, 0}).parameters)
            std::ranges::move(names_of(task), std::back_inserter(known));
    }
    std::ranges::sort(known);
    known.erase(std::unique(known.begin(), known.end()), known.end());
    for (const Given& given : given_) {
        if (index_of(known, given.name) < 0)
            refuse("--parameter: {} has no parameter {}. {}", join(names_of(models_), " or "), given.name,
                   suggest(given.name, known));
    }
}

Population::Given Population::parse(const std::string& flag) const {
    const Names sides = split(flag, '=');
    const Names left = sides.size() == 2 ? split(sides[0], ':') : Names();
    const Names right = sides.size() == 2 ? split(sides[1], ':') : Names();
    if (left.empty() || left.size() > 2 || right.empty() || right.size() > 2 || !to_number(right[0]) ||
        !to_number(right.back())) {
        refuse("write --parameter as NAME=VALUE, NAME=LOW:HIGH or CONDITION:NAME=VALUE, not {}", flag);
    }
    return {left.size() == 2 ? study_->condition(left[0]).name : "", left.back(), to_number(right[0]).value_or(0),
            to_number(right.back()).value_or(0)};
}

Population::Member Population::play(int number, const Assignment& assignment) const {
    Member member{.seed = hash(std::to_string(number), seed_) >> 11};
    Estimates given;
    for (const Given& each : given_) {
        if (each.condition.empty() || each.condition == assignment.condition)
            given.push_back({each.name, Random(member.seed, each.name).uniform(each.low, each.high)});
    }
    Players players;
    for (int task = 0; task < std::ssize(models_); ++task) {
        const Experiment& experiment = lab_->experiment(study_->tasks[task].type);
        const Task& design = *study_->condition(assignment.condition).tasks[task];
        const Random play(member.seed, "play", task);
        Estimates& parameters = member.parameters.emplace_back();
        std::unique_ptr<Player>& player = players[study_->tasks[task].name];
        if (!experiment.fitting) {
            player = make_guesser(design, play);
            continue;
        }
        Random random(member.seed, "parameters", task);
        parameters = experiment.fitting->draw_person(design, models_[task], given, random);
        player = experiment.fitting->player(design, models_[task], parameters, play, work_);
    }
    member.session = simulate(*study_, assignment, member.seed, players);
    return member;
}

void record_simulation(const Lab& lab, const Path& folder, const SimulationOptions& options, const Work& work) {
    const Study study = lab.load(folder);
    const FileLock lock = lock_study(folder);
    // The usual models count as named, so that a mistake in the study's own version of one is refused.
    Names named = options.models;
    for (const StudyTask& task : study.tasks) {
        const Experiment& experiment = lab.experiment(task.type);
        if (options.models.empty() && experiment.fitting) named.push_back(experiment.models()[0].name);
    }
    const Population population(lab, study, Catalogue(lab, folder, named), options, work);
    Store store = lab.open(folder, Store::Access::write);
    const std::vector<Session> earlier = store.sessions();
    Balance balance = balance_of(earlier, kind::simulated, booth);
    // Numbers go on from those already there, so that a second call adds new people and not copies.
    int number = 0;
    for (const Session& session : earlier) {
        if (session.kind == kind::simulated && session.participant.starts_with("sim-"))
            number = std::max(number, Value(to_number(session.participant.substr(4)).value_or(0)).integer());
    }
    store.write([&] {
        const std::string design = store.add_design(to_toml(study, Comments::without));
        for (const Chunk& chunk : chunks_of(options.participants, people_at_once)) {
            const int first = number + 1 + static_cast<int>(chunk.first);
            std::vector<Session> sessions;
            for (int at = 0; at < static_cast<int>(chunk.size()); ++at) {
                const Assignment assignment = balance.next(study, booth);
                balance.take(assignment);
                sessions.push_back({.participant = fmt::format("sim-{:04}", first + at),
                                    .condition = assignment.condition,
                                    .kind = std::string(kind::simulated),
                                    .status = std::string(status::complete),
                                    .booth = std::string(booth),
                                    .design = design,
                                    .place = assignment.place});
            }
            std::vector<Population::Member> members(sessions.size());
            parallel_for(work.unreported(), "", members.size(), [&](std::size_t at) {
                members[at] =
                    population.play(first + static_cast<int>(at), {sessions[at].condition, sessions[at].place});
            });
            for (std::size_t at = 0; at < members.size(); ++at)
                store_member(store, study, population, sessions[at], members[at]);
            if (work.report) work.report("Simulating", chunk.end, options.participants);
        }
    });
}

}  // namespace stakes
