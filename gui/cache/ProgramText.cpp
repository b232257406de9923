#include "gui/cache/ProgramText.h"

#include "engine/base/Text.h"
#include "gui/core/Format.h"

namespace umatscope {

QStringList programHeadings() {
    return {"Kernel", "Options", "Key", "Build", "Size", "Last use", "Hits", "Held in"};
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

QString binaryText(const std::string& binary) {
    const std::string_view content(binary.data(), binary.find_last_not_of('\0') + 1);
    const bool isText =
        std::ranges::all_of(content, [](unsigned char c) { return c >= ' ' || (c >= '\t' && c <= '\r'); });
    return isText ? qs(content) : "This driver's binary is not text. It has " + qs(byteText(binary.size())) + ".";
}

} // namespace umatscope
