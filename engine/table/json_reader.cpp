#include "engine/table/json_reader.hpp"

#include <nlohmann/json.hpp>

#include <map>
#include <unordered_map>

#include "engine/core/error.hpp"

namespace stakes {
namespace {

// Of a list within a record. A longer one is a recording, such as the mouse's path, and no part of a trial table.
constexpr int most_items = 16;

// Only the cells that each record has.
struct Records {
    struct Cell {
        std::size_t column;
        std::size_t end;  // in `letters`
        int item;         // of the inner list, from 1
    };

    Names columns;
    std::string letters;
    std::vector<Cell> cells;
    std::vector<std::size_t> ends;  // in `cells`
    std::map<std::size_t, std::string> shared;

    void replay(const TakeRow& take) const {
        std::vector<std::string_view> start(columns.size());
        for (const auto& [column, text] : shared) start[column] = text;
        const auto put = [&](std::vector<std::string_view>& row, std::size_t at) {
            const std::size_t from = at == 0 ? 0 : cells[at - 1].end;
            row[cells[at].column] = std::string_view(letters).substr(from, cells[at].end - from);
        };
        std::vector<std::string_view> outer;
        std::vector<std::string_view> row;
        int number = 0;
        for (std::size_t first = 0; const std::size_t end : ends) {
            outer = start;
            bool has_items = false;
            for (std::size_t at = first; at < end; ++at) cells[at].item == 0 ? put(outer, at) : void(has_items = true);
            if (!has_items) take(outer, ++number);
            for (std::size_t at = first; at < end;) {
                const int item = cells[at].item;
                if (item > 0) row = outer;
                for (; at < end && cells[at].item == item; ++at) {
                    if (item > 0) put(row, at);
                }
                if (item > 0) take(row, ++number);
            }
            first = end;
        }
    }
};

// Takes the parser's events, so that no document is built and the nesting is checked as it comes.
class Flattener : public nlohmann::json::json_sax_t {
public:
    Flattener(const std::string& file, bool by_line, std::string inner, Records& records)
        : file_(&file), by_line_(by_line), inner_(std::move(inner)), records_(&records) {}

    int line = 0;  // of the text being parsed, if it is one of several

    bool null() override { return value({}); }
    bool boolean(bool held) override { return value(held ? "true" : "false"); }
    bool number_integer(number_integer_t held) override { return value(std::to_string(held)); }
    bool number_unsigned(number_unsigned_t held) override { return value(std::to_string(held)); }
    bool number_float(number_float_t /*held*/, const string_t& written) override { return value(written); }
    bool string(string_t& held) override { return value(trim(held)); }
    bool binary(binary_t& /*held*/) override { return value({}); }
    bool start_array(std::size_t /*size*/) override { return open(true); }
    bool start_object(std::size_t /*size*/) override { return open(false); }
    bool end_array() override { return close(); }
    bool end_object() override { return close(); }

    bool key(string_t& name) override {
        step_to(name);
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        const std::string_view cause = error.what();
        refuse("{}{}: this is not JSON:{}", *file_, line > 0 ? fmt::format(":{}", line) : "",
               cause.substr(cause.find(']') + 1, 300));
    }

private:
    struct Level {
        bool list = false;
        std::size_t name_length = 0;  // of `path_` on entering it
        int items = 0;
        bool skipped = false;
        bool is_inner = false;
    };

    bool in_record() const { return record_depth_ > 0; }

    void step_to(std::string_view name) {
        path_.resize(levels_.back().name_length);
        if (path_.size() > name_start_) path_ += '.';
        path_ += name.substr(0, 200);
    }

    // Returns whether the value that starts here is kept.
    bool begin_value() {
        if (levels_.empty()) return false;
        Level& level = levels_.back();
        if (level.list) step_to(std::to_string(level.items++));
        return !level.skipped && (!level.list || (in_record() && (level.is_inner || level.items <= most_items)));
    }

