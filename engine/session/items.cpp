#include "engine/session/items.hpp"

#include <algorithm>
#include <cmath>

#include "stimuli/page.hpp"
#include "stimuli/palette.hpp"

namespace stakes {
namespace {

// Going back, skipping, and the buttons for both, which follow an item's own targets.
class ItemScreen : public Step {
public:
    explicit ItemScreen(ItemSetup setup) : setup_(std::move(setup)) {
        phase = form::questionnaire;
        trial = static_cast<int>(setup_.index) + 1;
        heading_ = fill(words().item_progress,
                        {{"item", plain(trial)}, {"items", std::to_string(questionnaire().items.size())}});
        if (!questionnaire().prompt.empty()) heading_ += "  ·  " + questionnaire().prompt;
    }

    bool wants(Key key) const override {
        return key == Key::click || key == Key::up || key == Key::down || key == Key::backspace || takes(key);
    }

    bool step(const Tick& tick, Attempt& attempt) override {
        for (const Press& press : tick.presses) {
            // Typing may begin at once, but nothing ends the item unread.
            std::optional<Answer> answer = take(press, hits(press, Button::next) || press.key == Key::enter);
            if (is_deaf(tick)) continue;
            const bool erases = press.key == Key::backspace && !takes(Key::backspace);
            if (has(Button::back) && (press.key == Key::up || erases || hits(press, Button::back))) {
                attempt.conclude(Answer(), went_back);
                return false;
            }
            if (has(Button::skip) && (press.key == Key::down || hits(press, Button::skip))) answer = skipped();
            if (!answer) continue;
            attempt.conclude(std::move(*answer));
            return false;
        }
        return true;
    }

    void draw(Scene& scene) const override {
        draw_item(scene);
        if (is_item())
            scene.write(heading_, {0, -352}, {.size = 19, .colour = palette::soft_ink, .wrap = 900, .most_height = 48});
        const std::array labels{&words().back, &words().skip, &words().next};
        constexpr std::array places{Point{-420, 346}, Point{420, 346}, Point{0, 240}};
        for (const Button button : {Button::back, Button::skip, Button::next}) {
            const auto at = static_cast<std::size_t>(button);
            const Box box{places.at(at), has(button) ? 140.0F : -1.0F, 44, 10, palette::panel};
            scene.targets.push_back(box);
            if (!has(button)) continue;
            scene.boxes.push_back(box);
            scene.write(*labels.at(at), box.centre,
                        {.size = 19, .colour = palette::ink, .wrap = 130, .most_height = 40});
        }
    }

protected:
    virtual bool takes(Key key) const = 0;
    // Returns the answer, once the press completes one.
    virtual std::optional<Answer> take(const Press& press, bool confirms) = 0;
    virtual void draw_item(Scene& scene) const = 0;
    virtual int own_targets() const { return 0; }

    const ItemSetup& setup() const { return setup_; }
    const Questionnaire& questionnaire() const { return *setup_.questionnaire; }
    const Item& item() const { return questionnaire().items[setup_.index]; }
    const SessionWords& words() const { return *setup_.words; }

    Answer skipped() const {
        Answer answer{item().name};
        if (item().expected) answer.correct = false;
        return answer;
    }

    Answer answer_at(int place, std::string text) const {
        Answer answer{item().name, std::move(text), {}, questionnaire().value_of(item(), place)};
        if (item().expected)
            answer.correct = item().expected == (item().form() == Item::Kind::slider ? answer.value : place + 1);
        if (item().is_scored()) answer.score = questionnaire().score_of(item(), place);
        return answer;
    }

    int earlier_place() const { return place_of(setup_.earlier.value); }

    int place_of(double value) const {
        for (int place = 0; place < questionnaire().answers_to(item()); ++place) {
            if (questionnaire().value_of(item(), place) == value) return place;
        }
        return -1;
    }

private:
    enum class Button { back, skip, next };

    bool is_item() const { return setup_.index < questionnaire().items.size(); }

    bool has(Button button) const {
        if (button == Button::back) return setup_.index > 0;
        return is_item() && (button == Button::skip ? questionnaire().may_skip : takes(Key::enter));
    }

    bool hits(const Press& press, Button button) const {
        return press.target == own_targets() + 1 + static_cast<int>(button);
    }

    ItemSetup setup_;
    std::string heading_;
};

class ScaleItem : public ItemScreen {
public:
    using ItemScreen::ItemScreen;

private:
    bool takes(Key key) const override { return picks_option(key); }
    int own_targets() const override { return questionnaire().answers_to(item()); }

    std::optional<Answer> take(const Press& press, bool /*confirms*/) override {
        const int place = option_pressed(press, own_targets());
        return place < 0 ? std::nullopt : std::optional(answer_at(place, questionnaire().options_of(item())[place]));
    }

    void draw_item(Scene& scene) const override {
        draw_question(scene, item().ask, words().choose);
        draw_options(scene, questionnaire().options_of(item()), earlier_place());
    }
};

// It has no handle until it is touched, so that no value is suggested.
class SliderItem : public ItemScreen {
public:
    explicit SliderItem(ItemSetup setup) : ItemScreen(std::move(setup)), place_(earlier_place()) {}

private:
    static constexpr float length = 760;

