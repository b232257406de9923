#include "engine/userkernel/helper/HelperMain.h"
#include "gui/cli/Console.h"
#include "gui/core/Format.h"
#include "gui/look/Theme.h"
#include "tests/bench/Sections.h"
#include "tests/support/OpenCv.h"

#include <QApplication>
#include <QThread>

namespace umatscope::test {
namespace {

void runSections(const QStringList& wanted) {
    const QList<std::pair<QString, void (*)(Rig&)>> sections{
        {"memory", benchMemory},    {"threshold", benchThreshold}, {"download", benchDownload},
        {"frames", benchFrames},    {"open", benchOpening},        {"pan", benchPanning},
        {"cache", benchCache},      {"tune", benchTuning},         {"otsu", benchOtsu},
        {"local", benchLocal},      {"edited", benchEdited},       {"remedies", benchRemedies},
        {"watch", benchWatching},   {"live", benchLive},           {"replay", benchReplay},
        {"steps", benchSteps},      {"chain", benchChain},         {"split", benchSplit},
        {"labels", benchLabelling}, {"race", benchRace},           {"files", benchFiles},
        {"stacks", benchStacks},    {"streams", benchStreams},     {"options", benchOptions},
        {"peers", benchPeers},
    };
    QStringList names;
    for (const auto& section : sections)
        names << section.first;
    if (!std::ranges::all_of(wanted, [&](const QString& name) { return names.contains(name); }))
        throw std::runtime_error("usage: umatscope-bench [" + names.join(" | ").toStdString() + "]...");

    Rig rig;
    const DeviceInfo& device = rig.device.info();
    pointOpenCvAt(device);
    printLine(QString("Device: %1, driver %2. Host: %3 cores. OpenCV " CV_VERSION ", Qt %4 on the platform %5.")
                  .arg(qs(device.name), qs(device.driver), QString::number(QThread::idealThreadCount()), qVersion(),
                       QApplication::platformName()));
    for (const auto& [name, run] : sections) {
        if (wanted.isEmpty() || wanted.contains(name))
            run(rig);
    }
}

} // namespace
} // namespace umatscope::test

int main(int argc, char** argv) {
    using namespace umatscope;
    becomeHelperIfAsked(argc, argv);
    const test::Sandbox sandbox;
    const QApplication application(argc, argv);
    installStyle();
    try {
        test::runSections(QApplication::arguments().mid(1));
        return 0;
    } catch (const std::exception& error) {
        printError(error.what());
        return 1;
    }
}
