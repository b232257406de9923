#pragma once

#include <QJsonArray>
#include <QJsonObject>
#include <QProcess>

namespace umatscope::test {

struct Finished {
    /// -1 after a crash or a time-out.
    int status = -1;
    QString out;
    QString err;

    /// Standard output as one JSON object a line. Throws if a line is anything else.
    QList<QJsonObject> rows() const;

    /// A value of the first row, by a path such as "program.origin".
    QJsonValue at(const QString& path, int row = 0) const;
};

QString umatscopePath();

/// `environment` holds "NAME=value" entries that are added to ours.
void start(QProcess& process, const QString& program, const QStringList& arguments,
           const QStringList& environment = {});
Finished finish(QProcess& process);

Finished runProgram(const QString& program, const QStringList& arguments, const QStringList& environment = {});
Finished runUmatscope(const QStringList& arguments, const QStringList& environment = {});

/// The most resident memory that a run has had, in bytes. Throws if it fails.
double peakMemoryOf(const QStringList& arguments);
/// With warnings as errors.
Finished compileWithOpenCv(const QString& source, const QString& program);
/// Runs umatscope with a fault of tests/faults/Injector.cpp.
Finished runWith(const QString& fault, const QStringList& arguments, const QString& folder = {},
                 QStringList environment = {});

/// Runs umatscope after a shell line such as "ulimit -f 1".
Finished runUmatscopeAfter(const QString& shellLine, const QStringList& arguments, const QStringList& environment = {});

} // namespace umatscope::test