    bool takes(Key key) const override {
        return key == Key::left || key == Key::right || key == Key::enter || digit_of(key) >= 0;
    }
    int own_targets() const override { return item().slider_stops(); }
    std::string number_at(int place) const { return plain(questionnaire().value_of(item(), place)); }

    // On a short slider a digit is its own value, and otherwise that many tenths of the way.
    int place_for(int digit) const {
        constexpr int short_slider = 20;
        const int last = own_targets() - 1;
        const int own = last <= short_slider && item().max > 1 ? place_of(digit) : -1;
        return own >= 0 ? own : (digit * last + 5) / 10;
    }

    std::optional<Answer> take(const Press& press, bool confirms) override {
        const int last = own_targets() - 1;
        if (const int target = press.target.value_or(0); target > 0 && target <= last + 1) place_ = target - 1;
        if (digit_of(press.key) >= 0) place_ = place_for(digit_of(press.key));
        if (press.key == Key::left || press.key == Key::right)
            place_ = place_ < 0 ? last / 2 : std::clamp(place_ + (press.key == Key::left ? -1 : 1), 0, last);
        return confirms && place_ >= 0 ? std::optional(answer_at(place_, number_at(place_))) : std::nullopt;
    }

    void draw_item(Scene& scene) const override {
        draw_question(scene, item().ask, words().slide);
        const int last = own_targets() - 1;
        const auto x_at = [](int place, int of) {
            return length * (static_cast<float>(place) / static_cast<float>(of) - 0.5F);
        };
        for (int place = 0; place <= last; ++place) {
            const float beyond = place == 0 ? -30.0F : place == last ? 30.0F : 0.0F;
            scene.targets.push_back({{x_at(place, last) + beyond, 0},
                                     length / static_cast<float>(last) + 2 * std::abs(beyond) + 0.01F,
                                     120});
        }
        scene.boxes.push_back({{0, 0}, length, 6, 3, palette::soft_ink});
        const Names labels = item().labels.empty() ? Names{number_at(0), number_at(last)} : item().labels;
        for (int at = 0; at < std::ssize(labels); ++at) {
            const float x = x_at(at, static_cast<int>(labels.size()) - 1);
            scene.boxes.push_back({{x, 0}, 4, 26, 2, palette::soft_ink});
            scene.present(labels[at], at + 1);
            scene.paint(labels[at], {x, 66}, {.size = 20, .colour = palette::ink, .wrap = 180, .most_height = 80});
        }
        if (place_ < 0) return;
        scene.present(number_at(place_));
        scene.boxes.push_back({{x_at(place_, last), 0}, 30, 30, 15, palette::accent});
        if (item().labels.empty())
            scene.paint(number_at(place_), {x_at(place_, last), -44},
                        {.size = 24, .colour = palette::accent, .weight = 600});
    }

    int place_;
};

class TextItem : public ItemScreen {
public:
    explicit TextItem(ItemSetup given) : ItemScreen(std::move(given)), text_(setup().earlier.answer) {}

    bool busy() const override { return !text_.empty(); }

private:
    static constexpr std::size_t most_bytes = 4000;

    bool takes(Key key) const override { return key == Key::typed || key == Key::backspace || key == Key::enter; }

    std::optional<Answer> take(const Press& press, bool confirms) override {
        if (press.key == Key::typed && text_.size() < most_bytes && (press.letter != ' ' || !text_.empty()))
            text_ += printable(to_utf8(press.letter));
        if (press.key == Key::backspace) text_ = without_last_letter(std::move(text_));
        return confirms && !text_.empty() ? std::optional(Answer{item().name, std::string(trim(text_))}) : std::nullopt;
    }

    void draw_item(Scene& scene) const override {
        draw_question(scene, item().ask, words().type_text);
        scene.boxes.push_back({{0, 0}, 864, 384, 14, palette::accent});
        scene.boxes.push_back({{0, 0}, 860, 380, 12, palette::panel});
        scene.write(text_ + '|', {0, 0}, {.size = 24, .colour = palette::ink, .wrap = 820, .most_height = 360});
    }

    std::string text_;
};

class LastPage : public ItemScreen {
public:
    using ItemScreen::ItemScreen;

private:
    bool takes(Key key) const override { return key == Key::space || is_button(key); }
    std::optional<Answer> take(const Press& press, bool /*confirms*/) override {
        return takes(press.key) ? std::optional(Answer()) : std::nullopt;
    }
    void draw_item(Scene& scene) const override { draw_page(scene, words().last_item, setup().turn_page); }
};

}  // namespace

std::unique_ptr<Step> item_screen(ItemSetup setup) {
    if (setup.index == setup.questionnaire->items.size()) return std::make_unique<LastPage>(std::move(setup));
    switch (setup.questionnaire->items[setup.index].form()) {
        case Item::Kind::scale: return std::make_unique<ScaleItem>(std::move(setup));
        case Item::Kind::slider: return std::make_unique<SliderItem>(std::move(setup));
        default: return std::make_unique<TextItem>(std::move(setup));
    }
}

}  // namespace stakes
