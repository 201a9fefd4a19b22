#include "app/console/findings_view.hpp"

#include <algorithm>

#include "app/console/look.hpp"
#include "engine/figure/drawing.hpp"
#include "engine/table/writing.hpp"

namespace stakes {

void draw_table(const Table& table, Headings headings) {
    constexpr std::size_t most_visible = 14;
    std::vector<const Column*> columns = filled_columns(table);
    columns.resize(std::min<std::size_t>(columns.size(), 60));
    if (columns.empty()) return;
    const float row = ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().CellPadding.y;
    const float height = row * static_cast<float>(std::min(table.rows(), most_visible) + 1) + look::px(14);
    const auto flags = ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollX | ImGuiTableFlags_ScrollY |
                       ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_PadOuterX;
    if (!ImGui::BeginTable("table", static_cast<int>(columns.size()), flags, {0, height})) return;
    ImGui::TableSetupScrollFreeze(0, 1);
    for (const Column* column : columns) {
        float width = ImGui::CalcTextSize(column->name.c_str()).x;
        for (std::size_t index = 0; index < std::min<std::size_t>(table.rows(), 100); ++index)
            width = std::max(width, ImGui::CalcTextSize(readable(*column, index).c_str()).x);
        ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, width + look::px(4));
    }
    ImGui::TableNextRow(ImGuiTableRowFlags_Headers);
    const auto cell = [](const Column& column, const std::string& words) {
        ImGui::TableNextColumn();
        const float spare = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(words.c_str()).x;
        if (column.type() != Type::text && spare > 0 && ImGui::TableGetRowIndex() > 0)
            ImGui::SetCursorPosX(ImGui::GetCursorPosX() + spare);
        ImGui::TextUnformatted(words.c_str());
    };
    ImGui::PushStyleColor(ImGuiCol_Text, look::soft);
    for (const Column* column : columns)
        cell(*column, headings == Headings::as_words ? replace_all(column->name, "_", " ") : column->name);
    ImGui::PopStyleColor();
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(table.rows())); clipper.Step();) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            for (const Column* column : columns) cell(*column, readable(*column, index));
        }
    }
    ImGui::EndTable();
}

void FindingsView::show(Findings findings) {
    findings_ = std::make_shared<Findings>(std::move(findings));
    if (empty()) pictures_.clear();
}

void FindingsView::draw_figure(const Figure& figure, std::size_t index) {
    const float width = std::floor(std::clamp(ImGui::GetContentRegionAvail().x, 100.0F, look::px(860)));
    const int pixels = static_cast<int>(width * ImGui::GetIO().DisplayFramebufferScale.x);
    Picture& picture = pictures_[index];
    const bool near_view = ImGui::IsRectVisible({width, width * 2});
    if ((picture.of != findings_ || picture.texture.size().width != pixels) && near_view && !drawing_.busy()) {
        drawing_.start("", [this, index, pixels, &figure, of = findings_,
                            least = look::px(1.5) * ImGui::GetIO().DisplayFramebufferScale.x](const Work&) {
            return [this, index, of, bitmap = to_bitmap(figure, pixels, least)] {
                if (of != findings_) return;
                pictures_[index].texture.load(bitmap);
                pictures_[index].of = of;
            };
        });
    }
    if (picture.of) look::picture(picture.texture, width);
    if (!picture.of) ImGui::Dummy({width, width * 0.4F});
    look::hint(figure.caption);
    look::gap();
}

void FindingsView::draw() {
    drawing_.poll();
    for (const std::string& headline : findings_->headlines) look::notice(headline, look::ink);
    std::size_t figures = 0;
    int tables = 0;
    for (const Section& section : findings_->sections) {
        if (!section.title.empty()) look::heading(section.title);
        for (const std::string& paragraph : section.paragraphs) look::text(paragraph);
        for (const std::string& line : split(section.listing, '\n')) look::text(line, look::Face::small);
        for (const Figure& figure : section.figures) draw_figure(figure, figures++);
        for (const Exhibit& exhibit : section.tables) {
            ImGui::PushID(++tables);
            if (!exhibit.caption.empty()) look::hint(exhibit.caption);
            if (!exhibit.bulky || ImGui::TreeNodeEx("rows", ImGuiTreeNodeFlags_NoTreePushOnOpen, "%s",
                                                    counted(exhibit.table.rows(), "row").c_str()))
                draw_table(exhibit.table);
            look::gap(4);
            ImGui::PopID();
        }
    }
}

void ChaptersView::show(std::vector<Chapter> chapters) {
    chapters_.clear();
    for (Chapter& chapter : chapters) {
        chapters_.emplace_back().first = chapter.task.empty() ? chapter.title : chapter.task;
        chapters_.back().second.show(std::move(chapter.findings));
    }
}

void ChaptersView::draw_tabs(bool bring_forward) {
    for (auto& chapter : chapters_)
        look::tab(
            chapter.first, [&] { chapter.second.draw(); }, std::exchange(bring_forward, false));
}

}  // namespace stakes
