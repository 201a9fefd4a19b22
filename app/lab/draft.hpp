#pragma once

#include <set>

#include "app/lab/lab.hpp"
#include "engine/study/reading.hpp"

namespace stakes {

// A study.toml under edit. Edits patch its text, so everything else in it stays as it was typed.
class Draft {
public:
    Draft(const Lab& lab, const Path& folder);

    // Null while the text is no TOML at all; `syntax_error` then says why.
    const std::shared_ptr<const Study>& study() const { return study_; }
    const SettingNode& tree() const { return tree_; }
    const std::vector<Problem>& problems() const { return problems_; }
    const std::string& syntax_error() const { return syntax_error_; }
    bool valid() const { return study_ && problems_.empty(); }
    bool changed() const { return text_ != saved_; }
    int revision() const { return revision_; }
    int saved_revision() const { return saved_revision_; }

    void set(const SettingPath& path, const std::string& literal);
    void add(const SettingPath& list, const std::string& body);
    void remove(const SettingPath& path);
    // Writes down the value or list that the file leaves unsaid, so that it can be changed.
    void spell_out(const SettingPath& path);
    bool is_written(const SettingPath& path) const { return written_.contains(path); }

    // Takes in an edit made outside. If there are unsaved changes too, it is a conflict, and nothing is taken.
    void follow_file();
    bool in_conflict() const { return in_conflict_; }
    // Throws InputError, and writes nothing, in a conflict.
    void save();
    // Goes back to the file. In a conflict, the changes are first kept beside it, in the file returned.
    Path revert();

private:
    void adopt(std::string text);
    const SettingNode& node_at(const SettingPath& path) const;
    std::string with_list_written(const SettingPath& path) const;

    const Lab* lab_;
    Path file_;
    std::string saved_;
    std::string text_;
    std::shared_ptr<const Study> study_;
    SettingNode tree_;
    std::vector<Problem> problems_;
    std::set<SettingPath> written_;
    std::string syntax_error_;
    bool in_conflict_ = false;
    int revision_ = 0;
    int saved_revision_ = 0;
};

}  // namespace stakes
