#include "gui/core/WatchPartner.h"

#include "engine/platform/Error.h"
#include "engine/watch/WatchFolder.h"
#include "gui/core/Format.h"
#include "gui/core/ProductProgram.h"

#include <QProcess>

namespace umatscope {

qint64 startPartner(const QStringList& arguments, const Path& watchFolder, const Path& workingFolder) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(watchFolderVariable, pathText(watchFolder));
    QProcess partner;
    partner.setProcessEnvironment(environment);
    partner.setProgram(productProgram());
    partner.setArguments(arguments);
    partner.setWorkingDirectory(pathText(workingFolder));
    partner.setStandardInputFile(QProcess::nullDevice());
    partner.setStandardOutputFile(QProcess::nullDevice());
    // A window says there why it cannot open. All that a watch has to say reaches the window through their folder.
    if (!arguments.isEmpty())
        partner.setStandardErrorFile(QProcess::nullDevice());
    qint64 process = 0;
    if (!partner.startDetached(&process))
        throw Error("cannot start " + partner.program().toStdString() + ": " + partner.errorString().toStdString());
    return process;
}

} // namespace umatscope
