#include <glad/gl.h>

#include <csignal>
#include <fstream>

#include "engine/core/error.hpp"
#include "engine/display/renderer.hpp"
#include "engine/display/swapper.hpp"
#include "engine/store/disk_recorder.hpp"
#include "stimuli/dots.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/fake_display.hpp"
#include "tests/support/kills.hpp"
#include "tests/support/virtual_screen.hpp"

namespace stakes::bench {
namespace {

// As the peer draws them: 6 pixels wide, in an aperture of 600.
constexpr double pixels_per_degree = 75;

DotField field_of(int dots) {
    return {{.density = dots / 64.0, .size = 6 / pixels_per_degree}, 0.4, Random(1, "bench")};
}

Names psychtoolbox(const Peers& peers, const char* mode, int amount) {
    return {"octave-cli", "-q", (peers / "rig/psychtoolbox_dots.m").string(), mode, std::to_string(amount)};
}

std::pair<double, double> frame_costs(int dots) {
    const Window window("bench", Window::Mode::stimulus_window);
    const std::unique_ptr<Swapper> swapper = locked_swapper(window.handle());
    Renderer renderer;
    DotField field = field_of(dots);
    Scene scene;
    Sample submitted;
    Sample whole;
    for (int frame = 0; frame < 620; ++frame) {
        const Nanoseconds began = now_ns();
        field.advance(1);
        scene.clear();
        field.draw(scene);
        scene.digest();
        renderer.draw(scene, {1024, 768}, pixels_per_degree);
        submitted.push_back(frame < 20 ? missing : to_ms(now_ns() - began));
        swapper->swap(frame);
        whole.push_back(frame < 20 ? missing : to_ms(now_ns() - began));
    }
    return {quantile(submitted, 0.5), quantile(whole, 0.5)};
}

constexpr int presses = 400;  // in a round

std::vector<Nanoseconds> press_at_random(VirtualScreen& screen) {
    Random random(1, "phases");
    std::vector<Nanoseconds> sent;
    for (sleep_ms(1000); std::ssize(sent) < presses; sleep_ms(random.uniform(5, 25)))
        sent.push_back(screen.press("f", 10));
    return sent;
}

void add_errors(Sample& errors, const std::vector<Nanoseconds>& sent, const std::vector<Nanoseconds>& stamped) {
    if (sent.size() != stamped.size()) fail("{} of {} presses arrived", stamped.size(), sent.size());
    for (std::size_t at = 0; at < sent.size(); ++at) errors.push_back(to_ms(stamped[at] - sent[at]));
}

// F is logged, as a key of the second task, but leaves the dots of the first running.
void time_own_keys(VirtualScreen& screen, Sample& errors) {
    const Scratch scratch;
    const std::string study = scratch.study("s", R"(task = [
{type = "sell_wait", frames = 600, practice_trials = 0, equal_time = false, words.instructions = []},
{type = "bandit"}])");
    Process session(stakes_command({"run", study, "--pilot", "--participant", "p"}), screen.environment());
    await_step(study, 0);
    sleep_ms(500);
    screen.press("space");
    const std::vector<Nanoseconds> sent = press_at_random(screen);
    session.signal(SIGTERM);
    session.wait();
    const Table logged = query(study, "SELECT time_ns FROM key_presses WHERE key = 'F' ORDER BY time_ns");
    std::vector<Nanoseconds> stamped(logged.rows());
    for (std::size_t row = 0; row < stamped.size(); ++row) stamped[row] = logged.columns[0].value(row).whole();
    add_errors(errors, sent, stamped);
}

void time_peer_keys(const Peers& peers, VirtualScreen& screen, Sample& errors) {
    Process peer(psychtoolbox(peers, "keys", 13), screen.environment());
    eventually([&] { return has(peer.out(), "ready"); });
    const Nanoseconds wall_offset =
        std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count() - now_ns();
    const std::vector<Nanoseconds> sent = press_at_random(screen);
    std::vector<Nanoseconds> stamped;
    for (const std::string& line : split(peer.wait().out, '\n')) {
        if (line.starts_with("press ")) stamped.push_back(std::stoll(line.substr(6)) - wall_offset);
    }
    add_errors(errors, sent, stamped);
}

double resident_mb() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages / 256;
}

}  // namespace

