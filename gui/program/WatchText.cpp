#include "gui/program/WatchText.h"

#include "engine/base/Text.h"
#include "gui/core/Format.h"

namespace umatscope {

QStringList summaryHeadings() {
    return {"Function", "Kernel", "Calls", "Compiles", "Compiling", "On the device", "Moved"};
}

QStringList summaryCells(const Summary::Row& row) {
    const auto time = [](double ms) { return ms > 0 ? durationText(ms) : "-"; };
    const auto orElse = [&](std::string_view text, const char* none) { return !text.empty() ? qs(text) : none; };
    return {orElse(row.function, "-"),
            orElse(row.kernel, row.isTransfers ? "(transfers)" : "(never launched)"),
            QString::number(row.calls),
            row.isTransfers ? "-"
                            : QString::number(row.compiles) +
                                  (row.diskHits > 0 ? QString(", %1 from disk").arg(row.diskHits) : QString()),
            time(row.compileMs),
            time(row.deviceMs),
            row.bytes > 0 ? qs(byteText(row.bytes)) : "-"};
}

QString totalsText(const Summary& summary) {
    const std::uint64_t launches =
        summary.launches(Origin::Compiled) + summary.launches(Origin::Disk) + summary.launches(Origin::Memory);
    return QString("%1 and %2: %3 compiled, %4, %5")
        .arg(countText(summary.programs().size(), "build"), countText(launches, "launch"),
             QString::number(summary.launches(Origin::Compiled)), countText(summary.launches(Origin::Disk), "disk hit"),
             countText(summary.launches(Origin::Memory), "memory hit"));
}

QString watchedCommandText(const std::vector<std::string>& command) {
    QStringList words;
    for (const std::string& bytes : command) {
        const QString word = qs(bytes).replace('"', R"(""")");
        words << (word.isEmpty() || std::ranges::any_of(word, [](QChar c) { return c.isSpace(); }) ? '"' + word + '"'
                                                                                                   : word);
    }
    return words.join(' ');
}

QString titleOf(const WatchState& state) {
    return shortened(state.order.command.empty() ? pathText(state.record.filename())
                                                 : watchedCommandText(state.order.command).simplified());
}

} // namespace umatscope
