#include "app/console/preview.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/console/look.hpp"
#include "stimuli/page.hpp"

namespace stakes {

namespace {

constexpr int longest_preview = 30 * frames_per_second;

}  // namespace

void Preview::load(std::shared_ptr<const Study> study, const StudyTask& task) {
    trial_.reset();
    pages_.clear();
    run_.reset();
    study_ = std::move(study);
    const Task& design = *task.settings;
    degrees_ = design.any_outline().degrees;
    apparatus_.pixels_per_degree = canvas_height / std::max(12.0, degrees_ * 1.1);
    const TaskContext context{study_->task_seed(task),
                              0,
                              0,
                              study_->pay.money,
                              fill(study_->words.turn_page, {{"key", "Space"}}),
                              std::ranges::find(study_->types, task.type, &TaskType::name)->stimulus_version};
    run_ = design.begin(context, apparatus_);
    for (trial_ = run_->next(0); trial_->trial == 0; trial_ = run_->next(0)) {
        pages_.push_back(std::move(trial_));
        run_->add({});
    }
    page_ = std::min(page_, static_cast<int>(pages_.size()) - 1);
    restart();
    // Still, it shows the stimulus and not what comes before it.
    if (degrees_ == 0) return;
    Scene scene;
    for (int frames = 0; frames < longest_preview && scene.event != Event::onset; ++frames) {
        advance();
        scene.clear();
        trial_->draw(scene);
    }
}

void Preview::show(Pictures pictures) {
    unloaded_ = std::move(pictures);
    drawn_.reset();
}

void Preview::restart() {
    trial_ = run_->next(++attempt_.step);
    attempt_ = {.step = attempt_.step};
    frame_ = 0;
    trial_->step({}, attempt_);
}

void Preview::advance() {
    const Tick tick{.frame = frame_ + 1, .flips = {{frame_, frame_ * frame_ns, TimeSource::simulated}}};
    ++frame_;
    if (!trial_->step(tick, attempt_) || frame_ > longest_preview) restart();
}

bool Preview::draw(const std::string& wording) {
    if (!trial_) return false;
    const bool moves = page_ < 0 && degrees_ > 0;
    due_ns_ = std::max(due_ns_, now_ns() - 4 * frame_ns);
    for (; playing_ && moves && due_ns_ < now_ns(); due_ns_ += frame_ns) advance();
    Scene scene;
    if (wording.empty()) (page_ < 0 ? *trial_ : *pages_[page_]).draw(scene);
    if (!wording.empty()) draw_page(scene, wording, "");
    const float width = std::floor(ImGui::GetContentRegionAvail().x);
    const int pixels = std::max(16, static_cast<int>(width * ImGui::GetIO().DisplayFramebufferScale.x));
    if (std::exchange(drawn_, scene) != scene || texture_.size().width != pixels) {
        try {
            if (!renderer_) renderer_.emplace();
            if (const auto pictures = std::exchange(unloaded_, {})) renderer_->load(*pictures);
            texture_.draw(*renderer_, scene, {pixels, pixels * 3 / 4},
                          apparatus_.pixels_per_degree * pixels / canvas_width);
        } catch (const std::runtime_error& error) {
            drawn_.reset();
            look::notice(error.what(), look::danger);
            return false;
        }
    }
    look::picture(texture_, width);

    if (look::button("←", look::Button::plain, page_ >= 0)) --page_;
    ImGui::SameLine();
    if (look::button("→", look::Button::plain, page_ + 1 < std::ssize(pages_))) ++page_;
    ImGui::SameLine();
    if (moves && look::button(playing_ ? "Stop###play" : "Play###play")) playing_ = !playing_;
    if (moves) ImGui::SameLine();
    look::text(page_ < 0 ? "A trial" : fmt::format("Instructions, page {} of {}", page_ + 1, pages_.size()),
               look::Face::body, look::soft);
    return playing_ && moves;
}

}  // namespace stakes
