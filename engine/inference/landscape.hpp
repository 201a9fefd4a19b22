#pragma once

#include "engine/inference/likelihood.hpp"

namespace stakes::inference {

using Coordinates = std::array<double, formula::most_parameters>;

// Turns an even share into a position that is at either end now and then, since peaks often lie on the cube's faces.
inline double with_faces(double share) { return std::clamp(1.08 * share - 0.03, 0.0, 1.0); }

// Lays the allowed part of a parameter's range over 0 to 1, finely where likelihoods have narrow peaks.
class Spacing {
public:
    // Evenly in the log odds of the share, from `low` to `high`.
    static Spacing towards_ends(Limits allowed, double low, double high);
    // Evenly in the logarithm of the distance from one share, once that is above `fine`.
    static Spacing around(Limits allowed, double share, double fine);

    Batch share(const Batch& position, Batch& slope) const;
    Batch position(const Batch& share) const;

private:
    Spacing(Limits allowed, bool two_sided, double low, double high);

    Limits allowed_;
    bool two_sided_;
    double low_;
    double high_;
    double at_low_;
    double at_high_;
};

// Every point at which a likelihood was measured.
class Visited {
public:
    explicit Visited(std::size_t parameters) : parameters_(parameters) {}

    std::size_t size() const { return heights_.size(); }
    double height(std::size_t point) const { return heights_[point]; }
    std::span<const double> position(std::size_t point) const {
        return {numbers_.data() + 2 * point * parameters_, parameters_};
    }
    std::span<const double> values(std::size_t point) const {
        return {position(point).data() + parameters_, parameters_};
    }
    Coordinates coordinates(std::size_t point) const;
    // The first of the highest, among those that were measured exactly, or failing that among all.
    std::size_t highest() const { return highest_; }

    void add(std::span<const Batch> positions, const Evaluation& found, std::size_t lanes, bool exact);

private:
    std::size_t parameters_;
    Sample heights_;  // -infinity where the model is undefined
    Sample numbers_;
    std::size_t highest_ = 0;
    bool any_exact_ = false;
};

// One person's likelihood over the unit cube.
class Landscape {
public:
    Landscape(const formula::Model& model, const Subject& subject);

    std::size_t size() const { return spacings_.size(); }
    const formula::Model& model() const { return *model_; }
    // The least and the most that a parameter can be, whatever the others are.
    Limits range(std::size_t parameter) const { return ranges_[parameter]; }
    bool is_free(std::size_t parameter) const { return ranges_[parameter].least < ranges_[parameter].most; }
    // The first parameter whose bounds are undefined, infinite or the wrong way round whatever the others are, or -1.
    int unbounded() const;
    // The parameter that survey() solves for, or -1.
    int solved() const { return solved_; }
    const Visited& visited() const { return visited_; }
    double peak() const { return visited_.size() == 0 ? -infinity : visited_.height(visited_.highest()); }

    // A guess at how far the solved parameter can go from a visited point, in a direction, before the height falls to
    // `floor`. For any other parameter it is the point's own value.
    double reach(std::size_t point, std::size_t parameter, int direction, double floor) const;
    // The point, with the solved parameter at another value.
    Coordinates with_solved(std::size_t point, double value) const;

    // Each measures up to eight points, and adds them to those visited. Slopes are in the positions.
    void survey(std::span<const Coordinates> points);
    void measure(std::span<const Coordinates> points);
    const Evaluation& measure_with_slopes(std::span<const Coordinates> points);
    double value_slope(std::size_t parameter, std::size_t by, std::size_t lane) const {
        return found_.value_slope(parameter, by)[lane] * share_slopes_[by][lane];
    }

private:
    void find_ranges(const Subject& subject);
    void place(std::span<const Coordinates> points);
    Batch solved_position(const Batch& value) const;

    const formula::Model* model_;
    Likelihood likelihood_;
    std::vector<Limits> ranges_;
    formula::ParameterSet bounded_ = 0;
    std::vector<Spacing> spacings_;
    int solved_ = -1;
    Limits solved_shares_;
    Sample leeways_;   // by surveyed point: the solved parameter's standard error, with the others held
    Factors factors_;  // those found last, which are the next guesses
    std::vector<Batch> positions_;
    std::vector<Batch> shares_;
    std::vector<Batch> share_slopes_;
    Evaluation found_;
    Visited visited_;
};

}  // namespace stakes::inference
