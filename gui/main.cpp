#include "engine/platform/System.h"
#include "engine/userkernel/helper/HelperMain.h"
#include "gui/cli/CommandLine.h"
#include "gui/core/Failure.h"
#include "gui/window/WindowCommand.h"

#include <QCoreApplication>
#include <QLocale>

namespace umatscope {
namespace {

ExitStatus runCommandLine(const std::vector<std::string>& arguments) {
    QCoreApplication::setApplicationName("umatscope");
    try {
        const std::unique_ptr<Command> command = parseCommandLine(arguments, makeWindowCommand);
        if (command->opensWindow())
            return command->run();

        QtArguments forQt;
        // Newer versions of Qt complain about the locale C here, which is that of most scripts and containers.
        const QtMessageHandler usual =
            qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {});
        const QCoreApplication application(forQt.count, forQt.words.data());
        qInstallMessageHandler(usual);
        QLocale::setDefault(QLocale::c());
        const ExitStatus status = command->run();
        requireOutputWritten();
        return status;
    } catch (const std::exception& error) {
        const Failure failure = withOptionHint(Failure::from(error));
        printError(failure.details.isUsage ? failure.message + "\nTry \"umatscope --help\"." : failure.fullText());
        return failure.details.isUsage ? ExitStatus::Usage : ExitStatus::Failure;
    }
}

} // namespace
} // namespace umatscope

int main(int argc, char** argv) {
    const std::vector<std::string> arguments = umatscope::prepareProcess(argc, argv);
    umatscope::becomeHelperIfAsked(argc, argv);
    return static_cast<int>(umatscope::runCommandLine(arguments));
}
