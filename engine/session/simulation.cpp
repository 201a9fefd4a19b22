#include "engine/session/simulation.hpp"

#include <algorithm>

#include "engine/core/error.hpp"
#include "engine/session/loop.hpp"

namespace stakes {
namespace {

constexpr std::size_t usual_trials = 128;

Nanoseconds flip_time(int frame) { return frame * second_ns / frames_per_second; }

class SimulatedDisplay : public Display {
public:
    explicit SimulatedDisplay(const Players& players) : players_(&players) {}

    void begin(const Step& step, const Attempt& attempt, int first_frame) override {
        constexpr Response turn_page{Key::space, 20 * frames_per_second};
        step_ = &step;
        first_frame_ = first_frame;
        response_ = step.trial == 0 ? turn_page : players_->find(attempt.task)->second->respond(step);
    }

    void show(const Scene& /*scene*/) override {}

    void read(Tick& tick) override {
        const int wake = std::min(step_->wake(), response_ ? response_->frame + 1 : never);
        if (wake == never) fail("a simulated participant left a trial unanswered");
        const int drawn = frame_;
        frame_ = tick.frame = std::max(frame_ + 1, first_frame_ + wake);
        // Of a skipped stretch, only the first and last frames matter to anyone.
        tick.flips.push_back({drawn, flip_time(drawn), TimeSource::simulated});
        if (frame_ - 1 > drawn) tick.flips.push_back({frame_ - 1, flip_time(frame_ - 1), TimeSource::simulated});
        if (response_ && first_frame_ + response_->frame < frame_) {
            tick.presses.push_back({response_->key, flip_time(frame_ - 1) + frame_ns / 2});
            response_.reset();
        }
    }

private:
    const Players* players_;
    const Step* step_ = nullptr;
    std::optional<Response> response_;
    int first_frame_ = 0;
    int frame_ = 0;
};

class Guesser : public Player {
public:
    Guesser(std::vector<Key> keys, const Random& random) : keys_(std::move(keys)), random_(random) {}

    std::optional<Response> respond(const Step& trial) override {
        std::vector<Key> answers = keys_;
        std::erase_if(answers, [&](Key key) { return key == Key::click || !trial.answered_by(key); });
        if (answers.empty()) return {};
        const Key key = answers[random_.below(static_cast<int>(answers.size()))];
        return Response{key, trial.onset_frame() + random_.between(frames_per_second / 3, frames_per_second)};
    }

private:
    std::vector<Key> keys_;
    Random random_;
};

struct TrialKeeper : Recorder {
    std::vector<Attempt> trials;

    void save(const Attempt& attempt, SavePoint point, const Progress& /*progress*/) override {
        if (point != SavePoint::ended || attempt.record.empty()) return;
        trials.push_back(
            {attempt.step, attempt.task, attempt.type, attempt.phase, attempt.trial, attempt.outcome, attempt.record});
    }
};

}  // namespace

std::unique_ptr<Player> make_guesser(const Task& design, const Random& random) {
    return std::make_unique<Guesser>(design.any_outline().keys, random);
}

SimulatedSession simulate(const Study& study, const Assignment& assignment, std::uint64_t seed,
                          const Players& players) {
    SimulatedDisplay display(players);
    TrialKeeper keeper;
    keeper.trials.reserve(usual_trials);
    const Progress progress = play(
        {.study = &study, .assignment = assignment, .seed = seed, .apparatus = {.visible = false}}, display, keeper);
    return {std::move(keeper.trials), progress};
}

}  // namespace stakes
