#include "gui/cli/ReportJson.h"

#include "engine/base/Text.h"
#include "engine/own/OwnOperation.h"
#include "engine/own/OwnRun.h"
#include "gui/core/Format.h"

namespace umatscope {
namespace {

/// `path` is a key, or two with a dot between them.
void putAt(QJsonObject& json, const QString& path, const QJsonValue& value) {
    const QString outer = path.section('.', 0, 0);
    QJsonObject inner = json[outer].toObject();
    inner[path.section('.', 1)] = value;
    json[outer] = outer == path ? value : inner;
}

void addSelection(QJsonObject& json, const Report& report) {
    const KernelRun* run = report.kernel();
    for (const StepReport& done : report.steps) {
        for (const Parameter& parameter : done.step.operation->parameters) {
            const Value& value = done.step.values[parameter.name];
            if (done.step.operation->isListed() || !isSet(value) || (parameter.isTunable && run == nullptr))
                continue;
            putAt(json, qs(parameter.jsonPath()), toJson(value));
            if (parameter.isTunable)
                putAt(json, "launch.source", qs(name(report.launchSource)));
        }
    }
    if (run == nullptr)
        return;
    json["program"] = toJson(run->lookup);
    putAt(json, "launch.global", toJson(run->launch.global));
    putAt(json, "launch.local", run->launch.local ? toJson(*run->launch.local) : QJsonValue());
    putAt(json, "launch.hid_compile", run->launch.hidCompile);
}

QJsonArray stepsJson(const Report& report) {
    QJsonArray steps;
    for (const StepReport& done : report.steps) {
        QJsonObject step = toJson(done.step);
        step["ms"] = done.kept ? 0 : done.ms;
        step["kept"] = done.kept;
        step["program"] = done.kernels.empty() ? QJsonValue() : toJson(done.kernels.front().lookup);
        if (done.own)
            step["kernel"] = toJson(*done.own);
        steps << step;
    }
    return steps;
}

} // namespace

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

QJsonObject toJson(const OwnRun& own) {
    const KernelLimits& limits = own.found.limits;
    return {{"entry", qs(own.found.entry)},
            {"values", toJson(Value(own.values))},
            {"work_group_limit", static_cast<qint64>(limits.groupLimit)},
            {"local_bytes", static_cast<qint64>(limits.localBytes)},
            {"private_bytes", static_cast<qint64>(limits.privateBytes)}};
}

QJsonObject toJson(const Report& report) {
    const Timings ms = Timings::byJob(report.trace);
    QJsonArray notices;
    for (const std::string& notice : report.notices)
        notices.append(qs(notice));
    QJsonObject json{{"device", toJson(report.device)},
                     {"image", QJsonObject{{"width", report.shape.width},
                                           {"height", report.shape.height},
                                           {"channels", report.shape.channels},
                                           {"depth", qs(name(report.shape.depth))}}},
                     {"thresh", QJsonValue()},
                     {"program", QJsonValue()},
                     {"launch", QJsonValue()},
                     {"steps", stepsJson(report)},
                     {"ms", QJsonObject{{"build", ms.build},
                                        {"upload", ms.upload},
                                        {"launch", ms.launch},
                                        {"kernel", ms.kernel},
                                        {"download", ms.download},
                                        {"histogram", ms.histogram},
                                        {"store", ms.store},
                                        {"binary", ms.binary},
                                        {"frame", ms.frame},
                                        {"other", ms.other},
                                        {"total", ms.total}}},
                     {"gb_per_s", report.gigabytesPerSecond()},
                     {"cache", QJsonObject{{"memory_hits", report.counts.memoryHits},
                                           {"disk_hits", report.counts.diskHits},
                                           {"compiles", report.counts.compiles}}},
                     {"notices", notices}};
    addSelection(json, report);
    if (const std::optional<std::size_t> objects = report.objects())
        json["objects"] = static_cast<qint64>(*objects);
    if (report.histogram && !report.histogram->kernels.empty())
        json["histogram_program"] = toJson(report.histogram->kernels.front().lookup);
    if (report.apart() != nullptr && report.selector().own && !report.comparesWithHost())
        json["entry"] = qs(report.selector().own->found.entry);
    if (report.apart() != nullptr)
        json["unwritten_pixels"] = static_cast<qint64>(report.unwrittenPixels());
    if (report.comparison)
        json["differing_pixels"] = static_cast<qint64>(report.comparison->differingPixels);
    if (report.comparison && report.comparison->against == Comparison::Against::Host && report.comparison->baselineMs)
        json["built_in_kernel_ms"] = *report.comparison->baselineMs;
    return json;
}

} // namespace umatscope
