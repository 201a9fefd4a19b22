#pragma once

#include "engine/display/texture.hpp"
#include "engine/study/study.hpp"

namespace stakes {

// A task as participants will see it, played by the real steps: its instruction pages, or its trials, running.
class Preview {
public:
    void load(std::shared_ptr<const Study> study, const StudyTask& task);
    void show(Pictures pictures);
    // Returns whether it is moving. `wording`, if any, is shown in place of the task.
    bool draw(const std::string& wording);

private:
    void restart();
    void advance();

    std::shared_ptr<const Study> study_;
    double degrees_ = 0;
    Apparatus apparatus_;
    std::unique_ptr<Run> run_;
    std::vector<std::unique_ptr<Step>> pages_;
    std::unique_ptr<Step> trial_;
    Attempt attempt_;
    int frame_ = 0;
    Nanoseconds due_ns_ = 0;
    int page_ = -1;  // the trial
    bool playing_ = false;
    std::optional<Pictures> unloaded_;
    std::optional<Scene> drawn_;
    std::optional<Renderer> renderer_;
    Texture texture_;
};

}  // namespace stakes
