#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/core/attempt.hpp"

namespace stakes {

// Writes one byte per event to a serial port, from a thread of its own.
class TriggerPort {
public:
    // Throws InputError if the port cannot be opened.
    TriggerPort(const std::string& name, int baud);
    ~TriggerPort();

    // Any thread may call this; it neither waits nor allocates. Code 0 sends nothing.
    void send(Event event, int code, Nanoseconds event_ns);
    // Appends the triggers sent since the last call. One that the port would not take has no time of sending.
    void collect(std::vector<SentTrigger>& triggers);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace stakes
