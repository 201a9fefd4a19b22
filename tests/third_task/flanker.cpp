// A whole task with no model: which way does the middle arrow point?
#include "tests/third_task/flanker.hpp"

#include "stimuli/page.hpp"
#include "stimuli/palette.hpp"

namespace stakes::flanker {
namespace {

constexpr int fixation_frames = 18;
constexpr int feedback_frames = 18;

struct Record {
    bool congruent = false;
    std::string answer;
    bool correct = false;
    double rt_ms = missing;
    Nanoseconds onset_ns = 0;

    void describe(RecordVisitor& visitor) {
        visitor.column({"congruent", "1 if the outer arrows pointed as the middle one did"}, congruent);
        visitor.column(monitored({"answer", "left or right", "", Use::choice}), answer);
        visitor.column(monitored({"correct", "1 if that is where the middle arrow pointed"}), correct);
        visitor.column({"latency", "From the arrows to the press", "ms", Use::response_ms}, rt_ms);
        visitor.column({"arrows_ns", "When the arrows appeared", "ns", Use::onset_ns}, onset_ns);
    }
};

struct Design : Task {
    int trials = 8;
    double money_per_hit = 0.25;
    std::string instructions = "Arrows\nPress F if the middle arrow points left, and J if it points right.";
    Key left = key_named("F");
    Key right = key_named("J");

    void describe(SettingVisitor& visitor) override {
        visitor.field({"trials", "How many rows of arrows are shown.", "", 1, 1000}, &trials);
        visitor.field({"money_per_hit", "What a right answer pays.", "money", 0, 100}, &money_per_hit);
        visitor.field(wording("instructions", "The page before the task."), &instructions);
    }
    std::unique_ptr<Task> copy() const override { return std::make_unique<Design>(*this); }
    Outline outline(std::uint64_t /*seed*/) const override {
        return {.trials = trials, .minutes = trials / 40.0, .most_pay = trials * money_per_hit, .keys = {left, right}};
    }
    std::unique_ptr<Run> begin(const TaskContext& context, const Apparatus& apparatus) const override;
};

class Trial : public Step {
public:
    Trial(const Design& design, bool points_left, bool congruent)
        : design_(&design), points_left_(points_left), congruent_(congruent) {}

    bool answered_by(Key key) const override { return key == design_->left || key == design_->right; }
    int onset_frame() const override { return fixation_frames; }
    int wake() const override { return frame_ < fixation_frames ? fixation_frames : end_; }

    bool step(const Tick& tick, Attempt& attempt) override {
        frame_ = tick.frame;
        if (end_ != never) return frame_ < end_;
        const auto press = window_.response(tick, [&](const Press& each) { return answered_by(each.key); });
        if (!press) return true;
        const bool said_left = press->key == design_->left;
        attempt.accept(*press);
        attempt.conclude(Record{.congruent = congruent_,
                                .answer = said_left ? "left" : "right",
                                .correct = said_left == points_left_,
                                .rt_ms = to_ms(press->time_ns - window_.onset_ns()),
                                .onset_ns = window_.onset_ns()});
        end_ = frame_ + feedback_frames;
        return true;
    }

    void draw(Scene& scene) const override {
        const std::string outer = points_left_ == congruent_ ? "<<" : ">>";
        const bool shown = frame_ >= fixation_frames && end_ == never;
        scene.background = palette::background;
        scene.write(shown ? outer + (points_left_ ? '<' : '>') + outer : "+", {}, {.size = 64});
        if (frame_ == fixation_frames) scene.event = Event::onset;
    }

private:
    const Design* design_;
    bool points_left_;
    bool congruent_;
    ResponseWindow window_{fixation_frames};
    int frame_ = 0;
    int end_ = never;
};

class FlankerRun : public Run {
public:
    FlankerRun(const Design& design, TaskContext context) : design_(&design), context_(std::move(context)) {}

    std::unique_ptr<Step> next(int /*step*/) override {
        if (!instructed_) return std::make_unique<Page>(design_->instructions, context_.turn_page);
        const int kind = balanced_option(context_.session_seed, "arrows", answered_, 4);
        auto trial = std::make_unique<Trial>(*design_, kind % 2 == 0, kind < 2);
        trial->phase = phase::main;
        trial->trial = answered_ + 1;
        return trial;
    }

    void add(const Attempt& attempt) override {
        if (attempt.trial == 0) {
            instructed_ = true;
            return;
        }
        ++answered_;
        hits_ += attempt.as<Record>().correct ? 1 : 0;
    }

    bool done() const override { return answered_ == design_->trials; }
    double money() const override { return hits_ * design_->money_per_hit; }
    std::string summary() const override { return "You got " + counted(hits_, "arrow") + " right."; }

private:
    const Design* design_;
    TaskContext context_;
    bool instructed_ = false;
    int answered_ = 0;
    int hits_ = 0;
};

std::unique_ptr<Run> Design::begin(const TaskContext& context, const Apparatus& /*apparatus*/) const {
    return std::make_unique<FlankerRun>(*this, context);
}

}  // namespace
}  // namespace stakes::flanker

stakes::Lab stakes::lab_with_flanker() {
    std::vector<Experiment> experiments = built_in_experiments();
    experiments.push_back({task_type<flanker::Design, flanker::Record>("flanker", 1)});
    return Lab(std::move(experiments));
}
