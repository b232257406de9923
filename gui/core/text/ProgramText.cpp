#include "gui/core/text/ProgramText.h"

#include "engine/base/Text.h"
#include "engine/trace/BuildOptions.h"
#include "gui/core/Format.h"

#include <map>

namespace umatscope {

QStringList programHeadings() {
    return {"Kernel", "Options", "Key", "Compile", "Size", "Last use", "Hits", "Held in"};
}

QDateTime lastUseOf(const ProgramInfo& info) {
    return QDateTime::fromSecsSinceEpoch(std::chrono::system_clock::to_time_t(info.lastUse));
}

QStringList programCells(const ProgramInfo& info) {
    const bool readable = info.inMemory || info.fault.empty();
    const QDateTime used = lastUseOf(info);
    return {readable ? qs(info.program.kernel) : "?",
            readable ? qs(info.program.key.options) : "unusable: " + qs(info.fault),
            qs(info.key),
            readable ? durationText(info.program.compileMs) : "-",
            qs(byteText(info.bytes)),
            used.toString(used.date() == QDate::currentDate() ? "hh:mm:ss" : "yyyy-MM-dd"),
            QString::number(info.hits),
            info.inMemory && info.onDisk ? "memory, disk"
            : info.inMemory              ? "memory"
                                         : "disk"};
}

QStringList tellingOptions(const std::vector<ProgramInfo>& programs) {
    // By kernel: how many programs it has, and how many of them have each option.
    std::map<std::string, std::pair<int, std::map<std::string, int>>> counts;
    for (const ProgramInfo& info : programs) {
        auto& [all, byOption] = counts[info.program.kernel];
        ++all;
        for (const std::string& option : splitOptions(info.program.key.options))
            ++byOption[option];
    }
    QStringList texts;
    for (const ProgramInfo& info : programs) {
        const auto& [all, byOption] = counts[info.program.kernel];
        BuildOptions options = splitOptions(info.program.key.options);
        std::ranges::stable_partition(options, [count = all, &having = byOption](const std::string& option) {
            return having.at(option) < count;
        });
        texts << qs(replaced(join(options, " "), "-D ", ""));
    }
    return texts;
}

QString binaryText(const std::string& binary) {
    const std::string_view content(binary.data(), binary.find_last_not_of('\0') + 1);
    const bool isText =
        std::ranges::all_of(content, [](unsigned char c) { return c >= ' ' || (c >= '\t' && c <= '\r'); });
    return isText ? qs(content) : "This driver's binary is not text. It has " + qs(byteText(binary.size())) + ".";
}

} // namespace umatscope
