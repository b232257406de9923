#include "engine/cache/BinaryStore.h"
#include "engine/chain/Engine.h"
#include "engine/platform/Interrupts.h"
#include "engine/recipe/ReportJson.h"
#include "engine/tuning/CacheComparison.h"
#include "gui/cli/SharedOptions.h"
#include "gui/core/Format.h"
#include "gui/core/ProductProgram.h"
#include "gui/core/text/ProgramText.h"

#include <QDateTime>

namespace umatscope {
namespace {

/// Every entry, or those of the device that the options name.
std::vector<ProgramInfo> chosenEntries(const EngineOptions& options) {
    std::vector<ProgramInfo> entries = BinaryStore(options.storage().programFolder).list();
    if (!options.device.empty()) {
        Engine engine(options.storage());
        const DeviceList& list = engine.devices.list();
        const std::string identity = list.devices[list.find(options.device)].identity();
        std::erase_if(entries, [&](const ProgramInfo& entry) { return entry.program.key.device != identity; });
    }
    return entries;
}

class CacheListCommand : public Command {
public:
    Options options() override { return Options{jsonOption(m_printsJson)} + m_shared.options(); }

    ExitStatus run() override {
        const std::vector<ProgramInfo> entries = chosenEntries(m_shared);
        if (m_printsJson) {
            for (const ProgramInfo& entry : entries) {
                printJson({{"key", entry.key},
                           {"kernel", entry.program.kernel},
                           {"options", entry.program.key.options},
                           {"device", entry.program.key.device},
                           {"build_ms", entry.program.compileMs},
                           {"bytes", entry.bytes},
                           {"last_use", lastUseOf(entry).toUTC().toString(Qt::ISODate).toStdString()},
                           {"fault", textOrNull(entry.fault)}});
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
        printLine(countText(entries.size(), "program") + " in " + qs(m_shared.storage().programFolder.string()));
        return ExitStatus::Success;
    }

private:
    EngineOptions m_shared;
    bool m_printsJson = false;
};

class CacheClearCommand : public Command {
public:
    Options options() override { return Options{jsonOption(m_printsJson)} + m_shared.options(); }

    ExitStatus run() override {
        const BinaryStore store(m_shared.storage().programFolder);
        std::size_t removed = 0;
        if (m_shared.device.empty()) {
            removed = store.clear();
        } else {
            for (const ProgramInfo& entry : chosenEntries(m_shared)) {
                store.remove(entry.key);
                ++removed;
            }
        }
        if (m_printsJson)
            printJson({{"removed", removed}});
        else
            printLine("Removed " + countText(removed, "program") + " from " + qs(store.folder().string()));
        return ExitStatus::Success;
    }

private:
    EngineOptions m_shared;
    bool m_printsJson = false;
};

class CacheCompareCommand : public Command {
public:
    Options options() override {
        const auto shapesThreshold = [](const Parameter& parameter) {
            return parameter.shapesProgram() && thresholdOperation().find(parameter.name) != nullptr;
        };
        return Options{jsonOption(m_printsJson)} + m_shared.EngineOptions::options() +
               selectionOptions(m_shared.recipe, shapesThreshold);
    }

    void complete(const Given& given) override { m_shared.complete(given.options, false); }

    ExitStatus run() override {
        showProgress("Measuring in three fresh processes");
        const DeferredInterrupts untilCleanedUp;
        const CacheComparison comparison = compareCacheLevels(m_shared.recipe, DeferredInterrupts::hasCome);
        QList<QStringList> rows{{"Level", "First result", "Speed-up", ""}};
        for (const CacheLevel& level : comparison.levels) {
            if (m_printsJson)
                printJson({{"level", level.name},
                           {"ms", level.ms},
                           {"build_ms", level.buildMs},
                           {"device", comparison.device}});
            rows.append({qs(level.name), durationText(level.ms),
                         decimalText(comparison.levels.front().ms / level.ms, 1), qs(level.meaning)});
        }
        if (!m_printsJson) {
            printLine(qs(comparison.device.value("name", "")));
            printTable(rows);
        }
        return ExitStatus::Success;
    }

private:
    SharedOptions m_shared;
    bool m_printsJson = false;
};

} // namespace

std::unique_ptr<Command> makeCacheListCommand() {
    return std::make_unique<CacheListCommand>();
}

std::unique_ptr<Command> makeCacheClearCommand() {
    return std::make_unique<CacheClearCommand>();
}

std::unique_ptr<Command> makeCacheCompareCommand() {
    return std::make_unique<CacheCompareCommand>();
}

} // namespace umatscope
