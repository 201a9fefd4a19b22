#pragma once

#include "engine/core/parallel.hpp"
#include "engine/inference/approximation.hpp"
#include "engine/inference/likelihood.hpp"

namespace stakes::inference {

// One person's trials in one condition, on one visit. People and conditions are numbered from 0, without gaps.
struct Member {
    Subject subject;
    int person = 0;
    int condition = 0;
};

// Everyone's likelihoods, on the scales of the model's links.
class Crowd {
public:
    // Stands for the log likelihood where the model is undefined. It is finite, so that a chain can leave.
    static constexpr double undefined = -1e9;

    Crowd(const formula::Model& model, std::span<const Member> members);

    const formula::Model& model() const { return *model_; }
    std::span<const Member> members() const { return members_; }
    std::size_t size() const { return model_->parameters.size(); }
    std::size_t people() const { return of_person_.size(); }
    std::size_t conditions() const { return of_condition_.size(); }
    bool has_repeats() const { return people() < members_.size(); }
    const std::vector<std::vector<int>>& of_person() const { return of_person_; }
    const std::vector<std::vector<int>>& of_condition() const { return of_condition_; }

    // What one thread needs to work in.
    struct Room {
        Evaluation found;
        std::vector<Batch> given;
    };

    // Leaves the parameters' own values in the room.
    void place(std::size_t member, const Batch* linked, Room& room) const;
    Batch height(std::size_t member, const Batch* linked, Room& room) const;
    // The mean over the chains of the quadratics that touch the likelihood at their points.
    Quadratic<double> tangent(std::size_t member, const Batch* linked, Room& room) const;

    // On several threads, if there is enough to do.
    void for_each_member(const Work& work, const std::function<void(std::size_t, Room&)>& job) const;

private:
    bool is_share(std::size_t member, std::size_t parameter) const { return (by_share_[member] >> parameter & 1) != 0; }

    const formula::Model* model_;
    std::span<const Member> members_;
    std::vector<Likelihood> likelihoods_;
    std::vector<formula::ParameterSet> by_share_;
    std::vector<std::vector<int>> of_person_;
    std::vector<std::vector<int>> of_condition_;
    std::vector<Chunk> chunks_;
    mutable std::vector<Room> rooms_;  // by chunk
};

// Whether pooling so many trials is enough work to share among threads.
bool is_large(std::size_t trials);

}  // namespace stakes::inference
