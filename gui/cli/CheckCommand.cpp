#include "engine/base/Text.h"
#include "engine/check/DeviceCheck.h"
#include "engine/ocl/SelfTest.h"
#include "engine/platform/Error.h"
#include "gui/cli/Commands.h"
#include "gui/cli/ReportJson.h"
#include "gui/core/Format.h"

#include <QJsonArray>
#include <QSysInfo>
#include <fmt/core.h>

namespace umatscope {
namespace {

constexpr std::size_t mostFailuresShown = 4;

void describe(const DeviceInfo& device, std::size_t index) {
    printLine(QString("\nDevice %1: %2 (%3)").arg(QString::number(index), qs(device.name), qs(name(device.kind))));
    printLine("  " + qs(device.identity()));
    printLine(qs(fmt::format("  {} of memory, {} in one buffer, {} work-items in a group, {}",
                             byteText(device.memoryBytes), byteText(device.maxAllocationBytes), device.maxWorkGroupSize,
                             device.hasFp64 ? "fp64" : "no fp64")));
    for (const std::string& remark : device.remarks())
        printLine("  " + qs(remark));
}

void print(const CheckedJob& job) {
    const std::string verdict = job.cases == 0 ? "not used on this device"
                                : job.failures.empty()
                                    ? "ok, " + countText(job.cases, "case").toStdString()
                                    : fmt::format("FAILED in {} of {} cases", job.failures.size(), job.cases);
    printLine(qs(fmt::format("  {:<13} {}", job.name, verdict)));
    for (const std::string& failure : std::span(job.failures).first(std::min(mostFailuresShown, job.failures.size())))
        printLine("    " + qs(failure));
}

QJsonObject rowOf(const DeviceInfo& device, const CheckedJob& job) {
    QJsonArray failures;
    for (const std::string& failure : job.failures)
        failures << qs(failure);
    return {{"device", toJson(device)},
            {"job", qs(job.name)},
            {"cases", job.cases},
            {"ok", failures.isEmpty()},
            {"failures", failures}};
}

/// Whether the device is right in everything.
bool checkDevice(Engine& engine, std::size_t index, bool asJson) {
    DeviceInfo device = engine.devices.list().devices[index];
    CheckedJob selfTest{"self-test", 1};
    bool isOpen = false;
    try {
        DeviceBackend& backend = engine.devices.require(std::to_string(index), {});
        isOpen = true;
        // What is remembered of its clock would keep the test from looking at it.
        backend.setTraits({});
        backend.setTraits(runSelfTest(backend.device()));
        device = backend.info();
    } catch (const Error& error) {
        selfTest.failures.emplace_back(error.what());
    }
    bool isRight = true;
    const auto report = [&](const CheckedJob& job) {
        isRight = isRight && job.failures.empty();
        asJson ? printJson(rowOf(device, job)) : print(job);
    };
    if (!asJson)
        describe(device, index);
    report(selfTest);
    if (isOpen)
        checkDevice(engine, std::to_string(index), report);
    return isRight;
}

} // namespace

ExitStatus checkDevices(const Options& options) {
    Engine engine(options.storage());
    // The compiler is under test too, and the user's cache has no use for these programs.
    engine.cache.setPolicy({.disk = false});
    const DeviceList& list = engine.devices.list();
    const std::string named = options.recipe.device.toStdString();
    if (list.devices[list.find(named)].kind == DeviceKind::Host)
        throw Error("the check needs an OpenCL device. " + list.advice);
    if (!options.json) {
        printLine(
            QString("UMatScope " UMATSCOPE_VERSION " on %1, Linux %2, %3")
                .arg(QSysInfo::prettyProductName(), QSysInfo::kernelVersion(), QSysInfo::currentCpuArchitecture()));
        if (!list.advice.empty())
            printLine(qs(list.advice));
    }
    int failed = 0;
    for (std::size_t index = 0; list.devices[index].kind != DeviceKind::Host; ++index) {
        if (named.empty() || index == list.find(named))
            failed += checkDevice(engine, index, options.json) ? 0 : 1;
    }
    if (!options.json)
        printLine(failed == 0 ? "\nEvery result equals the host version's."
                              : "\nDo not trust a device that has failed. Choose another, and report this text.");
    return failed == 0 ? ExitStatus::Success : ExitStatus::Failure;
}

} // namespace umatscope
