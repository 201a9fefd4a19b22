#pragma once

#include "app/lab/lab.hpp"

namespace stakes {

class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    std::string operator/(const std::string& name) const { return (folder_ / name).string(); }
    // Returns the file's path.
    std::string write(const std::string& name, std::string_view content) const;
    // Returns the study's folder.
    std::string study(const std::string& name, std::string_view toml) const;

private:
    Path folder_;
};

// Keeps this process and its children away from the user's settings, data and screen.
// Solved agents are kept in the build folder, since they take seconds to make.
struct Sandbox {
    Sandbox();
    Scratch home;
};

const Lab& lab();
Study study_from(std::string_view toml);
std::string contents(const Path& file);
Table parse_csv(std::string_view text);
Table query(const Path& study, const std::string& sql);
void sleep_ms(double milliseconds);

// The message of what `action` throws; empty if it does not.
std::string refusal(const std::function<void()>& action);
inline bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

// Both tasks, cut down so that a session takes seconds.
extern const char* const quick_study;

}  // namespace stakes
