#include "engine/store/bids_labels.hpp"

#include <fmt/core.h>
#include <glib.h>

#include <algorithm>

#include "engine/core/hash.hpp"

namespace stakes {

std::string letters_and_digits(std::string name) {
    std::erase_if(name, [](char letter) { return !g_ascii_isalnum(letter); });
    return name;
}

// Without case, which some file systems ignore.
std::string label_digest(const std::string& kind, const std::string& label) {
    return fingerprint(fmt::format("label\n{}\n{}", kind, fold(label)));
}

std::map<std::int64_t, std::string> bids_labels(std::span<const Session> sessions,
                                                const std::set<std::string>& withdrawn) {
    std::set<std::string> taken = withdrawn;
    std::vector<const Session*> by_visit;
    for (const Session& session : sessions) by_visit.push_back(&session);
    // Not by id, which depends on the order of merging.
    std::ranges::sort(by_visit, {},
                      [](const Session* each) { return std::tie(each->visit, each->started_at, each->uuid); });
    std::map<std::pair<std::string, std::string>, std::string> of_person;
    for (const Session* session : by_visit) {
        if (session->bids_label.empty()) continue;
        taken.insert(label_digest(session->kind, session->bids_label));
        of_person.emplace(session->person(), session->bids_label);
    }
    std::map<std::int64_t, std::string> labels;
    for (const Session* session : by_visit) {
        const auto [own, fresh] = of_person.try_emplace(session->person(), letters_and_digits(session->participant));
        std::string& label = own->second;
        while (fresh && (label.empty() || !taken.insert(label_digest(session->kind, label)).second))
            label += 'x' + letters_and_digits(session->uuid).substr(0, 6);
        labels[session->id] = label;
    }
    return labels;
}

}  // namespace stakes
