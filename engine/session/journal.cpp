#include "engine/session/journal.hpp"

#include <array>
#include <bit>

namespace stakes {
namespace {

constexpr int journal_version = 2;
constexpr int scene_tag = 32;  // smaller tags are ticks, and hold the situation's bits
constexpr int most_frames = 1 << 30;
constexpr int most_items = 1 << 16;
constexpr int last_letter = 0x10FFFF;
constexpr Nanoseconds latest_ns = Nanoseconds{1} << 61;

constexpr std::array situation_bits{&Situation::unfocused, &Situation::unsaved, &Situation::disk_trouble,
                                    &Situation::held, &Situation::closed};

}  // namespace

JournalWriter::JournalWriter(std::string& bytes) : bytes_(&bytes) {
    bytes.clear();
    number(journal_version);
}

void JournalWriter::number(std::int64_t value) {
    auto zigzag = (static_cast<std::uint64_t>(value) << 1) ^ static_cast<std::uint64_t>(value >> 63);
    for (; zigzag >= 0x80; zigzag >>= 7) bytes_->push_back(static_cast<char>(zigzag | 0x80));
    bytes_->push_back(static_cast<char>(zigzag));
}

void JournalWriter::time(Nanoseconds time_ns) {
    number(time_ns - time_ns_);
    time_ns_ = time_ns;
}

void JournalWriter::tick(const Tick& tick) {
    int tag = 0;
    for (std::size_t bit = 0; bit < situation_bits.size(); ++bit)
        tag |= tick.situation.*situation_bits[bit] ? 1 << bit : 0;
    number(tag);
    number(tick.frame - frame_);
    frame_ = tick.frame;
    number(std::ssize(tick.flips));
    for (const Flip& flip : tick.flips) {
        number(tick.frame - flip.frame);
        number(static_cast<int>(flip.source));
        if (flip.shown()) time(flip.time_ns);
    }
    number(std::ssize(tick.presses));
    for (const Press& press : tick.presses) {
        number(static_cast<int>(press.key));
        time(press.time_ns);
        number(std::bit_cast<std::int32_t>(press.at.x));
        number(std::bit_cast<std::int32_t>(press.at.y));
        if (press.key == Key::click) number(press.target.value_or(0));
        if (press.key == Key::typed) number(press.letter);
    }
}

void JournalWriter::scene(std::uint32_t digest) {
    number(scene_tag);
    number(digest);
}

JournalReader::JournalReader(std::string_view bytes) : bytes_(bytes) {
    if (!empty()) version_ = static_cast<int>(number(1, journal_version));
}

std::int64_t JournalReader::number(std::int64_t least, std::int64_t most) {
    std::uint64_t zigzag = 0;
    for (int shift = 0;; shift += 7) {
        if (bytes_.empty() || shift > 63) throw DamagedJournal("the journal breaks off");
        const auto byte = static_cast<std::uint8_t>(bytes_[0]);
        bytes_.remove_prefix(1);
        zigzag |= std::uint64_t{byte & 0x7FU} << shift;
        if (byte < 0x80) break;
    }
    const auto value = static_cast<std::int64_t>(zigzag >> 1) ^ -static_cast<std::int64_t>(zigzag & 1);
    if (value < least || value > most) throw DamagedJournal("the journal holds an impossible entry");
    return value;
}

Nanoseconds JournalReader::time() { return time_ns_ += number(-time_ns_, latest_ns - time_ns_); }

void JournalReader::tick(Tick& tick) {
    const auto tag = number(0, scene_tag - 1);
    for (std::size_t bit = 0; bit < situation_bits.size(); ++bit)
        tick.situation.*situation_bits[bit] = (tag >> bit & 1) != 0;
    tick.frame = frame_ += static_cast<int>(number(1, most_frames - frame_));
    for (auto left = number(0, most_items); left > 0; --left) {
        Flip& flip = tick.flips.emplace_back();
        flip.frame = frame_ - static_cast<int>(number(1, frame_));
        flip.source = static_cast<TimeSource>(number(0, static_cast<int>(TimeSource::simulated)));
        if (flip.shown()) flip.time_ns = time();
    }
    const auto coordinate = [&] {
        return std::bit_cast<float>(static_cast<std::int32_t>(number(INT32_MIN, INT32_MAX)));
    };
    for (auto left = number(0, most_items); left > 0; --left) {
        Press& press = tick.presses.emplace_back();
        press.key = static_cast<Key>(number(0, static_cast<int>(button_key(most_buttons - 1))));
        press.time_ns = time();
        press.at.x = coordinate();
        press.at.y = coordinate();
        if (press.key == Key::click && version_ > 1) press.target = static_cast<int>(number(0, most_items));
        if (press.key == Key::typed) press.letter = static_cast<char32_t>(number(1, last_letter));
    }
}

std::optional<std::uint32_t> JournalReader::scene() {
    number(scene_tag, scene_tag);
    const auto digest = static_cast<std::uint32_t>(number(0, UINT32_MAX));
    return version_ > 1 ? std::optional(digest) : std::nullopt;
}

}  // namespace stakes
