#pragma once

#include "app/lab/ledger.hpp"

namespace stakes {

// Its one file, or how many it has in which folder.
std::string describe(const Written& written);

// What can be done to one output. Only files that are as Stakes wrote them are touched; the rest are named in `news`,
// and stay in the ledger.
class Mending {
public:
    Mending(const Path& study, const Written& written, Names& news);

    // Returns why not, if it cannot be.
    std::optional<std::string> remake(const Lab& lab, const Work& work);
    void remove(std::string_view why = "");
    // Has the ledger forget the files that are out of reach.
    void forget_strays();

private:
    bool remove_files(const std::set<Path>& files);
    void remove_empty_folders(Path folder) const;

    Path study_;
    Ledger ledger_;
    const Written* written_;
    Names* news_;
    std::set<Path> intact_;
    std::set<std::string> strays_;  // keys
};

}  // namespace stakes
