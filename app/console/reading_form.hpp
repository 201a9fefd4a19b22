#pragma once

#include "app/lab/tables.hpp"

namespace stakes {

// The controls that change a reading. Each returns whether it did.
class ReadingForm {
public:
    static bool draw_fixes(const Fixes& fixes, Reading& reading);
    static bool draw_roles(const Glimpse& glimpse, Reading& reading);
    bool draw_flags(Reading& reading);

private:
    std::string flag_ = "--where";
    std::string value_;
};

}  // namespace stakes
