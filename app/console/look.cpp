#include "app/console/look.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/display/texture.hpp"
#include "engine/text/typesetter.hpp"

namespace stakes::look {
namespace {

constexpr float body_size = 17;

ImVec4 colour_of(std::uint32_t hex, float alpha = 1) {
    const auto part = [&](int shift) { return static_cast<float>(hex >> shift & 255) / 255; };
    return {part(16), part(8), part(0), alpha};
}

void set_colours(ImGuiStyle& style) {
    ImGui::StyleColorsLight(&style);
    const std::pair<std::uint32_t, std::vector<ImGuiCol>> shades[] = {
        {0x1C2128, {ImGuiCol_Text}},
        {0x7A8491, {ImGuiCol_TextDisabled}},
        {0xFFFFFF,
         {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_FrameBg, ImGuiCol_ScrollbarBg, ImGuiCol_Tab,
          ImGuiCol_TabUnfocused}},
        {0xF4F6F9, {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_TableRowBgAlt, ImGuiCol_TableHeaderBg}},
        {0xE3EEF7,
         {ImGuiCol_ButtonHovered, ImGuiCol_Header, ImGuiCol_HeaderHovered, ImGuiCol_FrameBgActive,
          ImGuiCol_TabHovered}},
        {0xCFE3F2,
         {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TabActive, ImGuiCol_TabUnfocusedActive,
          ImGuiCol_TextSelectedBg}},
        {0xCDD3DB,
         {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderStrong, ImGuiCol_TableBorderLight,
          ImGuiCol_ScrollbarGrab}},
        {0x006BA8, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram, ImGuiCol_NavHighlight}},
    };
    for (const auto& [hex, parts] : shades) {
        for (const ImGuiCol part : parts) style.Colors[part] = colour_of(hex);
    }
    style.Colors[ImGuiCol_ModalWindowDimBg] = colour_of(0x18202B, 0.45F);
}

int resize(ImGuiInputTextCallbackData* data) {
    auto& value = *static_cast<std::string*>(data->UserData);
    value.resize(data->BufTextLen);
    data->Buf = value.data();
    return 0;
}

}  // namespace

void set_up(float scale, float density) {
    // Latin, Greek and Cyrillic, punctuation, currencies, arrows and mathematics.
    static constexpr std::array<ImWchar, 13> letters{0x20,   0x24F,  0x370,  0x4FF,  0x1E00, 0x1EFF, 0x2010,
                                                     0x20BF, 0x2190, 0x2193, 0x2212, 0x2265, 0};
    ImGuiIO& io = ImGui::GetIO();
    for (const auto& [size, weight] :
         {std::pair{body_size, 400}, {15.0F, 400}, {body_size, 600}, {21.0F, 600}, {31.0F, 700}}) {
        ImFontConfig config;
        config.OversampleH = 2;
        io.Fonts->AddFontFromFileTTF(font_file(weight).c_str(), size * scale * density, &config, letters.data());
    }
    io.FontGlobalScale = 1 / density;
    io.IniFilename = nullptr;
    io.ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
    io.ConfigInputTextCursorBlink = false;  // so that an idle window need not draw

    ImGuiStyle& style = ImGui::GetStyle();
    set_colours(style);
    style.WindowPadding = {24, 20};
    style.FramePadding = {10, 6};
    style.ItemSpacing = {10, 7};
    style.CellPadding = {8, 4};
    style.FrameRounding = style.TabRounding = style.PopupRounding = 5;
    style.ScrollbarSize = 12;
    style.FrameBorderSize = 1;
    style.WindowBorderSize = 0;
    style.DisabledAlpha = 0.45F;
    style.ScaleAllSizes(scale);
}

float px(float length) {
    return length * ImGui::GetIO().Fonts->Fonts[0]->FontSize * ImGui::GetIO().FontGlobalScale / body_size;
}

void text(std::string_view words, Face face, ImU32 colour) {
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)]);
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    // Long lines are hard to read, however wide the window.
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + std::min(ImGui::GetContentRegionAvail().x, px(860)));
    ImGui::TextUnformatted(std::string(words).c_str());
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void hint(std::string_view words) { text(words, Face::small, soft); }

void gap(float height) { ImGui::Dummy({0, px(height)}); }

void title(std::string_view words, std::string_view subtitle) {
    text(words, Face::title);
    if (!subtitle.empty()) text(subtitle, Face::body, soft);
    gap(4);
}

void heading(std::string_view words) {
    gap(10);
    text(words, Face::heading);
}

