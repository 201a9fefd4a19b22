#include "app/lab/material.hpp"

#include "app/lab/fitting.hpp"
#include "app/lab/ledger.hpp"
#include "engine/core/error.hpp"
#include "engine/store/history.hpp"

namespace stakes {
namespace {

namespace fs = std::filesystem;

// No wider than the data's own.
Permissions permissions_for(const Material& material) {
    const bool shared = material.study.empty() || (fs::status(data_file(material.study)).permissions() &
                                                   Permissions::group_read) != Permissions::none;
    return shared ? usual_permissions : Permissions::owner_read | Permissions::owner_write;
}

class Delivery {
public:
    explicit Delivery(Material& material) : material_(&material), permissions_(permissions_for(material)) {
        if (!material.study.empty()) ledger_.emplace(material.study);
    }

    // Drops the files that are not needed.
    void check(Output& output) {
        Recipe& recipe = output.recipe;
        recipe.place = fs::weakly_canonical(fs::absolute(recipe.place));
        if (!recipe.place.has_filename()) recipe.place = recipe.place.parent_path();
        const Path folder = recipe.product == Product::report ? recipe.place.parent_path() : recipe.place;
        if (fs::exists(folder) && !fs::is_directory(folder))
            refuse("{} is a file, and not a folder to write in", folder.string());
        std::erase_if(output.files, [&](const OutputFile& file) {
            const Path path = path_of(recipe, file);
            const bool exists = fs::exists(path);
            const bool free = !exists || is_replaceable(path, file);
            if (!free && !file.only_to_replace) in_the_way_.push_back(path.string());
            return file.only_to_replace && (!exists || !free);
        });
    }

    void refuse_if_in_the_way() const {
        if (in_the_way_.empty()) return;
        refuse(
            "nothing was written, because it would replace what Stakes has no record of writing, or what was changed "
            "since: {}. "
            "Move that away, or choose another place.",
            some_of(in_the_way_));
    }

    void write(const Output& output, const Work& work) {
        std::vector<FileDigest> digests;
        for (const OutputFile& file : output.files)
            digests.push_back({path_of(output.recipe, file), fingerprint(file.content)});
        if (output.recipe.product != Product::report) own_files_.add(digests, std::exchange(replaced_, {}));
        std::int64_t id = 0;
        with_ledger(
            [&](Ledger& ledger) { id = ledger.add(output.recipe, material_->selection, digests, permissions_); });
        // Not to be cancelled halfway, which would leave old files among new ones.
        parallel_for({work.threads, work.report}, "Writing files", digests.size(),
                     [&](std::size_t at) { write_file(digests[at].file, output.files[at].content, permissions_); });
        with_ledger([&](Ledger& ledger) { ledger.supersede_by(id); });
    }

    Names remarks;

private:
    bool is_replaceable(const Path& path, const OutputFile& file) {
        if (!fs::is_regular_file(path)) return false;
        if (fs::is_empty(path)) return true;
        const FileDigest& found = replaced_.emplace_back(FileDigest{path, digest_of(path)});
        if (found.digest.empty()) return false;
        if (file.is_own != nullptr) return file.is_own(read_file(path, fs::file_size(path)));
        bool known = found.digest == fingerprint(file.content) || own_files_.contains(found);
        if (!known) with_ledger([&](Ledger& ledger) { known = ledger.contains(found); });
        return known;
    }

    // A study that cannot be written to can still be reported on.
    void with_ledger(const std::function<void(Ledger&)>& action) {
        try {
            if (ledger_) action(*ledger_);
        } catch (const std::runtime_error& error) {
            ledger_.reset();
            remarks.push_back(fmt::format(
                "The study cannot remember these files, so `stakes withdraw` will not find them: {}", error.what()));
        }
    }

    Material* material_;
    Permissions permissions_;
    std::optional<Ledger> ledger_;
    OwnFiles own_files_;
    std::vector<FileDigest> replaced_;
    Names in_the_way_;
};

Names store_labels(Store& store, const std::map<std::int64_t, std::string>& labels) {
    if (labels.empty()) return {};
    return store_if_possible(store, "BIDS labels", [&] {
        const std::string now = store.now();
        for (const Session& session : store.sessions()) {
            if (labels.contains(session.id))
                amend_detail(store.database(), session, Detail::bids_label, labels.at(session.id), now);
        }
    });
}

}  // namespace

Material study_material(const Lab& lab, const Path& folder, const SelectionOptions& options) {
    Store store = lab.open(folder, Store::Access::read);
    Selection selection = select_sessions(lab, store, options);
    return {std::move(selection), folder, std::move(store)};
}

Path path_of(const Recipe& recipe, const OutputFile& file) {
    return file.name.empty() ? recipe.place : recipe.place / file.name;
}

Names deliver(Material& material, std::vector<Output> outputs, const Work& work) {
    Names remarks;
    if (!outputs.empty()) {
        Delivery delivery(material);
        for (Output& output : outputs) delivery.check(output);
        delivery.refuse_if_in_the_way();
        for (const Output& output : outputs) delivery.write(output, work);
        remarks = delivery.remarks;
    }
    if (!material.store) return remarks;
    add_missing(remarks, store_fits(material.selection, *material.store));
    for (const Output& output : outputs) add_missing(remarks, store_labels(*material.store, output.bids_labels));
    return remarks;
}

Names deliver(Material& material, Output output, const Work& work) {
    std::vector<Output> outputs;
    outputs.push_back(std::move(output));
    return deliver(material, std::move(outputs), work);
}

}  // namespace stakes
