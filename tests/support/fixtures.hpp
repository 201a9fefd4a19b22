#pragma once

#include "tests/support/sandbox.hpp"

namespace stakes {

// Data files in tests/data that earlier code wrote, with scripted participants. They are never made again.
Path format_fixture(int version);
Path stimulus_fixture(const std::string& type, int version);

// Copies one into a new study, whose design is that of its first session. Returns the study's folder.
std::string study_of_fixture(const Scratch& scratch, const Path& fixture, const std::string& name = "s");

// Records those of today's format and stimulus versions that are not there yet.
void record_missing_fixtures();

}  // namespace stakes
