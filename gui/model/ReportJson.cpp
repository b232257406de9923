#include "gui/model/ReportJson.h"

#include "engine/base/Text.h"
#include "gui/support/Format.h"

namespace umatscope {
namespace {

/// JSON has no infinities.
QJsonValue numberOrText(double value) {
    return std::isfinite(value) ? QJsonValue(value) : QJsonValue(numberText(value, QLocale::c()));
}

QJsonObject launchJson(const Report& report, const Launch& launch) {
    if (report.local)
        return {{"global", toJson(launch.global)},
                {"local", toJson(launch.local.value_or(WorkSize{}))},
                {"hid_compile", launch.hidCompile}};
    return {{"global", toJson(launch.global)},         {"local", launch.local ? toJson(*launch.local) : QJsonValue()},
            {"stride", report.config.stride},          {"vector_width", report.config.vectorWidth},
            {"source", qs(name(report.configSource))}, {"hid_compile", launch.hidCompile}};
}

} // namespace

QJsonArray toJson(const WorkSize& size) {
    return {static_cast<qint64>(size.x), static_cast<qint64>(size.y)};
}

QJsonObject toJson(const DeviceInfo& device) {
    return {{"name", qs(device.name)},
            {"kind", qs(name(device.kind))},
            {"platform", qs(device.platform)},
            {"driver", qs(device.driver)}};
}

QJsonObject toJson(const Lookup& lookup) {
    return {{"kernel", qs(lookup.kernel)},
            {"origin", qs(name(lookup.origin))},
            {"reason", qs(lookup.reason)},
            {"options", qs(join(lookup.options, " "))},
            {"key", qs(lookup.key)}};
}

QJsonObject toJson(const Report& report) {
    const Timings& ms = report.ms;
    QJsonArray notices;
    for (const std::string& notice : report.notices)
        notices.append(qs(notice));
    QJsonObject json{{"device", toJson(report.device)},
                     {"image", QJsonObject{{"width", report.shape.width},
                                           {"height", report.shape.height},
                                           {"channels", report.shape.channels},
                                           {"depth", qs(name(report.shape.depth))}}},
                     {"type", qs(name(report.params.type))},
                     {"thresh", report.local ? QJsonValue() : numberOrText(report.params.thresh)},
                     {"maxval", numberOrText(report.params.maxval)},
                     {"program", report.kernel ? toJson(report.kernel->lookup) : QJsonValue()},
                     {"launch", report.kernel ? launchJson(report, report.kernel->launch) : QJsonValue()},
                     {"ms", QJsonObject{{"build", ms.build},
                                        {"upload", ms.upload},
                                        {"launch", ms.launch},
                                        {"kernel", ms.kernel},
                                        {"download", ms.download},
                                        {"histogram", ms.histogram},
                                        {"store", ms.store},
                                        {"total", ms.total}}},
                     {"gb_per_s", report.gigabytesPerSecond()},
                     {"cache", QJsonObject{{"memory_hits", report.counts.memoryHits},
                                           {"disk_hits", report.counts.diskHits},
                                           {"compiles", report.counts.compiles}}},
                     {"notices", notices}};
    if (report.method != nullptr)
        json["method"] = qs(report.method->name);
    if (const auto& region = report.region)
        json["region"] = QJsonArray{region->x, region->y, region->width, region->height};
    if (const auto& local = report.local)
        json["local"] = QJsonObject{
            {"method", qs(name(local->method))}, {"window", local->window}, {"offset", local->offset}, {"k", local->k}};
    if (report.histogram && report.histogram->lookup)
        json["histogram_program"] = toJson(*report.histogram->lookup);
    if (report.builtInMs)
        json["built_in_kernel_ms"] = *report.builtInMs;
    if (report.differingPixels)
        json["differing_pixels"] = static_cast<qint64>(*report.differingPixels);
    return json;
}

} // namespace umatscope
