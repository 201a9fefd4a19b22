#pragma once

#include <map>

#include "app/console/job.hpp"
#include "engine/analysis/findings.hpp"
#include "engine/display/texture.hpp"

namespace stakes {

void draw_table(const Table& table);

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

}  // namespace stakes
