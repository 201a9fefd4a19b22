#include "app/console/console.hpp"

#include <glad/gl.h>

#include <SDL.h>
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>

#include <array>
#include <csignal>

#include "app/console/desk.hpp"
#include "app/console/look.hpp"
#include "app/lab/presets.hpp"

namespace stakes {
namespace {

constexpr std::array place_names{"Start", "Design", "Plan", "Run", "Participants", "Results", "Import"};

class Toolkit {
public:
    explicit Toolkit(const Window& window) {
        ImGui::CreateContext();
        const auto density = static_cast<float>(window.pixels_per_unit());
        // Where the system does not scale for us, a large screen is taken to be a dense one. The pages need 1,200
        // points.
        const Size size = window.pixels();
        const float scale =
            std::min(std::max(1.0F, std::round(static_cast<float>(size.height) / density / 864 * 4) / 4),
                     static_cast<float>(size.width) / density / 1200);
        look::set_up(scale, density);
        SDL_SetWindowMinimumSize(window.handle(), static_cast<int>(1100 * scale), static_cast<int>(600 * scale));
        SDL_GL_SetSwapInterval(0);  // the loop sets its own pace, and must not hang while the window is hidden
        ImGui_ImplSDL2_InitForOpenGL(window.handle(), window.context());
        ImGui_ImplOpenGL3_Init("#version 330 core");
    }
    Toolkit(const Toolkit&) = delete;
    Toolkit& operator=(const Toolkit&) = delete;
    ~Toolkit() {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplSDL2_Shutdown();
        ImGui::DestroyContext();
    }
};

class Console {
public:
    Console(const Lab& lab, const Path& folder) : toolkit_(window_), desk_(lab, window_) {
        desk_.attempt([&] {
            const Names recent = desk_.machine.recent_studies;
            if (!folder.empty()) return desk_.open(folder, Place::run);
            if (!recent.empty())
                return std::filesystem::exists(study_file(recent[0])) ? desk_.open(recent[0], Place::start) : void();
            desk_.job.start("Simulating participants for the demo", [this](const Work& work) {
                return [this, demo = demo_study(*desk_.lab, work)] {
                    if (desk_.folder.empty()) desk_.open(demo, Place::results);
                };
            });
        });
    }

    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

    void run() {
        // ImGui needs a few frames to settle after each event. Then the window sleeps, apart from a look at the disk.
        for (int unsettled = 3; !closed_;) {
            const bool lively = unsettled > 0 || desk_.animating;
            const int patience_ms = lively ? 0 : desk_.job.busy() ? 100 : 500;
            if (read_events(patience_ms)) unsettled = 3;
            bool changed = false;
            if (now_ns() > next_look_ns_) {
                next_look_ns_ = now_ns() + second_ns / 2;
                desk_.attempt([&] { changed = desk_.watch(); });
            }
            changed = std::exchange(was_running_, desk_.session_running()) != desk_.session_running() || changed;
            if (changed) unsettled = 3;
            if (unsettled == 0 && !desk_.animating && !desk_.job.busy()) continue;
            unsettled = std::max(0, unsettled - 1);
            const Nanoseconds began = now_ns();
            frame();
            std::this_thread::sleep_for(std::chrono::nanoseconds(frame_ns - (now_ns() - began)));
        }
    }

private:
    // Stops at each click or key, because this ImGui would miss a press and a release that share a frame.
    bool read_events(int patience_ms) {
        bool any = false;
        for (SDL_Event event; SDL_WaitEventTimeout(&event, any ? 0 : patience_ms) != 0;) {
            any = true;
            ImGui_ImplSDL2_ProcessEvent(&event);
            if (event.type == SDL_QUIT) closing_ = true;
            // The back end asks whether Ctrl is down now, by when a quick chord is over.
            if (event.type == SDL_KEYDOWN) ImGui::GetIO().KeyCtrl = (event.key.keysym.mod & KMOD_CTRL) != 0;
            if (event.type == SDL_KEYDOWN || event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP)
                break;
        }
        return any;
    }

    void frame() {
        desk_.animating = false;
        desk_.poll();
        ImGui_ImplOpenGL3_NewFrame();
        ImGui_ImplSDL2_NewFrame();
        // The back end asks for the global position, which SDL fails to update when the pointer jumps.
        if (SDL_Point at{}; SDL_GetMouseFocus() == window_.handle()) {
            SDL_GetMouseState(&at.x, &at.y);
            ImGui::GetIO().MousePos = {static_cast<float>(at.x), static_cast<float>(at.y)};
        }
        ImGui::NewFrame();
        const ImVec2 size = ImGui::GetIO().DisplaySize;
        ImGui::SetNextWindowPos({});
        ImGui::SetNextWindowSize(size);
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2());
        ImGui::Begin("Stakes", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse);
        ImGui::PopStyleVar();
        if (ImGui::GetIO().KeyCtrl && ImGui::IsKeyPressed(SDL_SCANCODE_S)) desk_.save_design();
        draw_sidebar();
        ImGui::SameLine(0, 0);
        ImGui::BeginGroup();
        constexpr auto padded = ImGuiWindowFlags_AlwaysUseWindowPadding | ImGuiWindowFlags_NavFlattened;
        const bool news = desk_.job.busy() || !desk_.message.empty();
        const Place place = desk_.place;
        ImGui::BeginChild(place_names[static_cast<int>(place)], {0, news ? -status_height() : 0}, false, padded);
        screens_[static_cast<int>(place)]->draw(desk_);
        ImGui::EndChild();
        if (news) {
            ImGui::PushStyleColor(ImGuiCol_ChildBg, ImGui::GetColorU32(ImGuiCol_TableHeaderBg));
            ImGui::BeginChild("status", {}, false, padded);
            draw_status();
            ImGui::EndChild();
            ImGui::PopStyleColor();
        }
        ImGui::EndGroup();
        draw_closing();
        ImGui::End();
        ImGui::Render();
        const Size pixels = window_.pixels();
        glViewport(0, 0, pixels.width, pixels.height);
        glClear(GL_COLOR_BUFFER_BIT);
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
        SDL_GL_SwapWindow(window_.handle());
    }

