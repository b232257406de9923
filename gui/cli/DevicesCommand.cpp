#include "engine/base/Text.h"
#include "engine/chain/Engine.h"
#include "engine/check/DeviceCheck.h"
#include "engine/ocl/SelfTest.h"
#include "engine/platform/Error.h"
#include "engine/platform/Process.h"
#include "engine/recipe/ReportJson.h"
#include "gui/cli/SharedOptions.h"
#include "gui/core/Format.h"
#include "gui/core/ProductProgram.h"

#include <QSysInfo>
#include <fmt/format.h>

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

Json rowOf(const DeviceInfo& device, const CheckedJob& job) {
    return {{"device", toJson(device)},
            {"job", job.name},
            {"cases", job.cases},
            {"ok", job.failures.empty()},
            {"failures", job.failures}};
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

ExitStatus checkDevices(const EngineOptions& shared, bool asJson) {
    Engine engine(shared.storage());
    // The compiler is under test too, and the user's cache has no use for these programs.
    engine.cache.setPolicy({.disk = false});
    const DeviceList& list = engine.devices.list();
    const std::string named = shared.device;
    if (list.devices[list.find(named)].kind == DeviceKind::Host)
        throw Error("the check needs an OpenCL device. " + list.advice);
    if (!asJson) {
        printLine(
            QString("UMatScope " UMATSCOPE_VERSION " on %1, kernel %2, %3")
                .arg(QSysInfo::prettyProductName(), QSysInfo::kernelVersion(), QSysInfo::currentCpuArchitecture()));
        if (!list.advice.empty())
            printLine(qs(list.advice));
    }
    int failed = 0;
    for (std::size_t index = 0; list.devices[index].kind != DeviceKind::Host; ++index) {
        if (named.empty() || index == list.find(named))
            failed += checkDevice(engine, index, asJson) ? 0 : 1;
    }
    if (!asJson)
        printLine(failed == 0 ? "\nEvery result equals the host version's."
                              : "\nDo not trust a device that has failed. Choose another, and report this text.");
    return failed == 0 ? ExitStatus::Success : ExitStatus::Failure;
}

ExitStatus listDevices(const EngineOptions& shared, bool asJson) {
    Engine engine(shared.storage());
    const DeviceList& list = engine.devices.list();
    QList<QStringList> rows{{"Index", "Kind", "Name", "Memory", "fp64", "Driver"}};
    for (std::size_t index = 0; index < list.devices.size(); ++index) {
        const DeviceInfo& device = list.devices[index];
        if (!shared.device.empty() && index != list.find(shared.device))
            continue;
        const bool isDefault = index == list.find({});
        if (asJson) {
            Json row = toJson(device);
            row["index"] = static_cast<int>(index);
            row["default"] = isDefault;
            row["fp64"] = device.hasFp64;
            row["memory_bytes"] = device.memoryBytes;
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
    if (!asJson)
        printTable(rows);
    if (!list.advice.empty())
        printError(qs(list.advice));
    return ExitStatus::Success;
}

class DevicesCommand : public Command {
public:
    Options options() override {
        return Options{
                   flagOption("check", "Run every operation against the host version, and print a report.", m_checks),
                   jsonOption(m_printsJson)} +
               m_shared.options();
    }

    ExitStatus run() override {
        if (qEnvironmentVariableIsSet(forWindowVariable))
            endWithParent();
        return (m_checks ? checkDevices : listDevices)(m_shared, m_printsJson);
    }

private:
    EngineOptions m_shared;
    bool m_printsJson = false;
    bool m_checks = false;
};

} // namespace

std::unique_ptr<Command> makeDevicesCommand() {
    return std::make_unique<DevicesCommand>();
}

} // namespace umatscope
