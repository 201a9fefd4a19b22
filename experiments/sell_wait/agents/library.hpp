#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "engine/core/files.hpp"
#include "engine/core/parallel.hpp"
#include "experiments/sell_wait/agents/family.hpp"

namespace stakes::sell_wait {

// Agents depend on the design and not on the participant, so each family is made once and kept in a folder, under a
// name that hashes everything it depends on. Any thread may ask.
class AgentLibrary {
public:
    explicit AgentLibrary(Path folder) : folder_(std::move(folder)) {}

    const Family& planners(const Market& market, const Sample& costs, const Work& work);
    const Family& accumulators(const Market& market, const Work& work);

private:
    const Family& obtain(const Market& market, const std::vector<ParameterGrid>& shape, const Sample& costs,
                         const std::function<void(Family&)>& fill);

    Path folder_;
    std::mutex guard_;
    std::map<std::string, std::unique_ptr<Family>> families_;
};

}  // namespace stakes::sell_wait
