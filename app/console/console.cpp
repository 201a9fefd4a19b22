#include "app/console/console.hpp"
namespace stakes {
void run_console(const Lab&, const Path&) {}
}  // namespace stakes
