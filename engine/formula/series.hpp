#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace stakes::formula {

// All that decides which arithmetic a trial needs. Each one that occurs is compiled on its own.
struct Situation {
    int options = 0;
    bool opens = false;  // it is the start of a game, and no trial
    bool scored = false;
    bool learns = false;
    int chosen = -1;
    std::vector<int> offered;    // in order; empty if all are
    std::vector<int> also_seen;  // in order: those besides the chosen one whose outcomes were shown

    auto operator<=>(const Situation&) const = default;
};

struct Event {
    std::uint32_t situation;
    std::uint32_t first_number;
};

// One person's games. An opening's numbers are the vocabulary's game numbers. A trial's are its trial numbers, then
// the model's data columns, then the outcome of the chosen option and of each other that was seen.
struct Series {
    std::vector<Situation> situations;  // in order, so that people with the same ones share their programs
    std::vector<Event> events;
    std::vector<double> numbers;
    int scored = 0;

    const Situation& situation(std::size_t event) const { return situations[events[event].situation]; }
    // Bounds are those of the first game.
    int first_options() const { return situation(0).options; }
};

class SeriesBuilder {
public:
    void add(const Situation& situation, std::span<const double> numbers);
    void append(const Series& games);
    Series finish();

private:
    std::map<Situation, std::uint32_t> known_;
    Series series_;
};

}  // namespace stakes::formula
