#include "engine/recipe/ReportJson.h"

#include "engine/base/Text.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "engine/userkernel/UserKernelRun.h"

namespace umatscope {
namespace {

/// `path` is a key, or two with a dot between them.
void putAt(Json& json, const std::string& path, Json value) {
    json[Json::json_pointer('/' + replaced(path, ".", "/"))] = std::move(value);
}

void addSelection(Json& json, const Report& report) {
    const KernelRun* run = report.kernel();
    for (const StepReport& done : report.steps) {
        for (const Parameter& parameter : done.step.operation->parameters) {
            const Value& value = done.step.values[parameter.name];
            if (done.step.operation->isListed() || !isSet(value) || (parameter.isTunable && run == nullptr))
                continue;
            putAt(json, parameter.jsonPath(), toJson(value));
            if (parameter.isTunable)
                putAt(json, "launch.source", name(report.launchSource));
        }
    }
    if (run == nullptr)
        return;
    json["program"] = toJson(run->lookup);
    putAt(json, "launch.global", toJson(run->launch.global));
    putAt(json, "launch.local", run->launch.local ? toJson(*run->launch.local) : Json());
    putAt(json, "launch.hid_compile", run->launch.hidCompile);
}

void addComparison(Json& json, const Comparison& comparison) {
    json["differing_pixels"] = comparison.difference.pixels;
    json["largest_difference"] = toJson(Value(comparison.difference.largest));
    if (comparison.contest)
        json.update({{"speed", name(comparison.contest->verdict)}, {"edited_kernel_ms", comparison.contest->ms}});
    if (comparison.contest && comparison.against == Comparison::Against::Host)
        json["built_in_kernel_ms"] = comparison.contest->baselineMs;
}

void addBuffers(Json& json, const Report& report) {
    for (const StepReport& done : report.steps) {
        for (std::size_t i = 0; done.buffers && i < done.buffers->size(); ++i)
            json["buffers"][(*done.buffers)[i].name] = toJson(Value((*done.buffers)[i].numbers()));
    }
}

Json stepsJson(const Report& report) {
    Json steps = Json::array();
    for (const StepReport& done : report.steps) {
        Json step = toJson(done.step);
        step["ms"] = done.kept ? 0 : done.ms;
        step["kept"] = done.kept;
        step["program"] = done.kernels.empty() ? Json() : toJson(done.kernels.front().lookup);
        if (UserKernelRun::of(done))
            step["kernel"] = toJson(*UserKernelRun::of(done));
        for (const KernelRun& run : done.kernels) {
            if (UserKernelRun::of(done) && UserKernelRun::of(done)->plan.passes.size() > 1 && !run.launch.isAuxiliary)
                step["kernel"]["passes"].push_back(Json{
                    {"entry", run.launch.kernel}, {"launches", run.launch.count}, {"kernel_ms", run.launch.kernelMs}});
        }
        steps.push_back(std::move(step));
    }
    return steps;
}

} // namespace

Json toJson(const DeviceInfo& device) {
    return {
        {"name", device.name}, {"kind", name(device.kind)}, {"platform", device.platform}, {"driver", device.driver}};
}

Json toJson(const Lookup& lookup) {
    return {{"kernel", lookup.kernel},
            {"origin", name(lookup.origin)},
            {"reason", lookup.reason},
            {"options", join(lookup.options, " ")},
            {"key", lookup.key}};
}

Json toJson(const UserKernelRun& userKernel) {
    const KernelLimits& limits = userKernel.found.limits;
    return {{"entry", userKernel.found.entry},
            {"values", toJson(Value(userKernel.values))},
            {"work_group_limit", limits.groupLimit},
            {"local_bytes", limits.localBytes},
            {"private_bytes", limits.privateBytes}};
}

Json toJson(const Report& report) {
    const Timings ms = Timings::byJob(report.trace);
    Json json{{"device", toJson(report.device)},
              {"image",
               {{"width", report.shape.width},
                {"height", report.shape.height},
                {"channels", report.shape.channels},
                {"depth", name(report.shape.depth)}}},
              {"thresh", nullptr},
              {"program", nullptr},
              {"launch", nullptr},
              {"steps", stepsJson(report)},
              {"ms",
               {{"build", ms.build},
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
              {"cache",
               {{"memory_hits", report.counts.memoryHits},
                {"disk_hits", report.counts.diskHits},
                {"compiles", report.counts.compiles}}},
              {"notices", report.notices}};
    addSelection(json, report);
    if (const std::optional<std::size_t> objects = report.objects())
        json["objects"] = *objects;
    if (report.histogram && !report.histogram->kernels.empty())
        json["histogram_program"] = toJson(report.histogram->kernels.front().lookup);
    if (report.userKernel() != nullptr && UserKernelRun::of(report.selector()) && !report.comparesWithHost())
        json["entry"] = UserKernelRun::of(report.selector())->found.entry;
    if (report.userKernel() != nullptr)
        json["unwritten_pixels"] = report.unwrittenPixels();
    if (report.comparison)
        addComparison(json, *report.comparison);
    if (const std::optional<Score>& score = report.score)
        json["score"] = {{"dice", score->dice},          {"precision", score->precision}, {"recall", score->recall},
                         {"object_f1", score->objectF1}, {"matched", score->matched},     {"merged", score->merged},
                         {"missed", score->missed},      {"extra", score->extra}};
    addBuffers(json, report);
    return json;
}

} // namespace umatscope
