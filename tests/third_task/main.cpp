#include "app/cli/command.hpp"
#include "tests/third_task/flanker.hpp"

int main(int count, char** arguments) { return stakes::run_command_line(stakes::lab_with_flanker(), count, arguments); }
