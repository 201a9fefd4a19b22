#include "app/lab/exporting.hpp"

#include <algorithm>

#include "engine/core/error.hpp"
#include "engine/table/writing.hpp"

namespace stakes {
namespace {

void write_hbayesdm(const Selection& selection, const Path& out) {
    bool any = false;
    for (const Dataset& data : selection.datasets) {
        const Table table = data.experiment->reporting->for_hbayesdm(data);
        if (table.rows() > 0) write_file(out / (data.task + "_hbayesdm.txt"), to_tsv(table));
        any = any || table.rows() > 0;
    }
    if (!any) refuse("hBayesDM has no model of this study's tasks");
}

}  // namespace

Names export_study(const Lab& lab, const Path& folder, const std::string& format, const Path& out,
                   SelectionOptions options, const Work& work) {
    Store store = lab.open(folder, Store::Access::read);
    options.every_column = true;
    if (format == "payments") options.include = {"stopped", "excluded", "repeats"};
    Selection selection = select_sessions(lab, store, options);
    if (format == "payments") {
        write_payments(selection, out);
    } else if (selection.datasets.empty()) {
        refuse("there are no finished trials to export. {}", join(selection.notes, " "));
    } else if (format == "csv") {
        write_csv(store, selection, out, work);
    } else if (format == "bids") {
        write_bids(store, selection, out, work);
    } else {
        write_hbayesdm(selection, out);
    }
    return selection.notes;
}

}  // namespace stakes
