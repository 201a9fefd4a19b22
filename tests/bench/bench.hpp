#pragma once

#include <fmt/core.h>

#include "tests/support/process.hpp"

namespace stakes::bench {

// A folder with the independent programs that Stakes is timed beside: reference/, rig/ and data/. Empty if there is
// none.
using Peers = Path;

void frames(const Peers& peers);
void keys(const Peers& peers);
void launch(const Peers& peers);
void memory(const Peers& peers);
void kills(const Peers& peers);
void bandit(const Peers& peers);
void doubts(const Peers& peers);
void tables(const Peers& peers);
void draws(const Peers& peers);
void exact(const Peers& peers);
void own_model(const Peers& peers);
void standard_tasks(const Peers& peers);
void best(const Peers& peers);
void pooled(const Peers& peers);
void stan(const Peers& peers);
void calibration(const Peers& peers);
void comparison(const Peers& peers);
void solver(const Peers& peers);
void approximation(const Peers& peers);
void recovery(const Peers& peers);
void commands(const Peers& peers);
void build(const Peers& peers);

// Runs stakes, and throws if it fails.
Ended must(const Names& arguments, const Names& environment = {});
double median_seconds(const Names& arguments, int runs);
double median_cpu_seconds(const Names& arguments, int runs);
// Runs one of the peers' Python programs.
Ended reference(const Peers& peers, const std::string& program, const Names& arguments);
// The real data sets of that folder, as the plain tables that those read.
Names poth_files(const Peers& peers);
std::string poth_table(const Peers& peers, const Scratch& scratch);
std::string zorowitz_table(const Peers& peers, const Scratch& scratch);
double seconds_for(const std::function<void()>& action);
// The number that follows `label` in a program's output.
double number_after(const std::string& text, const std::string& label);

}  // namespace stakes::bench
