#pragma once

#include "app/lab/selection.hpp"

namespace stakes {

inline const Names export_formats{"csv", "bids", "payments", "hbayesdm"};

// Returns notes on what was written, and what was left out.
Names export_study(const Lab& lab, const Path& folder, const std::string& format, const Path& out,
                   SelectionOptions options, const Work& work);

// csv_export.cpp. The first takes the trials out of the selection.
void write_csv(Store& store, Selection& selection, const Path& out, const Work& work);
void write_payments(const Selection& selection, const Path& out);

// bids.cpp
void write_bids(Store& store, const Selection& selection, const Path& out, const Work& work);

}  // namespace stakes
