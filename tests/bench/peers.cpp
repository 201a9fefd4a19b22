#include <algorithm>

#include "engine/core/error.hpp"
#include "engine/table/writing.hpp"
#include "tests/bench/bench.hpp"

namespace stakes::bench {
namespace {

std::string plain_table(const Scratch& scratch, const Names& files, const char* id, const char* reward) {
    Table table({"participant", "choice", "reward"});
    for (const std::string& file : files) {
        const Table rows = parse_csv(contents(file));
        for (std::size_t row = 0; row < rows.rows(); ++row) {
            if (rows.find("mode") == nullptr || rows["mode"].text(row) == "main")
                table.add({id == nullptr ? Path(file).stem().string() : rows[id].text(row), rows["choice"].value(row),
                           rows[reward].value(row)});
        }
    }
    return scratch.write("plain.csv", to_csv(table));
}

}  // namespace

Ended reference(const Peers& peers, const std::string& program, const Names& arguments) {
    Names words{"/usr/bin/python3", (peers / "reference" / program).string()};
    words.insert(words.end(), arguments.begin(), arguments.end());
    Ended ended = Process(words).wait(7200);
    if (ended.status != 0) fail("{} failed: {}", program, ended.err);
    return ended;
}

Names poth_files(const Peers& peers) {
    Names files;
    for (const auto& entry : std::filesystem::directory_iterator(peers / "data/poth-2025")) {
        if (entry.path().extension() == ".csv") files.push_back(entry.path().string());
    }
    std::ranges::sort(files);
    return files;
}

std::string poth_table(const Peers& peers, const Scratch& scratch) {
    return plain_table(scratch, poth_files(peers), nullptr, "reward");
}

std::string zorowitz_table(const Peers& peers, const Scratch& scratch) {
    return plain_table(scratch, {(peers / "data/zorowitz-2023/data.csv").string()}, "subject", "outcome");
}

}  // namespace stakes::bench
