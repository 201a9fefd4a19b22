#include "experiments/sell_wait/agents/library.hpp"

#include <fmt/format.h>

#include <cstring>

#include "engine/core/hash.hpp"
#include "engine/core/presence.hpp"
#include "engine/model/fit.hpp"
#include "experiments/sell_wait/agents/monte_carlo.hpp"

namespace stakes::sell_wait {
namespace {

std::string checksum(std::string_view counts, const std::string& key) {
    return fmt::format("{:016x}", hash(counts, hash(key)));
}

// A file that is missing, cut short or altered is simply made again.
bool load(const Path& file, const std::string& key, SaleTable& table) {
    const auto bytes = std::as_writable_bytes(table.counts());
    std::error_code absent;
    if (std::filesystem::file_size(file, absent) != bytes.size() + checksum("", key).size()) return false;
    const std::string content = read_file(file, 4096 * megabyte);
    const std::string_view counts = std::string_view(content).substr(0, bytes.size());
    if (!content.ends_with(checksum(counts, key))) return false;
    std::memcpy(bytes.data(), counts.data(), counts.size());
    return true;
}

void save(const Path& file, const std::string& key, SaleTable& table) {
    const std::string counts(reinterpret_cast<const char*>(table.counts().data()), table.counts().size_bytes());
    try {
        write_file(file, counts + checksum(counts, key));
    } catch (const std::runtime_error&) {
        // The fit needs no file; the next one will only take as long again.
        return;
    }
}

}  // namespace

const Family& AgentLibrary::obtain(const Market& market, const std::vector<ParameterGrid>& shape, const Sample& costs,
                                   const std::function<void(Family&)>& fill) {
    const std::string key =
        fmt::format("{} {} {} {} {} {} {} {}", fitting_version(), shape[0].name, market.frames, market.earliest,
                    market.latest, market.good_reward, market.bad_reward, fmt::join(costs, " "));
    const std::scoped_lock lock(guard_);
    if (const auto kept = families_.find(key); kept != families_.end()) return *kept->second;
    auto family = std::make_unique<Family>(market, shape, costs);
    const Path file = folder_ / (fingerprint(key) + ".agents");
    if (!load(file, key, family->table)) {
        fill(*family);
        save(file, key, family->table);
    }
    return *(families_[key] = std::move(family));
}

const Family& AgentLibrary::planners(const Market& market, const Sample& costs, const Work& work) {
    return obtain(market, {lambda_grid(market)}, costs, [&](Family& family) {
        std::vector<Attitude> agents;
        for (const double cost : costs) {
            for (int node = 0; node < family.shapes(); ++node) agents.push_back({family.shape[0].value(node), cost});
        }
        const Noise noise(market.frames, 16'000, 2'000);
        parallel_for(work, "Preparing the sell/wait models, once for this design", family.sigma.nodes,
                     [&](std::size_t job) {
                         wait_while_participant_plays(work);
                         const int node = family.sigma.nodes - 1 - static_cast<int>(job);  // the slowest first
                         const double sigma = family.sigma.value(node);
                         tabulate_planners(agents, sigma, noise, family.table, family.agent(0, node, costs[0]),
                                           Resolution::for_sigma(sigma));
                     });
    });
}

const Family& AgentLibrary::accumulators(const Market& market, const Work& work) {
    const ParameterGrid threshold = threshold_grid();
    const ParameterGrid leak = leak_grid();
    return obtain(market, {threshold, leak}, {missing}, [&](Family& family) {
        Sample thresholds(threshold.nodes);
        for (int node = 0; node < threshold.nodes; ++node) thresholds[node] = threshold.value(node);
        const Noise noise(market.frames, 8'000, 1'500);
        parallel_for(
            work, "Preparing the accumulator model, once for this design", family.sigma.nodes, [&](std::size_t job) {
                wait_while_participant_plays(work);
                const auto node = static_cast<int>(job);
                for (int leak_node = 0; leak_node < leak.nodes; ++leak_node) {
                    simulate_accumulators(thresholds, leak.value(leak_node), family.sigma.value(node), noise,
                                          family.table, family.agent(leak_node * threshold.nodes, node, missing));
                }
            });
    });
}

}  // namespace stakes::sell_wait