    bool open(bool list) {
        if (levels_.size() == most_json_nesting)
            refuse("{} is nested more than {} levels deep, which is the limit", *file_, most_json_nesting);
        const bool kept = begin_value() || !in_record();
        const bool is_record = !list && !in_record() && (levels_.empty() ? by_line_ : levels_.back().list);
        const bool is_item = !list && !levels_.empty() && levels_.back().is_inner;
        if (is_item) std::tie(item_, item_start_) = std::pair(levels_.back().items, path_.size() + 1);
        const bool is_inner =
            list && in_record() && !inner_.empty() && std::string_view(path_).substr(name_start_) == inner_;
        levels_.push_back({list, path_.size(), 0, !kept, is_inner});
        if (is_record) std::tie(record_depth_, name_start_) = std::pair(levels_.size(), path_.size());
        return true;
    }

    bool close() {
        if (levels_.size() == record_depth_) {
            records_->ends.push_back(records_->cells.size());
            record_depth_ = name_start_ = 0;
        }
        levels_.pop_back();
        if (levels_.empty()) path_.clear();
        if (!levels_.empty() && levels_.back().is_inner) item_ = 0;
        return true;
    }

    bool value(std::string_view text) {
        if (!begin_value()) return true;
        const auto [found, fresh] =
            column_of_.try_emplace(path_.substr(item_ > 0 ? item_start_ : name_start_), column_of_.size());
        if (fresh) records_->columns.push_back(found->first);
        if (column_of_.size() > most_columns) refuse("{} has more than {} different names", *file_, most_columns);
        if (in_record()) {
            records_->letters += text;
            records_->cells.push_back({found->second, records_->letters.size(), item_});
        } else {
            records_->shared[found->second] = text;
        }
        return true;
    }

    const std::string* file_;
    bool by_line_;
    std::string inner_;  // the name of the list whose items are rows, if any
    Records* records_;
    std::vector<Level> levels_;
    std::string path_;
    std::size_t record_depth_ = 0;
    std::size_t name_start_ = 0;  // where the path within the record begins
    int item_ = 0;
    std::size_t item_start_ = 0;
    std::unordered_map<std::string, std::size_t> column_of_;
};

std::shared_ptr<const Records> records_in(const std::string& name, std::string_view text, bool by_line,
                                          const std::string& inner) {
    const auto records = std::make_shared<Records>();
    Flattener flattener(name, by_line, inner, *records);
    while (!trim(text).empty()) {
        const std::string_view document = text.substr(0, by_line ? text.find('\n') : text.size());
        text.remove_prefix(std::min(text.size(), document.size() + 1));
        flattener.line += by_line ? 1 : 0;
        if (!trim(document).empty()) nlohmann::json::sax_parse(document, &flattener);
    }
    return records;
}

// The list whose first item has the most known names, or nothing if the records themselves have as many.
std::string inner_list(const Names& columns, const KnownName& known) {
    std::map<std::string, int> hits{{"", 0}};
    for (const std::string& name : columns) {
        const std::size_t first_item = name.find(".0.");
        const bool is_inner = first_item != std::string::npos;
        hits[is_inner ? name.substr(0, first_item) : ""] += known(name.substr(is_inner ? first_item + 3 : 0)) ? 1 : 0;
    }
    return std::ranges::max_element(hits, {}, [](const auto& entry) { return entry.second; })->first;
}

}  // namespace

Sheet json_sheet(std::string name, std::string_view text, bool by_line, const KnownName& known) {
    std::shared_ptr<const Records> records = records_in(name, text, by_line, "");
    if (const std::string inner = inner_list(records->columns, known); !inner.empty())
        records = records_in(name, text, by_line, inner);
    if (records->ends.empty()) refuse("{} holds no list of records, such as [{{\"trial\": 1, …}}, …]", name);
    return {.name = std::move(name),
            .columns = records->columns,
            .read = [records](const TakeRow& take) { records->replay(take); },
            .most_rows = records->ends.size(),
            .records = true};
}

}  // namespace stakes
