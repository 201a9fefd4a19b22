#include "app/cli/command.hpp"

int main(int count, char** arguments) { return stakes::run_command_line(stakes::Lab(), count, arguments); }
