#pragma once

#include "experiments/bandit/design.hpp"

namespace stakes::bandit {

// What stands between two draws.
struct Layout {
    std::vector<int> deck_at;  // by position, from the left
    std::vector<Key> keys;
    Names key_labels;
};

// One draw: wait for a choice, turn the card, and leave it face up for a moment.
class Trial : public Step {
public:
    struct Setup {
        const Design* design;
        const Layout* layout;
        int trials;
        double total;                           // adjusted, before this draw
        double criterion;                       // adjusted
        std::function<double(int deck)> card;   // adjusted
        std::function<bool(int deck)> optimal;  // none in the practice
    };

    explicit Trial(Setup setup) : setup_(std::move(setup)) {}

    bool step(const Tick& tick, Attempt& attempt) override;
    void draw(Scene& scene) const override;
    bool wants(Key key) const override { return key == Key::click && setup_.design->mouse; }
    bool busy() const override { return chosen_ >= 0; }
    int wake() const override;
    bool answered_by(Key key) const override { return wants(key) || position_of({key}) >= 0; }

    // For a simulated participant: the key for a deck, and the points that it would then be shown.
    Key key_for(int deck) const;
    double points_from(int deck) const { return setup_.design->shown(setup_.card(deck)); }

private:
    int position_of(const Press& press) const;
    void choose(const Press& press, Attempt& attempt);
    float turn() const;

    Setup setup_;
    ResponseWindow window_;
    int frame_ = 0;
    int chosen_ = -1;  // the position
    int chosen_frame_ = 0;
    int face_frame_ = never;
    double card_ = 0;
};

}  // namespace stakes::bandit
