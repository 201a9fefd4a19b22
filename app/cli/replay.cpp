
#include "app/cli/command.hpp"
#include "app/lab/material.hpp"
#include "app/lab/replaying.hpp"
#include "engine/core/error.hpp"
#include "engine/display/texture.hpp"
#include "engine/display/viewer.hpp"
#include "engine/figure/drawing.hpp"

namespace stakes {
namespace {

struct Replay : Command {
    std::string folder;
    int session = 0;
    int trial = 0;
    std::string task;
    bool verify = false;
    std::string png;
    std::size_t shown = 0;

    Options options(const Lab& /*lab*/) override {
        return {study_option(folder),
                {.name = "--session",
                 .help = "Its number, as `stakes sessions` lists it",
                 .target = &session,
                 .required = true,
                 .min = 1,
                 .max = 2e9},
                bounded("--trial", "Only this main trial", &trial, 1, 2e9),
                {"--task", "Only the task of this name", &task},
                {"--verify", "Recompute every frame and record with no window, and name any mismatch", &verify},
                {"--png", "Save each frame that differs from the last in this folder, at its original size", &png}};
    }

    int run(const Lab& lab, const Work& work) override {
        Store store = lab.open(folder, Store::Access::read);
        const Replayed replayed = verify        ? replay_session(lab, store, session)
                                  : png.empty() ? show(lab, store)
                                                : save(lab, store, work);
        if (!verify && shown == 0) refuse("session {} has no such trial", session);
        for (const std::string& mismatch : replayed.mismatches) print("Mismatch: " + mismatch + '\n');
        if (verify && replayed.mismatches.empty()) print(verdict(replayed));
        return replayed.mismatches.empty() ? 0 : 1;
    }

    std::string verdict(const Replayed& replayed) const {
        const std::size_t frames = replayed.frames - replayed.unchecked_frames;
        std::string text =
            fmt::format("Session {} is verified: {}{} match.\n", session,
                        frames > 0 ? counted(frames, "frame") + " and " : "", counted(replayed.records, "record"));
        if (replayed.unchecked_frames == 0) return text;
        return text + fmt::format(
                          "It has {} from data format 1, whose scene digests hash the paint and were not compared. "
                          "Those were checked by their records, flips and key presses.\n",
                          counted(replayed.unchecked_frames, "frame"));
    }

    bool wanted(const Attempt& step) const {
        return (task.empty() || step.task == task) &&
               (trial == 0 || (step.trial == trial && step.phase == phase::main));
    }

    Replayed show(const Lab& lab, Store& store) {
        const Pictures pictures = stored_pictures(lab, store, session);
        std::optional<Viewer> viewer;
        Replayed replayed = replay_session(
            lab, store, session, [&](const Apparatus& apparatus, const Attempt& step, int frame, const Scene& scene) {
                if (!wanted(step)) return true;
                if (shown++ == 0) viewer.emplace(pictures);
                const std::string what =
                    step.trial > 0 ? fmt::format("{} {} trial {}", step.task, step.phase, step.trial) : step.phase;
                return viewer &&
                       viewer->show(scene, apparatus, fmt::format("REPLAY  ·  {}, tick {}", what, frame), frame == 1);
            });
        if (viewer) viewer->linger();
        return replayed;
    }

    Replayed save(const Lab& lab, Store& store, const Work& work) {
        constexpr std::size_t frames_at_once = 2000;  // a session's would not fit in memory
        Material material{{.sessions = {store.session(session)}}, folder};
        OutputFiles files;
        Names remarks;
        const auto write_frames = [&] {
            if (!files.empty())
                add_missing(remarks, deliver(material, Output{{.place = png}, std::exchange(files, {})}, work));
        };
        const Window window("Stakes", Window::Mode::hidden);
        Renderer renderer;
        renderer.load(stored_pictures(lab, store, session));
        Texture texture;
        Scene last;
        Replayed replayed = replay_session(
            lab, store, session, [&](const Apparatus& apparatus, const Attempt& step, int frame, const Scene& scene) {
                if (!wanted(step) || (scene == last && frame > 1)) return true;
                last = scene;
                texture.draw(renderer, scene, {apparatus.width_px, apparatus.height_px}, apparatus.pixels_per_degree);
                files.push_back({fmt::format("step{:05}-tick{:05}.png", step.step, frame), to_png(texture.read())});
                if (files.size() == frames_at_once) write_frames();
                ++shown;
                return true;
            });
        write_frames();
        tell(remarks);
        tell(fmt::format("Saved {} in {}", counted(shown, "frame"), png));
        return replayed;
    }
};

}  // namespace

std::unique_ptr<Command> command::replay() { return std::make_unique<Replay>(); }

}  // namespace stakes
