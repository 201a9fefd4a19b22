#include "engine/table/xml_archive.hpp"

#include <expat.h>
#include <zip.h>

#include "engine/core/error.hpp"

namespace stakes {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.rfind(':') + 1); }

// Keeps exceptions from crossing expat's C frames.
class XmlParser {
public:
    explicit XmlParser(const XmlEvents& events) : events_(&events) {
        XML_SetUserData(parser_.get(), this);
        XML_SetElementHandler(parser_.get(), on_open, on_close);
        XML_SetCharacterDataHandler(parser_.get(), on_text);
    }
    XmlParser(const XmlParser&) = delete;
    XmlParser& operator=(const XmlParser&) = delete;

    // Returns what is wrong with the XML, or null. An empty piece ends it.
    const char* feed(std::string_view piece) {
        const auto status =
            XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), piece.empty() ? 1 : 0);
        if (failure_) std::rethrow_exception(failure_);
        return status == XML_STATUS_OK ? nullptr : XML_ErrorString(XML_GetErrorCode(parser_.get()));
    }

private:
    template <class Action>
    static void guarded(void* self, Action action) {
        auto& parser = *static_cast<XmlParser*>(self);
        try {
            if (!parser.failure_) action(parser);
        } catch (...) {
            parser.failure_ = std::current_exception();
        }
    }

    static void on_open(void* self, const char* tag, const char** attributes) {
        guarded(self, [&](XmlParser& parser) {
            parser.text_.clear();
            parser.events_->opens({tag, attributes});
        });
    }

    static void on_close(void* self, const char* tag) {
        guarded(self, [&](XmlParser& parser) {
            if (parser.events_->closes) parser.events_->closes(without_prefix(tag), parser.text_);
            parser.text_.clear();
        });
    }

    static void on_text(void* self, const char* text, int size) {
        guarded(self, [&](XmlParser& parser) { parser.text_.append(text, size); });
    }

    const XmlEvents* events_;
    std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
    std::string text_;
    std::exception_ptr failure_;
};

}  // namespace

XmlElement::XmlElement(const char* tag, const char** attributes) : name(without_prefix(tag)), attributes_(attributes) {}

std::string_view XmlElement::operator[](std::string_view attribute) const {
    for (const char** pair = attributes_; *pair != nullptr; pair += 2) {
        if (without_prefix(pair[0]) == attribute) return pair[1];
    }
    return {};
}

XmlArchive::XmlArchive(const Path& file, std::uintmax_t most_bytes)
    : name_(file.string()), bytes_(read_file(file, most_bytes)), archive_(nullptr, zip_discard) {
    zip_source_t* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr);
    archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
    if (!archive_) {
        zip_source_free(source);
        refuse("{} is damaged, has a password, or is not what its name says. Open it, and save it again.", name_);
    }
    std::uintmax_t unpacked = 0;
    zip_stat_t part;
    for (zip_uint64_t index = 0; zip_stat_index(archive_.get(), index, 0, &part) == 0; ++index) {
        if (!std::string_view(part.name).ends_with(".xml")) continue;
        unpacked += std::min<std::uintmax_t>(part.size, most_bytes + 1);
        if (unpacked > most_bytes)
            refuse("{} unpacks to more than the limit of {} MB. Save its sheet as CSV.", name_, most_bytes / megabyte);
    }
}

void XmlArchive::read(const std::string& part, const XmlEvents& events) const {
    const auto damaged = [&](const char* cause) { refuse("{} is damaged: {}: {}", name_, part, cause); };
    zip_stat_t stated;
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen(archive_.get(), part.c_str(), 0),
                                                                  zip_fclose);
    if (!file || zip_stat(archive_.get(), part.c_str(), 0, &stated) != 0) damaged(zip_strerror(archive_.get()));
    constexpr zip_uint64_t most_unlisted = 64 * megabyte;  // of a part that the limit on the whole did not count
    zip_uint64_t left = part.ends_with(".xml") ? stated.size : std::min(stated.size, most_unlisted);
    XmlParser parser(events);
    std::string piece(1 << 16, '\0');
    for (zip_int64_t size = 1; size > 0 && !(events.has_enough && events.has_enough()); left -= size) {
        size = zip_fread(file.get(), piece.data(), piece.size());
        if (size < 0) damaged(zip_file_strerror(file.get()));
        if (std::cmp_greater(size, left)) damaged("it is larger than it may be");
        if (const char* mistake = parser.feed({piece.data(), static_cast<std::size_t>(size)})) damaged(mistake);
    }
}

}  // namespace stakes