void notice(std::string_view words, ImU32 colour) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Indent(px(12));
    text(words, Face::body, colour);
    ImGui::Unindent(px(12));
    ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + px(3), ImGui::GetItemRectMax().y},
                                              colour == ink ? accent : colour);
}

void empty_state(std::string_view headline, std::string_view advice) {
    gap(36);
    text(headline, Face::heading, soft);
    text(advice, Face::body, soft);
    gap();
}

bool button(const char* label, Button kind, bool enabled) {
    const bool filled = kind != Button::plain;
    if (filled) {
        const ImU32 colour = kind == Button::primary ? accent : danger;
        for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_Border}) ImGui::PushStyleColor(part, colour);
        for (const ImGuiCol part : {ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive})
            ImGui::PushStyleColor(part, (colour & ~IM_COL32_A_MASK) | 215U << IM_COL32_A_SHIFT);
        ImGui::PushStyleColor(ImGuiCol_Text, white);
    }
    ImGui::BeginDisabled(!enabled);
    const bool pressed = ImGui::Button(label);
    ImGui::EndDisabled();
    ImGui::PopStyleColor(filled ? 5 : 0);
    return pressed;
}

void beside(const char* label) {
    const float right = ImGui::GetWindowPos().x + ImGui::GetContentRegionMax().x;
    if (ImGui::GetItemRectMax().x + ImGui::CalcTextSize(label).x + px(32) < right) ImGui::SameLine();
}

bool selectable(std::string_view words, bool selected, ImGuiSelectableFlags flags) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool pressed = ImGui::Selectable("##row", selected, flags);
    ImGui::GetWindowDrawList()->AddText(corner, ImGui::GetColorU32(ImGuiCol_Text), std::string(words).c_str());
    return pressed;
}

bool input(const char* id, std::string& value, float width, int lines, const char* placeholder) {
    constexpr auto flags = ImGuiInputTextFlags_CallbackResize;
    const float height = ImGui::GetTextLineHeight() * static_cast<float>(lines) + px(28);
    if (lines > 1)
        return ImGui::InputTextMultiline(id, value.data(), value.capacity() + 1, {width, height}, flags, resize,
                                         &value);
    ImGui::SetNextItemWidth(width);
    return ImGui::InputTextWithHint(id, placeholder, value.data(), value.capacity() + 1, flags, resize, &value);
}

bool choice(const char* id, std::string& value, const Names& options, float width, const char* when_empty) {
    ImGui::SetNextItemWidth(width);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(10), px(8)});
    bool changed = false;
    if (ImGui::BeginCombo(id, value.empty() ? when_empty : value.c_str(), ImGuiComboFlags_HeightLarge)) {
        for (int index = 0; index < std::ssize(options); ++index) {
            ImGui::PushID(index);
            if (selectable(options[index].empty() ? when_empty : options[index], options[index] == value)) {
                changed = value != options[index];
                value = options[index];
            }
            ImGui::PopID();
        }
        ImGui::EndCombo();
    }
    ImGui::PopStyleVar();
    return changed;
}

void label(std::string_view words) {
    const float start = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(std::string(words).c_str());
    ImGui::SameLine(0, 0);
    ImGui::SetCursorPosX(std::max(start + px(170), ImGui::GetCursorPosX() + px(8)));
}

void picture(const Texture& texture, float width) {
    const Size size = texture.size();
    // On whole pixels, or the text in it would blur.
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::SetCursorScreenPos({std::floor(at.x), std::floor(at.y)});
    // NOLINTNEXTLINE(performance-no-int-to-ptr): ImGui takes a texture's number as a pointer
    auto* const id = reinterpret_cast<ImTextureID>(std::uintptr_t{texture.name()});
    ImGui::Image(id, {width, width * static_cast<float>(size.height) / static_cast<float>(size.width)});
}

void tab(const std::string& title, const std::function<void()>& body, bool bring_forward) {
    if (!ImGui::BeginTabItem(title.c_str(), nullptr, bring_forward ? ImGuiTabItemFlags_SetSelected : 0)) return;
    ImGui::BeginChild("chapter", {}, false, ImGuiWindowFlags_AlwaysVerticalScrollbar | ImGuiWindowFlags_NavFlattened);
    gap(4);
    body();
    ImGui::EndChild();
    ImGui::EndTabItem();
}

bool begin_dialogue(const char* title) {
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({px(580), 0});
    if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) return false;
    text(title, Face::heading);
    return true;
}

void end_dialogue(bool close) {
    ImGui::SameLine();
    if (button("Cancel") || close || ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape)))
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace stakes::look
