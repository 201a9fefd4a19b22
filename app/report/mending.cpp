#include "app/report/mending.hpp"

#include "app/report/producing.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

std::string files_in(const Recipe& recipe, std::size_t count) {
    return recipe.product == Product::report ? recipe.place.string()
                                             : fmt::format("{} in {}", counted(count, "file"), recipe.place.string());
}

}  // namespace

std::string describe(const Written& written) {
    if (written.files.size() == 1) return written.files[0].file.string();
    return files_in(written.recipe, written.files.empty() ? written.gone.size() : written.files.size());
}

Mending::Mending(const Path& study, const Written& written, Names& news)
    : study_(std::filesystem::canonical(study)),
      ledger_(study),
      written_(&written),
      news_(&news),
      strays_(written.gone) {
    for (const auto& [file, digest] : written.files) {
        if (digest_of(file) == digest) {
            intact_.insert(file);
        } else {
            strays_.insert(ledger_.key_of(file));
            news.push_back("Out of reach, as it was changed or cannot be read: " + file.string());
        }
    }
    if (!written.gone.empty())
        news.push_back("Out of reach, as it was moved or deleted, or its drive is away: " +
                       files_in(written.recipe, written.gone.size()));
}

std::optional<std::string> Mending::remake(const Lab& lab, const Work& work) {
    if (intact_.empty()) return {};
    const Recipe& recipe = written_->recipe;
    try {
        auto [material, output] = produce(lab, study_, recipe, work);
        // What was deleted from it, or written over since, stays so.
        std::erase_if(output.files, [&](const OutputFile& file) {
            const Path path = path_of(recipe, file);
            return !intact_.contains(path) &&
                   (file.only_to_replace || strays_.contains(ledger_.key_of(path)) || std::filesystem::exists(path));
        });
        std::set<Path> left_over = intact_;
        for (const OutputFile& file : output.files) left_over.erase(path_of(recipe, file));
        const std::size_t count = output.files.size();
        add_missing(*news_, deliver(material, std::move(output), work));
        remove_files(left_over);
        news_->push_back("Made again: " + files_in(recipe, count));
        return {};
    } catch (const std::runtime_error& error) {
        return error.what();
    }
}

void Mending::remove(std::string_view why) {
    if (!intact_.empty() && remove_files(intact_))
        news_->push_back(fmt::format("Removed{}: {}", why, files_in(written_->recipe, intact_.size())));
}

void Mending::forget_strays() { ledger_.forget(written_->id, strays_); }

bool Mending::remove_files(const std::set<Path>& files) {
    std::set<std::string> removed;
    for (const Path& file : files) {
        std::error_code error;
        std::filesystem::remove(file, error);
        if (error) {
            news_->push_back(fmt::format("Out of reach ({}): {}", error.message(), file.string()));
            continue;
        }
        removed.insert(ledger_.key_of(file));
        remove_empty_folders(file.parent_path());
    }
    if (written_->id != 0 && !removed.empty()) ledger_.forget(written_->id, removed);
    return removed.size() == files.size();
}

// A BIDS folder is named after its participant.
void Mending::remove_empty_folders(Path folder) const {
    std::error_code not_empty;
    const Path& top = is_within(written_->recipe.place, study_) ? study_ : written_->recipe.place;
    while (folder != top && is_within(folder, top) && std::filesystem::remove(folder, not_empty))
        folder = folder.parent_path();
}

}  // namespace stakes
