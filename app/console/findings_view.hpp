#pragma once

#include <deque>
#include <map>

#include "app/console/job.hpp"
#include "app/report/report.hpp"
#include "engine/display/texture.hpp"

namespace stakes {

enum class Headings { as_words, as_written };
void draw_table(const Table& table, Headings headings = Headings::as_words);

// Shows the same findings, figures and tables as the report. Figures are drawn off the window's thread.
class FindingsView {
public:
    void show(Findings findings);
    void clear() { show({}); }
    bool empty() const { return findings_->sections.empty() && findings_->headlines.empty(); }
    void draw();

private:
    void draw_figure(const Figure& figure, std::size_t index);

    std::shared_ptr<const Findings> findings_ = std::make_shared<Findings>();
    // By position, so that the old picture stays up while its successor is drawn.
    struct Picture {
        Texture texture;
        std::shared_ptr<const Findings> of;
    };
    std::map<std::size_t, Picture> pictures_;
    Job drawing_;
};

// A tab for each chapter of a report.
class ChaptersView {
public:
    void show(std::vector<Chapter> chapters);
    void draw_tabs(bool bring_forward = false);

private:
    std::deque<std::pair<std::string, FindingsView>> chapters_;
};

}  // namespace stakes
