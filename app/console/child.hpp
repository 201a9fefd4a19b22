#pragma once

#include <optional>

#include "engine/core/files.hpp"
#include "engine/core/message.hpp"
#include "engine/core/strings.hpp"

using GSubprocess = struct _GSubprocess;  // NOLINT(bugprone-reserved-identifier): GIO's own name

namespace stakes {

// This program again, in a process of its own, which goes on if the console is closed. No shell sees the arguments.
class Child {
public:
    explicit Child(const Names& arguments);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    void send(const std::string& line);
    // Empty while it runs.
    std::optional<bool> succeeded() const;
    // All that it has printed.
    std::string output() const;
    // Its latest message of any of these kinds.
    std::optional<Message> last_of(std::initializer_list<Message::Kind> kinds) const;

private:
    Path log_;  // a file and not a pipe, which would break if the console closed
    GSubprocess* process_ = nullptr;
};

}  // namespace stakes
