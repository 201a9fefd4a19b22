#include <algorithm>
#include <map>
#include <set>

#include "experiments/bandit/fitting/decks.hpp"
#include "experiments/bandit/importing/steps.hpp"

namespace stakes::bandit {
namespace {

std::string option_role(std::size_t place) { return fmt::format("option_{}", place + 1); }

// Writes the columns of options afresh. `offered` gives a row's, or null.
void put_options(Table& trials, const std::function<const Names*(std::size_t row)>& offered) {
    std::vector<Column> columns;
    for (std::size_t row = 0; row < trials.rows(); ++row) {
        const Names* decks = offered(row);
        for (std::size_t at = 0; decks != nullptr && at < decks->size(); ++at) {
            if (at == columns.size()) columns.emplace_back(option_role(at));
            columns[at].fill_up(row);
            (*decks)[at].empty() ? columns[at].add({}) : columns[at].add_text((*decks)[at]);
        }
    }
    const std::vector<Place> places = places_in(trials);
    for (std::size_t at = 0; at < std::min(places.size(), columns.size()); ++at)
        columns[at].name = places[at].option != nullptr ? places[at].option->name
                                                        : replace_all(places[at].outcome->name, "outcome", "option");
    const std::size_t rows = trials.rows();
    for (Column& column : columns) {
        column.fill_up(rows);
        trials.put(std::move(column));
    }
}

void name_the_unchosen(Names& decks, std::size_t count) {
    for (int number = 1; decks.size() < count; ++number) decks.push_back(fmt::format("(unchosen {})", number));
}

void spell_out_layouts(Import& import, const Column& column, std::size_t places) {
    const std::vector<Names> layouts = layouts_named(column.levels(), places);
    if (layouts.empty())
        refuse(
            "{}: with --positions, one column of options must name the deck in each place, as AB or fox-owl does, or "
            "hold just two decks. It has {}.",
            import.first_file(), some_of(column.levels()));
    put_options(import.data.trials,
                [&](std::size_t row) { return column.empty(row) ? nullptr : &layouts[column.level(row)]; });
}

// One column names sets of decks, such as AB and CD. A set holds what anyone chose from it.
void spell_out_sets(Import& import, const Column& sets) {
    const Column& choice = import.data.trials["choice"];
    std::vector<std::set<int>> chosen(sets.levels().size());
    for (std::size_t row = 0; row < choice.size(); ++row) {
        if (!choice.empty(row) && !sets.empty(row)) chosen[sets.level(row)].insert(choice.level(row));
    }
    std::vector<Names> decks;
    for (const std::set<int>& levels : chosen) {
        if (levels.size() > most_decks) refuse("{}: a set has more than {} decks", import.first_file(), most_decks);
        for (Names& own = decks.emplace_back(); const int level : levels) own.push_back(choice.levels()[level]);
        sort_decks(decks.back());
        name_the_unchosen(decks.back(), 2);
    }
    put_options(import.data.trials,
                [&](std::size_t row) { return sets.empty(row) ? nullptr : &decks[sets.level(row)]; });
}

void take_by_position(Import& import, const Names& positions) {
    Table& trials = import.data.trials;
    const std::vector<Place> places = places_in(trials);
    if (places.size() != positions.size())
        refuse("--positions names {}, but there are {} of options", counted(positions.size(), "position"),
               counted(places.size(), "column"));
    const Column& keys = trials["choice"];
    std::vector<std::size_t> place_of;  // by key
    for (const std::string& key : keys.levels())
        place_of.push_back(std::ranges::find(positions, canonical(key), canonical) - positions.begin());
    Column choice("choice");
    for (std::size_t row = 0; row < keys.size(); ++row) {
        const std::size_t place = keys.empty(row) ? 0 : place_of[keys.level(row)];
        if (place == places.size() || (!keys.empty(row) && places[place].deck_in(row) == nullptr))
            doubt({{"If it marks a missed trial",
                    {place == places.size() ? Flag{"--missing", {keys.text(row)}}
                                            : leave_out_flag(import.source->header_of(option_role(place)), "")}}},
                  "{}: the choice {} is the position of none of this trial's options.", import.place(row),
                  keys.text(row));
        keys.empty(row) ? choice.add({}) : choice.add_text(*places[place].deck_in(row));
    }
    trials.put(std::move(choice));
}

void spell_options_as_choices(Import& import) {
    Table& trials = import.data.trials;
    std::map<std::string, std::string> spellings;
    for (const std::string& level : trials["choice"].levels()) spellings[fold(level)] = level;
    const std::map<std::string, std::string> choices = spellings;
    const auto respelt = [&](const Column& column) {
        Row names;
        for (const std::string& level : column.levels()) {
            const bool by_picture = !choices.contains(fold(level)) && choices.contains(deck_key(level));
            names.emplace_back(by_picture ? choices.at(deck_key(level))
                                          : spellings.emplace(fold(level), level).first->second);
        }
        return column.translated(names, first_rows(column.size()));
    };
    std::vector<Column> columns;
    for (const Place& place : places_in(trials)) columns.push_back(respelt(*place.option));
    columns.push_back(respelt(trials["choice"]));
    for (Column& column : columns) trials.put(std::move(column));
}

void check_choices_were_offered(const Import& import) {
    const Column& choice = import.data.trials["choice"];
    const std::vector<Place> places = places_in(import.data.trials);
    for (std::size_t row = 0; row < choice.size(); ++row) {
        if (choice.empty(row) || offers(places, row, choice.levels()[choice.level(row)])) continue;
        Fixes fixes{{"If it marks a missed trial", {{"--missing", {choice.text(row)}}}},
                    {"If those columns do not name the decks on offer", {column_flag("options", "")}}};
        if (choice.levels().size() == places.size()) {
            const Names keys = from_left_to_right(choice.levels());
            fixes[0] = {fmt::format("If it is a key or a side, and {} took the first option", keys[0]),
                        {{positions_flag, {join(keys, ",")}}}};
        }
        doubt(fixes, "{}: the choice {} is none of this trial's options.", import.place(row), choice.text(row));
    }
}

}  // namespace

Names from_left_to_right(Names positions) {
    const auto place = [](const std::string& name) {
        if (const auto number = to_number(name)) return *number;
        for (const std::string& word : words_of(replace_all(fold(name), "arrow", " "))) {
            if (is_among(word, "left top up upper first")) return -2.0;
            if (is_among(word, "right bottom lower second")) return 1e9;
        }
        return name.size() == 1 ? static_cast<double>(std::string_view("qazwsxedcrfvtgbyhnujmik,ol.p").find(fold(name)))
                                : 0.0;
    };
    const bool initials =
        std::ranges::all_of(positions, [](const std::string& name) { return is_among(fold(name), "l r"); });
    initials ? std::ranges::sort(positions, {}, fold) : std::ranges::stable_sort(positions, {}, place);
    return positions;
}

std::vector<Names> layouts_named(const Names& texts, std::size_t places) {
    if (texts.size() == 2 && places == 2) {
        const bool mirrored = std::ranges::is_permutation(texts[0], texts[1]) && texts[0].size() > 1;
        if (!mirrored) return {{texts[0], texts[1]}, {texts[1], texts[0]}};
    }
    std::vector<Names> layouts;
    for (std::string text : texts) {
        std::ranges::replace_if(
            text, [](char letter) { return std::string_view("-_/,;|").find(letter) != std::string_view::npos; }, ' ');
        Names& decks = layouts.emplace_back(split(text, ' '));
        std::erase(decks, "");
        if (decks.size() == 1 && text.size() == places &&
            std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; })) {
            decks.clear();
            for (const char letter : text) decks.emplace_back(1, letter);
        }
        if (std::set(decks.begin(), decks.end()).size() != places || decks.size() != places) return {};
    }
    return layouts;
}

