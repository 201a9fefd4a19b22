#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "engine/core/tick.hpp"

namespace stakes {

// A step's ticks and the digests of its scenes, in the order they happened. docs/data.md gives the format.
class JournalWriter {
public:
    explicit JournalWriter(std::string& bytes);
    void tick(const Tick& tick);
    void scene(std::uint32_t digest);

private:
    void number(std::int64_t value);
    void time(Nanoseconds time_ns);

    std::string* bytes_;
    int frame_ = 0;
    Nanoseconds time_ns_ = 0;
};

struct DamagedJournal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class JournalReader {
public:
    explicit JournalReader(std::string_view bytes = {});
    bool empty() const { return bytes_.empty(); }
    void tick(Tick& tick);
    // Empty in version 1, whose digests hash the paint and so can be checked by no later drawing code.
    std::optional<std::uint32_t> scene();

private:
    std::int64_t number(std::int64_t least, std::int64_t most);
    Nanoseconds time();

    std::string_view bytes_;
    int version_ = 0;
    int frame_ = 0;
    Nanoseconds time_ns_ = 0;
};

}  // namespace stakes
