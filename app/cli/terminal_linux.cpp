#include <unistd.h>

#include "app/cli/terminal.hpp"

namespace stakes {

bool is_terminal(int descriptor) { return isatty(descriptor) == 1; }

}  // namespace stakes
