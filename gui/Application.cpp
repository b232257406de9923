#include "gui/Application.h"

#include "gui/cli/Commands.h"
#include "gui/look/Theme.h"
#include "gui/window/MainWindow.h"
#include "gui/window/WatchWindow.h"

#include <QApplication>

#include "gui/cache/CacheComparison.h"
#include "gui/core/Format.h"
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
std::unique_ptr<Watch> watchToShow(const Options& options) {
    if (const QByteArray folder = qgetenv(watchFolderVariable); !folder.isEmpty()) {
        qunsetenv(watchFolderVariable);
        return Watch::ofFolder(folder.toStdString());
    }
    return !options.images.empty() && looksLikeRecord(options.images.front()) ? Watch::ofRecord(options.images.front())
                                                                              : nullptr;
}

/// Points our caches and the drivers' at a folder that goes with the returned object.
std::unique_ptr<QTemporaryDir> startCold(Options& options) {
    auto folder = std::make_unique<QTemporaryDir>();
    if (!folder->isValid())
        throw Error("a cold start needs a temporary folder: " + folder->errorString().toStdString());
    for (const char* name : driverCacheVariables)
        qputenv(name, folder->filePath("driver").toLocal8Bit());
    options.cacheDir = toPath(folder->path());
    return folder;
}

ExitStatus runWindow(int& argc, char** argv, Options options) {
    const std::unique_ptr<QTemporaryDir> coldCaches = options.startsCold ? startCold(options) : nullptr;
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        printError(QString("there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. ") + headlessHint);
        return ExitStatus::Failure;
    }
    const QtMessageHandler usual = qInstallMessageHandler(explainDisplayFailure);
    const QApplication application(argc, argv);
    qInstallMessageHandler(usual);
    QApplication::setWindowIcon(QIcon(":/umatscope.png"));
    QApplication::setDesktopFileName("org.umatscope.UMatScope");
    installStyle();

    if (std::unique_ptr<Watch> watch = watchToShow(options)) {
        applyTheme(Settings(Settings::standardPath()).theme);
        WatchWindow::open(std::move(watch));
        QApplication::exec();
    } else {
        MainWindow window(options.recipe, options.storage(), Settings::standardPath());
        window.open(options.images.empty() ? defaultSample : options.images.front());
        if (options.startsCold) {
            // Qt adds it to the title.
            QApplication::setApplicationDisplayName("cold start");
            window.workbench().messages().notify(
                "A cold start: the caches are empty and temporary, and yours are left alone.");
        }
        window.show();
        QApplication::exec();
    }
    // The last window to close has folders to leave and programs to store.
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    return ExitStatus::Success;
}

} // namespace

ExitStatus runApplication(int& argc, char** argv) {
    QCoreApplication::setApplicationName("umatscope");
    const std::vector<std::string> arguments(argv, argv + argc);
    // The options are ours alone, so Qt sees only the program's name.
    argc = 1;
    try {
        const Options options = parseOptions(arguments);
        if (options.command == Command::Window)
            return runWindow(argc, argv, options);
        const QCoreApplication application(argc, argv);
        QLocale::setDefault(QLocale::c());
        const ExitStatus status = runCommand(options);
        requireOutputWritten();
        return status;
    } catch (const UsageError& error) {
        printError(QString("%1\nTry \"umatscope --help\".").arg(error.what()));
        return ExitStatus::Usage;
    } catch (const std::exception& error) {
        printError(Failure::from(error).fullText());
        return ExitStatus::Failure;
    }
}

} // namespace umatscope
