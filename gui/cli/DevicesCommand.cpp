#include "engine/base/Text.h"
#include "engine/chain/Engine.h"
#include "gui/cli/Commands.h"
#include "gui/cli/ReportJson.h"
#include "gui/core/Format.h"

namespace umatscope {

ExitStatus listDevices(const Options& options) {
    Engine engine(options.storage());
    const DeviceList& list = engine.devices.list();
    QList<QStringList> rows{{"Index", "Kind", "Name", "Memory", "fp64", "Driver"}};
    for (std::size_t index = 0; index < list.devices.size(); ++index) {
        const DeviceInfo& device = list.devices[index];
        if (!options.recipe.device.isEmpty() && index != list.find(options.recipe.device.toStdString()))
            continue;
        const bool isDefault = index == list.find({});
        if (options.json) {
            QJsonObject row = toJson(device);
            row["index"] = static_cast<int>(index);
            row["default"] = isDefault;
            row["fp64"] = device.hasFp64;
            row["memory_bytes"] = static_cast<qint64>(device.memoryBytes);
            row["flushes_denormals"] = device.flushesDenormals;
            printJson(row);
        }
        for (const std::string& remark : device.remarks())
            printError(qs(remark));
        const bool isHost = device.kind == DeviceKind::Host;
        rows.append({QString::number(index) + (isDefault ? " (default)" : ""), qs(name(device.kind)), qs(device.name),
                     isHost ? "-" : qs(byteText(device.memoryBytes)), device.hasFp64 ? "yes" : "no",
                     isHost ? "-" : qs(device.platform + " " + device.driver)});
    }
    if (!options.json)
        printTable(rows);
    if (!list.advice.empty())
        printError(qs(list.advice));
    return ExitStatus::Success;
}

} // namespace umatscope
