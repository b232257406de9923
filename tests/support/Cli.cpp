#include "tests/support/Cli.h"

#include "engine/platform/Error.h"
#include "engine/platform/System.h"
#include "tests/support/Fixtures.h"

#include <QCoreApplication>
#include <QFile>
#include <QJsonDocument>

namespace umatscope::test {

QList<QJsonObject> Finished::rows() const {
    QList<QJsonObject> objects;
    for (const QString& line : out.split('\n', Qt::SkipEmptyParts)) {
        const QJsonDocument document = QJsonDocument::fromJson(line.toUtf8());
        if (!document.isObject())
            throw Error("not a JSON object: " + line.toStdString());
        objects << document.object();
    }
    return objects;
}

QJsonValue Finished::at(const QString& path, int row) const {
    const QList<QJsonObject> objects = rows();
    if (row >= objects.size())
        throw Error("too few rows. Standard error: " + err.toStdString());
    QJsonValue value = objects[row];
    for (const QString& key : path.split('.'))
        value = value.toObject().value(key);
    return value;
}

QString umatscopePath() {
    return QCoreApplication::applicationDirPath() + "/umatscope" + thisSystem.programSuffix;
}

void start(QProcess& process, const QString& program, const QStringList& arguments, const QStringList& environment) {
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (const QString& entry : environment)
        variables.insert(entry.section('=', 0, 0), entry.section('=', 1));
    process.setProcessEnvironment(variables);
    process.start(program, arguments);
}

Finished finish(QProcess& process) {
    // Just under a suite's own limit. With a sanitizer, checking a device takes over five minutes.
    process.waitForFinished((UMATSCOPE_SUITE_SECONDS - 50) * 1000);
    const bool exited = process.state() == QProcess::NotRunning && process.error() == QProcess::UnknownError;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

Finished runProgram(const QString& program, const QStringList& arguments, const QStringList& environment) {
    QProcess process;
    start(process, program, arguments, environment);
    return finish(process);
}

Finished runUmatscope(const QStringList& arguments, const QStringList& environment) {
    return runProgram(umatscopePath(), arguments, environment);
}

Finished runWith(const QString& fault, const QStringList& arguments, const QString& folder, QStringList environment) {
    environment << QStringList{"LD_PRELOAD=" + QCoreApplication::applicationDirPath() + "/libumatscope-faults.so",
                               "UMATSCOPE_FAULT=" + fault};
    if (!folder.isEmpty())
        environment << "UMATSCOPE_FAULT_FOLDER=" + folder;
    return runUmatscope(arguments, environment);
}

Finished runUmatscopeAfter(const QString& shellLine, const QStringList& arguments, const QStringList& environment) {
    return runProgram("sh", QStringList{"-c", shellLine + R"(; exec "$0" "$@")", umatscopePath()} + arguments,
                      environment);
}

double peakMemoryOf(const QStringList& arguments) {
    QProcess process;
    process.setStandardOutputFile(QProcess::nullDevice());
    start(process, umatscopePath(), arguments);
    double peakKiB = 0;
    while (!process.waitForFinished(5) && process.state() != QProcess::NotRunning) {
        QFile status(QString("/proc/%1/status").arg(process.processId()));
        if (status.open(QIODevice::ReadOnly))
            peakKiB = std::max(peakKiB, QString(status.readAll()).section("VmHWM:", 1).section("kB", 0, 0).toDouble());
    }
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0)
        throw Error(process.readAllStandardError().toStdString());
    return 1024 * peakKiB;
}

Finished compileWithOpenCv(const QString& source, const QString& program) {
    // The build leaves there how it does that.
    QStringList words = QString(contentOf(QCoreApplication::applicationDirPath() + "/../opencv-command.txt"))
                            .split('\n', Qt::SkipEmptyParts);
    const QString compiler = words.takeFirst();
    return runProgram(compiler,
                      QStringList{"-Wall", "-Werror", source, "-o", program} + words + QStringList{"-lOpenCL"});
}

} // namespace umatscope::test
