#pragma once

#include "engine/core/lost_frames.hpp"
#include "experiments/bandit/table_top.hpp"

namespace stakes::bandit {

// A card's two parts, as they are shown. In a design without losses, the gain is the whole card.
std::pair<double, double> gain_and_loss(const Design& design, const Card& card);

// One draw: wait for a choice, turn the card, leave it face up for a moment, and wait for the next.
class Trial : public Step {
public:
    Trial(TableTop& table, std::string_view in_phase);

    bool step(const Tick& tick, Attempt& attempt) override;
    void draw(Scene& scene) const override;
    bool wants(Key key) const override { return key == Key::click && design_->mouse; }
    bool busy() const override { return decided_frame_ != never; }
    int wake() const override;
    bool answered_by(Key key) const override { return wants(key) || position_of({key}) >= 0; }

    // For a simulated participant, before the choice.
    const Dealer& dealer() const { return table_->dealer; }
    Key key_for(int deck) const;
    int deadline_frames() const { return deadline_; }

private:
    // What the screen says, made before it is needed so that a frame allocates nothing.
    struct Texts {
        std::string progress;
        std::array<std::string, 3> totals;  // before the card, after its gain, and after its loss
        std::array<std::string, most_played_decks> faces;
        std::array<std::string, most_played_decks> losses;
    };

    int frames(double seconds) const { return to_frames(seconds, table_->apparatus->frame_hz); }
    int position_of(const Press& press) const;
    bool is_shown(int deck) const;
    void await_choice(const Tick& tick, Attempt& attempt);
    Record record_of_turn() const;
    Particulars particulars() const;
    void choose(const Press& press, Attempt& attempt);
    void write_texts();
    void time_flips(const Tick& tick);
    int loss_frame() const { return face_frame_ + half_turn_ + reveal_; }
    int blank_frame() const;
    int end_frame() const;
    int stage() const;  // of the totals
    float turn() const;
    void draw_decks(Scene& scene, float middle) const;
    void draw_score(Scene& scene) const;

    TableTop* table_;
    const Design* design_;
    Turn turn_;
    int half_turn_;
    int reveal_;
    int deadline_ = never;
    int wait_;
    int gap_;
    ResponseWindow window_;
    LostFrames lost_;
    Ending ending_;
    int frame_ = 0;
    int decided_frame_ = never;  // by a choice or a miss
    int chosen_ = Dealer::miss;
    int face_frame_ = never;
    std::array<const Symbol*, most_played_decks> symbols_{};
    CardsOnOffer cards_{};
    bool shows_loss_ = false;
    std::array<double, 3> totals_{};
    Texts texts_;
};

}  // namespace stakes::bandit
