#include "engine/inference/crowd.hpp"

#include "engine/formula/kernel.hpp"
#include "engine/inference/landscape.hpp"
#include "engine/model/distributions.hpp"

namespace stakes::inference {
namespace {

using formula::Link;

// Enough to outweigh starting a thread, which happens several times in each iteration.
constexpr std::size_t events_a_chunk = 12'000;

std::vector<Chunk> chunks_for(std::span<const Member> members) {
    std::size_t events = 0;
    for (const Member& member : members) events += member.subject.series->events.size();
    return chunks_of(members.size(), is_large(events) ? members.size() * events_a_chunk / events + 1 : members.size());
}

// A parameter that its bounds or a study fix stays fixed under any link.
formula::ParameterSet placed_by_share(const formula::Model& model, const Subject& subject) {
    const Landscape landscape(model, subject);
    formula::ParameterSet found = 0;
    for (std::size_t at = 0; at < landscape.size(); ++at) {
        const bool fixed = !landscape.is_free(at) || subject.allowed[at].least == subject.allowed[at].most;
        found |= fixed || model.parameters[at].link == Link::probit ? 1U << at : 0;
    }
    return found;
}

}  // namespace

bool is_large(std::size_t trials) { return trials >= 2 * events_a_chunk; }

Crowd::Crowd(const formula::Model& model, std::span<const Member> members)
    : model_(&model), members_(members), chunks_(chunks_for(members)), rooms_(chunks_.size()) {
    for (int index = 0; index < std::ssize(members); ++index) {
        const auto& [subject, person, condition] = members[index];
        likelihoods_.emplace_back(model, *subject.series, by_share_.emplace_back(placed_by_share(model, subject)));
        of_person_.resize(std::max<std::size_t>(of_person_.size(), person + 1));
        of_condition_.resize(std::max<std::size_t>(of_condition_.size(), condition + 1));
        of_person_[person].push_back(index);
        of_condition_[condition].push_back(index);
    }
}

void Crowd::place(std::size_t member, const Batch* linked, Room& room) const {
    room.given.resize(size());
    for (std::size_t at = 0; at < size(); ++at) {
        const formula::Parameter& parameter = model_->parameters[at];
        const Limits allowed = members_[member].subject.allowed[at];
        room.given[at] = is_share(member, at)
                             ? allowed.least + formula::normal_cdf(linked[at]) * (allowed.most - allowed.least)
                         : parameter.link == Link::log ? formula::exp(linked[at])
                                                       : linked[at];
    }
    likelihoods_[member].place(room.given, room.found);
}

Batch Crowd::height(std::size_t member, const Batch* linked, Room& room) const {
    place(member, linked, room);
    likelihoods_[member].measure(room.found);
    return where(room.found.height - undefined, room.found.height, undefined);
}

Quadratic<double> Crowd::tangent(std::size_t member, const Batch* linked, Room& room) const {
    place(member, linked, room);
    likelihoods_[member].measure_with_slopes(room.found);
    std::vector<Batch> rates(size(), 1);
    Quadratic<Batch> each(size());
    for (std::size_t row = 0; row < size(); ++row) {
        const formula::Parameter& parameter = model_->parameters[row];
        const Limits allowed = members_[member].subject.allowed[row];
        if (parameter.link == Link::log) rates[row] = room.given[row];
        if (is_share(member, row))
            rates[row] =
                formula::exp(square(linked[row]) * -0.5) * (normal_density(0) * (allowed.most - allowed.least));
        for (std::size_t column = 0; column <= row; ++column)
            each.curvature[cell(row, column)] = room.found.information[cell(row, column)] * rates[row] * rates[column];
    }
    Batch check = room.found.height;
    for (std::size_t row = 0; row < size(); ++row)
        check += each.linear[row] =
            room.found.gradient[row] * rates[row] + row_times(each.curvature.data(), row, linked, size());
    const auto mean_of = [&](const Batch& batch) {
        double sum = 0;
        for (std::size_t lane = 0; lane < Batch::count; ++lane) sum += std::isfinite(check[lane]) ? batch[lane] : 0;
        return sum / Batch::count;
    };
    Quadratic<double> made(size());
    std::ranges::transform(each.linear, made.linear.begin(), mean_of);
    std::ranges::transform(each.curvature, made.curvature.begin(), mean_of);
    return made;
}

void Crowd::for_each_member(const Work& work, const std::function<void(std::size_t, Room&)>& job) const {
    Work quiet = work.unreported();
    if (chunks_.size() == 1) quiet.threads = 1;
    parallel_for(quiet, "", chunks_.size(), [&](std::size_t chunk) {
        for (std::size_t member = chunks_[chunk].first; member < chunks_[chunk].end; ++member)
            job(member, rooms_[chunk]);
    });
}

}  // namespace stakes::inference