    void draw_sidebar() {
        ImGui::PushStyleColor(ImGuiCol_ChildBg, look::sidebar);
        ImGui::PushStyleColor(ImGuiCol_Text, look::white);
        ImGui::PushStyleColor(ImGuiCol_Header, look::accent);
        for (const ImGuiCol part : {ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive})
            ImGui::PushStyleColor(part, IM_COL32(0x2B, 0x5A, 0x80, 255));
        ImGui::BeginChild("sidebar", {look::px(184), 0}, false,
                          ImGuiWindowFlags_AlwaysUseWindowPadding | ImGuiWindowFlags_NavFlattened);
        constexpr ImU32 pale = IM_COL32(0xA5, 0xAE, 0xBC, 255);
        look::text("Stakes", look::Face::title, look::white);
        look::text(desk_.folder.empty() ? "No study open" : desk_.folder.filename().string().substr(0, 18),
                   look::Face::body, pale);
        look::gap(16);
        ImGui::PushStyleVar(ImGuiStyleVar_SelectableTextAlign, {0, 0.5F});
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {look::px(20), look::px(6)});
        for (int index = 0; index < std::ssize(place_names); ++index) {
            const bool enabled = desk_.draft || index == 0 || static_cast<Place>(index) == Place::tables;
            const bool shortcut = enabled && ImGui::GetIO().KeyCtrl && ImGui::IsKeyPressed(SDL_SCANCODE_1 + index);
            if (ImGui::Selectable(place_names[index], static_cast<int>(desk_.place) == index,
                                  enabled ? 0 : ImGuiSelectableFlags_Disabled, {0, look::px(32)}) ||
                shortcut) {
                desk_.place = static_cast<Place>(index);
            }
        }
        ImGui::PopStyleVar(2);
        ImGui::SetCursorPosY(ImGui::GetWindowHeight() - look::px(62));
        look::text("Ctrl+1 to 7 switch pages. Version " STAKES_VERSION, look::Face::small, pale);
        ImGui::EndChild();
        ImGui::PopStyleColor(5);
    }

    float status_height() const {
        const float text =
            ImGui::CalcTextSize(desk_.message.c_str(), nullptr, false, ImGui::GetContentRegionAvail().x - look::px(140))
                .y;
        return std::clamp(text + look::px(56), look::px(76), look::px(260));
    }

    void draw_status() {
        if (desk_.job.busy()) {
            const auto [what, share] = desk_.job.progress();
            if (look::button("Cancel")) desk_.job.cancel();
            ImGui::SameLine();
            ImGui::ProgressBar(share, {look::px(240), 0}, "");
            ImGui::SameLine();
            return look::text(what);
        }
        const bool dismissed = look::button("OK");
        ImGui::SameLine();
        look::text(desk_.message, look::Face::body, desk_.message_is_error ? look::danger : look::ink);
        if (dismissed) desk_.message.clear();
    }

    void draw_closing() {
        if (std::exchange(closing_, false)) {
            closed_ = !desk_.draft || !desk_.draft->changed();
            if (!closed_) ImGui::OpenPopup("Save the design?");
        }
        if (!look::begin_dialogue("Save the design?")) return;
        look::text("The design has changes that are not saved.");
        const bool save = look::button("Save and close", look::Button::primary);
        if (save && desk_.draft) {
            desk_.attempt([&] {
                desk_.draft->save();
                closed_ = true;
            });
        }
        ImGui::SameLine();
        closed_ = look::button("Close without saving") || closed_;
        look::end_dialogue(save);
    }

    Window window_{"Stakes", Window::Mode::tool_window};
    Toolkit toolkit_;
    Desk desk_;
    std::array<std::unique_ptr<Screen>, place_names.size()> screens_{
        start_screen(),        design_screen(),  plan_screen(),  run_screen(),
        participants_screen(), results_screen(), tables_screen()};
    Nanoseconds next_look_ns_ = 0;
    bool was_running_ = false;
    bool closing_ = false;
    bool closed_ = false;
};

}  // namespace

void run_console(const Lab& lab, const Path& folder) {
    // A session may end just as it is told to pause.
    std::signal(SIGPIPE, SIG_IGN);
    Console(lab, folder).run();
}

}  // namespace stakes
