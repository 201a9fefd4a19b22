#pragma once

#include <functional>
#include <memory>

#include "engine/core/files.hpp"

struct zip;

namespace stakes {

// Names come without their namespace's prefix.
class XmlElement {
public:
    XmlElement(const char* tag, const char** attributes);

    std::string_view name;
    std::string_view operator[](std::string_view attribute) const;  // empty if it has none

private:
    const char** attributes_;
};

struct XmlEvents {
    std::function<void(const XmlElement&)> opens;
    std::function<void(std::string_view name, std::string_view text)> closes;  // with the text since the last tag
    std::function<bool()> has_enough;
};

// A zip file of XML parts, which are parsed as they are unpacked.
class XmlArchive {
public:
    // Throws InputError if its XML would unpack to more than `most_bytes`.
    XmlArchive(const Path& file, std::uintmax_t most_bytes);

    const std::string& name() const { return name_; }
    void read(const std::string& part, const XmlEvents& events) const;

private:
    std::string name_;
    std::string bytes_;
    std::unique_ptr<zip, void (*)(zip*)> archive_;
};

}  // namespace stakes