void settle_options(Import& import) {
    const Names flags = import.reading().words(positions_flag);
    const Names positions = flags.empty() ? Names() : split(flags.back(), ',');
    const std::vector<Place> places = places_in(import.data.trials);
    if (std::ranges::none_of(places, &Place::option)) {
        if (!positions.empty())
            refuse("--positions needs the columns that name the decks in those places: --column options=A,B");
        return;
    }
    if (const auto alone = std::ranges::find(places, nullptr, &Place::option); alone != places.end())
        doubt({{"To ignore the outcomes", {column_flag("outcomes", "")}}},
              "{}: there is a column {}, but none for its option.", import.first_file(), alone->outcome->name);
    if (places.size() == 1) {
        if (import.source->of(places[0].option->name) == import.source->of("choice"))
            refuse("--column options: the choice cannot be its own only option");
        const Column only = *places[0].option;
        positions.empty() ? spell_out_sets(import, only) : spell_out_layouts(import, only, positions.size());
    }
    if (!positions.empty()) take_by_position(import, positions);
    spell_options_as_choices(import);
    check_choices_were_offered(import);
}

void settle_contexts(Import& import, const Games& games) {
    Table& trials = import.data.trials;
    if (trials.find("context") == nullptr) return;
    const Column context = trials["context"];
    const Column choice = trials["choice"];
    const std::vector<Place> places = places_in(trials);
    const auto within = [&](std::size_t row, const std::string& deck) { return context.text(row) + '/' + deck; };
    Names decks;
    put_options(trials, [&](std::size_t row) -> const Names* {
        if (choice.empty(row)) return nullptr;
        const Game& game = games.all[games.of_row[row]];
        decks.clear();
        if (names_options(places)) {
            for (const Place& place : places) decks.push_back(place.option->text(row));
        } else {
            const bool all_fit = game.family >= 0 && std::ssize(games.families[game.family]) <= game.decks;
            for (const int level : all_fit ? games.families[game.family] : game.chosen)
                decks.push_back(choice.levels()[level]);
            decks = decks_in_order(decks, game.decks);
            name_the_unchosen(decks, game.decks);
        }
        for (std::string& deck : decks) deck = deck.empty() ? "" : within(row, deck);
        return &decks;
    });
    Column own("choice");
    for (std::size_t row = 0; row < choice.size(); ++row)
        choice.empty(row) ? own.add({}) : own.add_text(within(row, choice.text(row)));
    trials.put(std::move(own));
}

}  // namespace stakes::bandit
