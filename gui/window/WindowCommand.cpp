#include "gui/window/WindowCommand.h"

#include "engine/capture/CaptureFile.h"
#include "engine/platform/System.h"
#include "engine/tuning/CacheComparison.h"
#include "gui/cli/SharedOptions.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"
#include "gui/look/Theme.h"
#include "gui/program/ProgramPanel.h"
#include "gui/window/MainWindow.h"

#include <QApplication>
#include <QTemporaryDir>
#include <cstdlib>

namespace umatscope {
namespace {

const char* const headlessHint = "Use \"umatscope run\" to work without a window.";

/// Qt aborts if it cannot reach the display. This turns that into an ordinary failure.
void explainDisplayFailure(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
    if (type != QtFatalMsg) {
        printError(message);
        return;
    }
    printError(QString("cannot open the display. ") + headlessHint);
    std::_Exit(static_cast<int>(ExitStatus::Failure));
}

/// Null unless `watch --window` has started this process, or the file is a record.
std::unique_ptr<Watch> watchToShow(const Path& input) {
    if (const QByteArray folder = qgetenv(watchFolderVariable); !folder.isEmpty()) {
        qunsetenv(watchFolderVariable);
        return Watch::ofFolder(folder.toStdString());
    }
    return isOfWatch(input) ? Watch::ofRecord(input) : nullptr;
}

/// Points our caches and the drivers' at a folder that goes with the returned object.
std::unique_ptr<QTemporaryDir> emptyCachesFor(EngineOptions& options) {
    auto folder = std::make_unique<QTemporaryDir>();
    if (!folder->isValid())
        throw Error("a cold start needs a temporary folder: " + folder->errorString().toStdString());
    for (const char* name : driverCacheVariables)
        qputenv(name, folder->filePath("driver").toLocal8Bit());
    options.cacheFolder = toPath(folder->path());
    return folder;
}

class WindowCommand : public Command {
public:
    Options options() override {
        return Options{flagOption("cold", "Start on empty, temporary caches and without tuning results.", m_startsCold),
                       m_shared.asOpenCvOption()} +
               m_shared.options();
    }

    void complete(const Given& given) override {
        m_input = given.operands.empty() ? Path() : given.operands.front();
        m_shared.complete(given.options, looksLikeCapture(m_input));
        if (m_startsCold && !m_shared.cacheFolder.empty())
            throw Error::ofUsage("--cold takes the place of --cache-dir");
    }

    ExitStatus run() override {
        const std::unique_ptr<QTemporaryDir> coldCaches = m_startsCold ? emptyCachesFor(m_shared) : nullptr;
        if (!mayHaveDisplay()) {
            printError(QString("there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. ") + headlessHint);
            return ExitStatus::Failure;
        }
        const QtMessageHandler usual = qInstallMessageHandler(explainDisplayFailure);
        const QApplication application(m_qtArguments.count, m_qtArguments.words.data());
        qInstallMessageHandler(usual);
        QApplication::setWindowIcon(QIcon(":/umatscope.png"));
        QApplication::setDesktopFileName("org.umatscope.UMatScope");
        installStyle();

        std::unique_ptr<Watch> watch = watchToShow(m_input);
        MainWindow window(m_shared.recipe, m_shared.storage(), Settings::standardPath());
        if (m_startsCold) {
            // Qt adds it to the title.
            QApplication::setApplicationDisplayName("cold start");
            window.beginDemo();
        }
        if (watch)
            window.desk().program().adopt(std::move(watch));
        else
            window.start(m_input);
        window.showOnScreen();
        QApplication::exec();
        return ExitStatus::Success;
    }

    bool opensWindow() const override { return true; }

private:
    SharedOptions m_shared;
    Path m_input;
    bool m_startsCold = false;
    QtArguments m_qtArguments;
};

} // namespace

std::unique_ptr<Command> makeWindowCommand() {
    return std::make_unique<WindowCommand>();
}

} // namespace umatscope
