#include "tests/support/lab_trials.hpp"

#include <algorithm>
#include <numeric>

#include "app/lab/fitting.hpp"
#include "engine/table/writing.hpp"

namespace stakes {
namespace {

// The softmax learner, written apart from the product's.
class Values {
public:
    Values(const LabDesign& design, double start, double alpha, double gamma)
        : decks_(design.decks),
          values_(static_cast<std::size_t>(design.pairs) * design.decks),
          start_(start),
          alpha_(alpha),
          gamma_(gamma) {}

    Sample chances(const LabTrial& trial) {
        if (trial.game != std::exchange(game_, trial.game)) std::ranges::fill(values_, start_);
        Sample weights;
        for (const int deck : trial.offered)
            weights.push_back(std::exp(gamma_ * (values_[trial.pair * decks_ + deck] - start_)));
        const double sum = total_of(weights);
        for (double& weight : weights) weight /= sum;
        return weights;
    }

    void learn(const LabTrial& trial) {
        double& value = values_[trial.pair * decks_ + trial.deck()];
        value += alpha_ * (trial.reward() - value);
    }

private:
    int decks_;
    Sample values_;
    double start_;
    double alpha_;
    double gamma_;
    int game_ = -1;
};

void deal(LabTrial& trial, LabDesign::Cards cards, Random& random) {
    const bool is_best = trial.deck() == trial.best;
    if (cards == LabDesign::Cards::coins) trial.gain = random.uniform() < (is_best ? 0.75 : 0.25) ? 1 : 0;
    if (cards == LabDesign::Cards::points) trial.gain = (is_best ? 7 : 4) + random.between(-3, 3);
    if (cards != LabDesign::Cards::iowa) return;
    const bool is_rare = trial.deck() % 2 == 1;
    trial.gain = trial.deck() < 2 ? 100 : 50;
    if (random.uniform() < (is_rare ? 0.1 : 0.5))
        trial.loss = (trial.deck() < 2 ? 5 : 1) * (is_rare ? 250 : 40 + 10 * random.below(3));
}

void play_person(LabTrials& trials, const LabDesign& design, int person, Random& random) {
    const auto [start, span] = std::array<std::pair<double, double>, 3>{{{0.5, 1}, {5.5, 7}, {0, 400}}}.at(
        static_cast<std::size_t>(design.cards));
    const double alpha = random.uniform(0.15, 0.6);
    Values values(design, start, alpha, design.keenness * random.uniform(3, 7) / span);
    std::vector<int> bests(design.pairs);
    LabTrial trial{person};
    for (int count = 0; count < design.games * design.trials; ++count) {
        trial = {person,
                 count / design.trials,
                 count,
                 count % design.trials,
                 random.below(design.pairs),
                 std::vector<int>(design.decks),
                 0,
                 0,
                 trials.empty() ? 0 : trials.back().deck(),
                 0,
                 0,
                 trial.total};
        for (int& best : bests) {
            if (trial.in_game == 0) best = random.below(design.decks);
            if (design.reversal_every > 0 && count % design.reversal_every == 0) best = (best + 1) % design.decks;
        }
        trial.best = bests[trial.pair];
        std::iota(trial.offered.begin(), trial.offered.end(), 0);
        random.shuffle(trial.offered);
        if (design.offered > 0) trial.offered.resize(design.offered);
        trial.forced = trial.in_game < design.forced;
        trial.missed = random.uniform() < design.misses;
        trial.noise = random.below(1000);
        const Sample chances = values.chances(trial);
        for (double left = random.uniform();
             trial.place + 1 < std::ssize(chances) && (left -= chances[trial.place]) > 0;)
            ++trial.place;
        if (trial.forced) trial.place = 0;
        if (!trial.missed) {
            deal(trial, design.cards, random);
            values.learn(trial);
        }
        trial.total += trial.reward();
        trials.push_back(trial);
    }
}

}  // namespace

LabTrials play_lab(const LabDesign& design, std::uint64_t seed) {
    Random random(seed, "lab");
    LabTrials trials;
    for (int person = 0; person < design.people; ++person) play_person(trials, design, person, random);
    return trials;
}

std::string lab_table(std::span<const LabTrial> trials, const LabColumns& columns) {
    Table table(names_of(columns));
    for (const LabTrial& trial : trials) {
        for (std::size_t at = 0; at < columns.size(); ++at) table.columns[at].add(columns[at].cell(trial));
    }
    return to_csv(table);
}

bool fits_the_truth(Selection selection, const LabTrials& truth, const LabDesign& design) {
    const Fits fits = fit_selection(lab(), selection, nullptr, {"softmax"}, Work::serial())[0];
    if (std::ssize(fits) != design.people) return false;
    Limits range{missing, missing};
    for (const LabTrial& trial : truth) widen(range, trial.missed ? missing : trial.reward());
    for (int person = 0; person < design.people; ++person) {
        const Fit& fit = fits[person][0];
        Values values(design, (range.least + range.most) / 2, value_of(fit.estimates, "alpha"),
                      value_of(fit.estimates, "gamma"));
        double log_likelihood = 0;
        int scored = 0;
        for (const LabTrial& trial : truth) {
            if (trial.person != person || trial.missed) continue;
            const double chance = values.chances(trial)[trial.place];
            log_likelihood += trial.forced ? 0 : std::log(chance);
            scored += trial.forced ? 0 : 1;
            values.learn(trial);
        }
        if (fit.trials != scored || !(std::abs(fit.log_likelihood - log_likelihood) < 1e-6)) return false;
    }
    return true;
}

Followed follow_first_fixes(const std::vector<Path>& files, const Flags& flags) {
    Reading reading = plain_reading(lab());
    reading.add(flags);
    Followed followed;
    while (!followed.selection && followed.causes.size() < 5) {
        try {
            followed.selection = select_files(lab(), files, reading);
        } catch (const Doubt& doubt) {
            followed.causes.emplace_back(doubt.what());
            if (!doubt.fixes.empty()) reading.add(doubt.fixes[0].flags);
        } catch (const InputError& error) {
            followed.causes.emplace_back(error.what());
        }
    }
    return followed;
}

}  // namespace stakes
