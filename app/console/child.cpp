#include "app/console/child.hpp"

#include <gio/gio.h>

#include <algorithm>

#include "engine/core/error.hpp"
#include "engine/core/file_system.hpp"
#include "engine/table/json.hpp"

namespace stakes {

Child::Child(const Names& arguments) {
    char* name = nullptr;
    const int log = g_file_open_tmp("stakes-XXXXXX.log", &name, nullptr);
    if (log < 0) fail("cannot make a file in {}", g_get_tmp_dir());
    log_ = name;
    g_free(name);
    const std::string program = own_program().string();
    std::vector<const char*> words{program.c_str()};
    for (const std::string& argument : arguments) words.push_back(argument.c_str());
    words.insert(words.end(), {"--json-messages", nullptr});
    GSubprocessLauncher* launcher = g_subprocess_launcher_new(
        static_cast<GSubprocessFlags>(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE));
    g_subprocess_launcher_take_stdout_fd(launcher, log);
    process_ = g_subprocess_launcher_spawnv(launcher, words.data(), nullptr);
    g_object_unref(launcher);
    if (process_ == nullptr) fail("cannot start {}", program);
}

Child::~Child() {
    g_object_unref(process_);
    std::error_code gone;
    std::filesystem::remove(log_, gone);
}

void Child::send(const std::string& line) {
    if (succeeded()) return;
    const std::string bytes = line + '\n';
    g_output_stream_write_all(g_subprocess_get_stdin_pipe(process_), bytes.data(), bytes.size(), nullptr, nullptr,
                              nullptr);
}

std::optional<bool> Child::succeeded() const {
    if (g_subprocess_get_identifier(process_) != nullptr) return {};
    return g_subprocess_get_successful(process_) == TRUE;
}

std::string Child::output() const {
    return std::filesystem::exists(log_) ? std::string(trim(read_file(log_, 64 * megabyte))) : "";
}

std::optional<Message> Child::last_of(std::initializer_list<Message::Kind> kinds) const {
    std::optional<Message> last;
    for (const std::string& line : split(output(), '\n')) {
        std::optional<Message> message = message_from_json(line);
        if (message && std::ranges::count(kinds, message->kind) > 0) last = std::move(message);
    }
    return last;
}

}  // namespace stakes
