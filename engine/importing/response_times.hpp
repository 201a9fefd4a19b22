#pragma once

#include "engine/importing/import.hpp"

namespace stakes {

// Leaves the source with one column of response times at most. PsychoPy's is found by the name of the response's.
void choose_response_times(Source& source);

// Puts them in the task's own column, in ms. A negative one, or on a row with no response, is no time.
void settle_response_times(Import& import);

}  // namespace stakes
