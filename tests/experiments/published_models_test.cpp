#include "engine/model/distributions.hpp"
#include "experiments/bandit/fitting/fitter.hpp"
#include "tests/support/check.hpp"
#include "tests/support/learners.hpp"

// Each published model's equations, written again from its source's account for two decks.

namespace stakes::bandit {
namespace {

using Both = std::array<double, 2>;

struct Turn {
    int c;  // chosen
    int o;  // the other
    double gain;
    double loss;
    double other_card;  // NaN if it was not shown

    double r() const { return gain - loss; }
    double sign() const { return r() > 0 ? 1 : r() < 0 ? -1 : 0; }
};

void towards(double& value, double target, double rate) { value += rate * (target - value); }

// Returns the probability of the choice, and then learns.
struct ByTheBook {
    std::string model;
    std::map<std::string, double> p;
    Both v{};
    Both h{};
    Both w{};

    double iowa(const Turn& t) {
        const double x = t.r() / 100;
        if (model == "orl") {
            const double chance =
                logistic(v[t.c] - v[t.o] + p["beta_f"] * (w[t.c] - w[t.o]) + p["beta_p"] * (h[t.c] - h[t.o]));
            towards(v[t.c], x, p[x >= 0 ? "a_rew" : "a_pun"]);
            towards(w[t.c], t.sign(), p[x >= 0 ? "a_rew" : "a_pun"]);
            towards(w[t.o], -t.sign(), p[x >= 0 ? "a_pun" : "a_rew"]);
            h[t.c] = 1;
            for (double& each : h) each /= std::pow(3, p["k"]);
            return chance;
        }
        const double u = x > 0 ? std::pow(x, p["alpha"]) : x < 0 ? -p["lambda"] * std::pow(-x, p["alpha"]) : 0;
        const double weight = model == "vpp" ? p["w"] : 1;
        const double chance =
            logistic((std::pow(3, p["k"]) - 1) * (weight * (v[t.c] - v[t.o]) + (1 - weight) * (h[t.c] - h[t.o])));
        if (model == "pvl-decay") {
            for (double& each : v) each *= p["a"];
            v[t.c] += u;
        } else {
            towards(v[t.c], u, p["a"]);
        }
        for (double& each : h) each *= p["kept"];
        h[t.c] += p[x >= 0 ? "after_gain" : "after_loss"];
        return chance;
    }

    double filter(const Turn& t) {
        const bool hybrid = model == "hybrid";
        const double doubt = std::sqrt(w[t.c]) - std::sqrt(w[t.o]);
        const double chance =
            hybrid ? normal_below(p["beta"] * (v[t.c] - v[t.o]) / std::sqrt(w[0] + w[1]) + p["gamma"] * doubt)
                   : logistic(p["beta"] * (v[t.c] - v[t.o] + p["phi"] * doubt));
        const double g = w[t.c] / (w[t.c] + (hybrid ? 10 : 16));
        towards(v[t.c], t.r(), g);
        w[t.c] *= 1 - g;
        for (int deck = 0; deck < 2 && !hybrid; ++deck) {
            v[deck] = p["lambda"] * v[deck] + (1 - p["lambda"]) * p["theta"];
            w[deck] = p["lambda"] * p["lambda"] * w[deck] + p["d"] * p["d"];
        }
        return chance;
    }

    double operator()(const Turn& t) {
        if (model == "orl" || model == "vpp" || model.starts_with("pvl")) return iowa(t);
        if (model == "hybrid" || model == "kalman-bonus") return filter(t);
        double chance = logistic(p["beta"] * (v[t.c] - v[t.o]));
        if (model == "lapse") {
            chance = (1 - p["xi"]) * logistic(v[t.c] + h[t.c] - v[t.o] - h[t.o]) + p["xi"] / 2;
            towards(v[t.c], p["gain_weight"] * t.gain, p["a_rew"]);
            towards(h[t.c], -p["loss_weight"] * t.loss, p["a_pun"]);
            towards(v[t.o], 0, p["a_rew"]);
            towards(h[t.o], 0, p["a_pun"]);
        } else if (model == "ewa") {
            const double n = p["rho"] * h[t.c] + 1;
            v[t.c] = (p["phi"] * h[t.c] * v[t.c] + t.sign()) / n;
            h[t.c] = n;
        } else if (model == "fictitious") {
            chance = std::abs(t.c - logistic(p["beta"] * (v[0] - v[1] - p["alpha"])));
            towards(v[t.c], t.sign(), p["eta"]);
            towards(v[t.o], -t.sign(), p["eta"]);
        } else {
            towards(h[0], (t.r() + (std::isnan(t.other_card) ? v[t.o] : t.other_card)) / 2, p["a_context"]);
            towards(v[t.c], t.r() - h[0], p["a_chosen"]);
            if (!std::isnan(t.other_card)) towards(v[t.o], t.other_card - h[0], p["a_other"]);
        }
        return chance;
    }
};

TEST_CASE("each published model's likelihood is that of its source's equations, and it names its source") {
    Random random(1, "turns");
    std::vector<Turn> turns;
    std::string table = "participant,choice,gain,loss,outcome_1,outcome_2\n";
    for (int trial = 0; trial < 40; ++trial) {
        const int chosen = random.below(2);
        const Turn& turn = turns.emplace_back(Turn{chosen, 1 - chosen, 0.5 * random.below(3), 0.5 * random.below(3),
                                                   trial % 3 == 0 ? missing : random.below(3) - 1});
        table += fmt::format("p,{0},{1},{2},{3},{3}\n", chosen, turn.gain, turn.loss, Value(turn.other_card).text());
    }
    const Dataset data = dataset_of(table, {"all"});
    int published = 0;
    for (const ModelInfo& model : data.models) {
        if (model.use != ModelInfo::Use::never) continue;
        CAPTURE(model.name);
        ++published;
        CHECK_HAS(model.formulas->source, " (20");
        ByTheBook book{model.name};
        Sample values;
        for (const std::string& name : model.parameters) values.push_back(book.p[name] = random.uniform(0.2, 0.9));
        if (model.name == "hybrid") book.w = {100, 100};
        if (model.name == "kalman-bonus") {
            book.v.fill(book.p["m0"]);
            book.w.fill(book.p["s0"] * book.p["s0"]);
        }
        double wanted = 0;
        for (const Turn& turn : turns) wanted += std::log(book(turn));
        CHECK_NEAR(trace(*model.formulas, choices_of(data, data.people[0], model.formulas.get()).series, values)
                       .log_likelihood,
                   wanted, 1e-8);
        CHECK(fit_person(data, data.people[0], {model})[0].log_likelihood >=
              std::max(wanted, 40 * std::log(0.5) - 1e-4));
    }
    CHECK(published == 10);
}

}  // namespace
}  // namespace stakes::bandit