void frames(const Peers& peers) {
    const VirtualScreen screen;
    screen.adopt();
    fmt::print("Clearing and swapping, with no dots: {:.3f} ms\n", frame_costs(0).second);
    for (const int dots : {128, 1000, 10'000}) {
        // Turn about, three times, so that a slow spell of the machine falls on both.
        std::array<Sample, 4> times;
        for (int round = 0; round < 3; ++round) {
            const auto [submit, whole] = frame_costs(dots);
            times[0].push_back(submit);
            times[1].push_back(whole);
            if (peers.empty()) continue;
            const std::string out = Process(psychtoolbox(peers, "cost", dots), screen.environment()).wait().out;
            times[2].push_back(number_after(out, "submit "));
            times[3].push_back(number_after(out, " frame "));
        }
        const auto median = [&](int which) { return quantile(times[which], 0.5); };
        fmt::print(
            "{:>6} dots: update and submit {:.3f} ms, Psychtoolbox {:.3f} ({:.2f}); whole frame {:.3f} ms, "
            "Psychtoolbox {:.3f} ({:.2f})\n",
            dots, median(0), median(2), median(0) / median(2), median(1), median(3), median(1) / median(3));
    }
}

void keys(const Peers& peers) {
    VirtualScreen screen;
    Sample own;
    Sample theirs;
    for (int round = 0; round < 5; ++round) {
        time_own_keys(screen, own);
        if (!peers.empty()) time_peer_keys(peers, screen, theirs);
    }
    for (const auto& [who, errors] : {std::pair{"Stakes", own}, {"Psychtoolbox", theirs}}) {
        fmt::print(
            "{}: key time error mean {:.3f} ms, SD {:.3f}, median {:.3f}, 99th percentile {:.3f}, worst {:.3f}\n", who,
            mean(errors), summarise(errors).sd, quantile(errors, 0.5), quantile(errors, 0.99), quantile(errors, 1));
    }
}

void launch(const Peers& peers) {
    const Scratch scratch;
    must({"new", scratch / "s"});
    VirtualScreen screen;
    Sample own;
    Sample theirs;
    for (int run = 0; run < 7; ++run) {
        std::optional<Process> process;
        own.push_back(seconds_for([&] {
            process.emplace(stakes_command({"run", scratch / "s", "--pilot", "--participant", std::to_string(run)}),
                            screen.environment());
            eventually([&] { return screen.pixel(512, 184) == 0x56B4E9; });  // the rule under the first page's title
        }));
        process.reset();
        if (peers.empty()) continue;
        theirs.push_back(seconds_for([&] {
            process.emplace(psychtoolbox(peers, "keys", 0), screen.environment());
            eventually([&] { return has(process->out(), "ready"); });
        }));
        process->wait();
    }
    fmt::print(
        "Launch to the first page, timing check included: {:.3f} s; Psychtoolbox to its first frame: {:.3f} s "
        "({:.2f})\n",
        quantile(own, 0.5), quantile(theirs, 0.5), quantile(own, 0.5) / quantile(theirs, 0.5));
}

// The real loop, renderer and recorder, on a fake clock so that it takes a minute and not seven hours.
void memory(const Peers& /*peers*/) {
    const Scratch scratch;
    const std::string folder = scratch.study(
        "s",
        "[[task]]\ntype = \"sell_wait\"\ntrials_per_cell = 600\nframes = 30\nlatest_switch = 30\ncue_seconds = 0.05\n"
        "least_wait_seconds = 0.05\nmost_wait_seconds = 0.05\nfeedback_seconds = 0.1\n");
    FakeDisplay closed;
    closed.situation.closed = true;
    record_session(folder, "p", closed);
    const VirtualScreen screen;
    screen.adopt();
    const Window window("bench", Window::Mode::hidden);
    Renderer renderer;
    FakeDisplay display;
    display.act = [&](const Attempt& attempt, int frame, const Scene& scene) {
        renderer.draw(scene, {256, 192}, 20);
        glFinish();
        if (frame == 0 && attempt.trial > 0 && (attempt.trial == 120 || attempt.trial % 480 == 0))
            fmt::print("trial {}: {:.1f} MB\n", attempt.trial, resident_mb());
        return false;
    };
    const Study study = lab().load(folder);
    Store store = lab().open(folder, Store::Access::write);
    DiskRecorder recorder(store, 1, [](const Message&) {});
    play(setup_of(study, {}, 2), display, recorder);
}

void kills(const Peers& /*peers*/) {
    const Killed killed = kill_sessions(500, 2);
    fmt::print("500 kills over {} sessions and {} trials, {} with a card showing: {} faults\n{}", killed.sessions,
               killed.trials, killed.with_a_card_showing, killed.faults.size(), join(killed.faults, "\n"));
}

}  // namespace stakes::bench
