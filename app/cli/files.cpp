#include "app/cli/command.hpp"
#include "app/report/upkeep.hpp"
#include "engine/core/error.hpp"

namespace stakes {
namespace {

struct WrittenFiles : Command {
    std::string folder;
    std::string format = "table";
    bool remake = false;
    bool remove = false;
    bool forget = false;

    Options options(const Lab& /*lab*/) override {
        return {study_option(folder),
                {"--format", "Of the list", &format, false, {"table", "csv", "json"}},
                {"--remake", "Make again those whose sessions were since renamed, excluded or withdrawn", &remake},
                {"--remove", "Remove those instead", &remove},
                {"--forget", "Stop naming the files that you have changed, moved or deleted", &forget}};
    }

    int run(const Lab& lab, const Work& work) override {
        if (remake && remove) refuse("choose --remake or --remove, not both");
        Names news;
        for (const Written& each : written_from(lab, folder, news)) {
            if (Names unsaid; forget) Mending(folder, each, unsaid).forget_strays();
            if ((remake || remove) && each.standing != Written::Standing::current)
                tell(apply(remake ? Remedy::remake : Remedy::remove, lab, folder, each, work));
        }
        Table table({"place", "product", "files", "gone", "made_at", "sessions_are"});
        for (const Written& each : written_from(lab, folder, news)) {
            table.add({each.recipe.place.string(), name_of(each.recipe.product), each.files.size(), each.gone.size(),
                       each.made_at, each.foreign ? "another copy's" : name_of(each.standing)});
        }
        tell(news);
        if (table.rows() == 0) tell("The study remembers no reports or exports.");
        print(table, format);
        return 0;
    }
};

}  // namespace

std::unique_ptr<Command> command::files() { return std::make_unique<WrittenFiles>(); }

}  // namespace stakes
