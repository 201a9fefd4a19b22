#pragma once

#include "app/lab/selection.hpp"

namespace stakes {

inline const Names export_formats{"csv", "bids", "payments", "hbayesdm"};

// Returns notes on what was written, and what was left out.
Names export_study(const Lab& lab, const Path& folder, const std::string& format, const Path& out,
                   SelectionOptions options, const Work& work);

// bids.cpp
void write_bids(Store& store, const Selection& selection, const Path& out, const Work& work);

}  // namespace stakes
