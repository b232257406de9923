#include "engine/cache/BinaryStore.h"
#include "engine/chain/Engine.h"
#include "engine/platform/Interrupts.h"
#include "gui/cache/CacheComparison.h"
#include "gui/cache/ProgramText.h"
#include "gui/cli/Commands.h"
#include "gui/core/Format.h"

#include <QDateTime>

namespace umatscope {
namespace {

/// Every entry, or those of the device that the options name.
std::vector<ProgramInfo> chosenEntries(const Options& options) {
    std::vector<ProgramInfo> entries = BinaryStore(options.storage().programFolder).list();
    if (!options.recipe.device.isEmpty()) {
        Engine engine(options.storage());
        const DeviceList& list = engine.devices.list();
        const std::string identity = list.devices[list.find(options.recipe.device.toStdString())].identity();
        std::erase_if(entries, [&](const ProgramInfo& entry) { return entry.program.key.device != identity; });
    }
    return entries;
}

} // namespace

ExitStatus listCache(const Options& options) {
    const std::vector<ProgramInfo> entries = chosenEntries(options);
    if (options.json) {
        for (const ProgramInfo& entry : entries) {
            printJson({{"key", qs(entry.key)},
                       {"kernel", qs(entry.program.kernel)},
                       {"options", qs(entry.program.key.options)},
                       {"device", qs(entry.program.key.device)},
                       {"build_ms", entry.program.compileMs},
                       {"bytes", static_cast<qint64>(entry.bytes)},
                       {"last_use", lastUseOf(entry).toUTC().toString(Qt::ISODate)},
                       {"fault", entry.fault.empty() ? QJsonValue() : qs(entry.fault)}});
        }
        return ExitStatus::Success;
    }
    QList<QStringList> rows{programHeadings()};
    std::ranges::transform(entries, std::back_inserter(rows), programCells);
    // Only a running window has hits, and a memory level.
    for (QStringList& row : rows)
        row = row.mid(0, row.size() - 2);
    if (!entries.empty())
        printTable(rows);
    printLine(countText(entries.size(), "program") + " in " + qs(options.storage().programFolder.string()));
    return ExitStatus::Success;
}

ExitStatus clearCache(const Options& options) {
    const BinaryStore store(options.storage().programFolder);
    std::size_t removed = 0;
    if (options.recipe.device.isEmpty()) {
        removed = store.clear();
    } else {
        for (const ProgramInfo& entry : chosenEntries(options)) {
            store.remove(entry.key);
            ++removed;
        }
    }
    if (options.json)
        printJson({{"removed", static_cast<qint64>(removed)}});
    else
        printLine("Removed " + countText(removed, "program") + " from " + qs(store.folder().string()));
    return ExitStatus::Success;
}

ExitStatus compareCache(const Options& options) {
    showProgress("Measuring in three fresh processes");
    const DeferredInterrupts untilCleanedUp;
    const CacheComparison comparison = compareCacheLevels(options.recipe, DeferredInterrupts::hasCome);
    QList<QStringList> rows{{"Level", "First result", "Speed-up", ""}};
    for (const CacheLevel& level : comparison.levels) {
        if (options.json)
            printJson(
                {{"level", level.name}, {"ms", level.ms}, {"build_ms", level.buildMs}, {"device", comparison.device}});
        rows.append({level.name, durationText(level.ms), decimalText(comparison.levels.front().ms / level.ms, 1),
                     level.meaning});
    }
    if (!options.json) {
        printLine(comparison.device["name"].toString());
        printTable(rows);
    }
    return ExitStatus::Success;
}

} // namespace umatscope
