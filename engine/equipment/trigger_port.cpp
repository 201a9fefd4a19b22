#include "engine/equipment/trigger_port.hpp"

#include <libserialport.h>

#include <atomic>
#include <boost/lockfree/queue.hpp>
#include <thread>

#include "engine/core/error.hpp"

namespace stakes {
namespace {

using Queue = boost::lockfree::queue<SentTrigger, boost::lockfree::capacity<256>>;

struct PortCloser {
    void operator()(sp_port* port) const {
        sp_close(port);
        sp_free_port(port);
    }
};

}  // namespace

struct TriggerPort::State {
    std::unique_ptr<sp_port, PortCloser> port;
    Queue waiting;
    Queue sent;
    std::atomic<int> calls = 0;
    std::atomic<bool> closing = false;
    std::jthread writer;

    void write() {
        constexpr unsigned patience_ms = 100;
        for (bool last = false; !last;) {
            const int seen = calls;
            last = closing;
            for (SentTrigger trigger{}; waiting.pop(trigger);) {
                const auto byte = static_cast<std::uint8_t>(trigger.code);
                if (sp_blocking_write(port.get(), &byte, 1, patience_ms) == 1) trigger.sent_ns = now_ns();
                sent.push(trigger);
            }
            if (!last) calls.wait(seen);
        }
    }
};

TriggerPort::TriggerPort(const std::string& name, int baud) : state_(std::make_unique<State>()) {
    if (name.empty())
        refuse("this study sends triggers, but this machine names no port. Set one with `stakes machine --port NAME`.");
    sp_port* port = nullptr;
    const bool found = sp_get_port_by_name(name.c_str(), &port) == SP_OK;
    state_->port.reset(port);
    if (!found || sp_open(port, SP_MODE_WRITE) != SP_OK || sp_set_baudrate(port, baud) != SP_OK ||
        sp_set_bits(port, 8) != SP_OK || sp_set_parity(port, SP_PARITY_NONE) != SP_OK ||
        sp_set_stopbits(port, 1) != SP_OK) {
        char* message = sp_last_error_message();
        const std::string cause = message;
        sp_free_error_message(message);
        refuse("cannot open the trigger port {}: {}. Check the cable, and that you are in the group dialout.", name,
               cause);
    }
    state_->writer = std::jthread([state = state_.get()] { state->write(); });
}

TriggerPort::~TriggerPort() {
    state_->closing = true;
    ++state_->calls;
    state_->calls.notify_one();
}

void TriggerPort::send(Event event, int code, Nanoseconds event_ns) {
    if (code == 0) return;
    state_->waiting.push({event, code, event_ns, 0});
    ++state_->calls;
    state_->calls.notify_one();
}

void TriggerPort::collect(std::vector<SentTrigger>& triggers) {
    for (SentTrigger trigger{}; state_->sent.pop(trigger);) triggers.push_back(trigger);
}

}  // namespace stakes
