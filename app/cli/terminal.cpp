#include "app/cli/terminal.hpp"

#include <iostream>

#include "app/cli/command.hpp"
#include "engine/core/error.hpp"
#include "engine/table/json.hpp"
#include "engine/table/writing.hpp"

namespace stakes {

namespace {

void put(std::string_view bytes) {
    if (!(std::cout << bytes << std::flush)) fail("cannot write to standard output");
}

}  // namespace

void print(std::string_view text) { put(printable(text)); }

// Data for a file or another program stay exactly as they are.
void print(const Table& table, const std::string& format) {
    if (format == "table") return print(to_aligned(table));
    const std::string data = format == "csv" ? to_csv(table) : to_json(table);
    is_terminal(1) ? print(data) : put(data);
}

void tell(const std::string& message) { std::cerr << printable(message) + '\n'; }

void tell(const Names& lines) {
    for (const std::string& line : lines) tell(line);
}

void announce(const Message& message, bool as_json) {
    if (as_json) {
        std::cerr << printable(to_json(message));
    } else {
        tell(message.kind == Message::Kind::error ? "stakes: " + message.text : message.text);
    }
}

std::optional<std::string> ask(const std::string& question) {
    std::string answer;
    if (!is_terminal(0) || !(std::cerr << printable(question) << ' ') || !std::getline(std::cin, answer)) return {};
    return std::string(trim(answer));
}

void ProgressLine::report(std::string_view what, std::size_t done, std::size_t total) {
    const std::scoped_lock lock(guard_);
    const bool live = is_terminal(2);
    if (done == total) {
        if (std::exchange(shown_, false) && live) std::cerr << "\r\33[K";
        return;
    }
    const Nanoseconds now = now_ns();
    if (now < next_ns_) return;
    // A log gets a line now and then; a terminal gets one line that changes.
    next_ns_ = now + (live ? second_ns / 10 : total == 1 ? 60 * second_ns : 2 * second_ns);
    shown_ = true;
    std::cerr << fmt::format(fmt::runtime(live ? "\r\33[K{}: {}%" : "{}: {}%\n"), what, 100 * done / total);
}

}  // namespace stakes
