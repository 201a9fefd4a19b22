#pragma once

#include <map>
#include <span>

#include "engine/core/bitmap.hpp"
#include "engine/study/study.hpp"

namespace stakes {

using Pictures = std::map<std::string, Bitmap>;  // by name

// From PNG or JPEG, upright and no larger than any screen shows them. Throws InputError for a file that is neither.
Pictures decode_pictures(std::span<const StudyFile> files);

}  // namespace stakes
