#pragma once

#include <QJsonObject>
#include <QStringList>

namespace umatscope::test {

/// A release whose command lines and results lie in tests/data/released.
struct Release {
    QString commit;
    /// A regular expression for further JSON paths whose values depend on the device.
    QString alsoVaries;

    QStringList commands() const;
    QString resultsFile() const;
};

/// The lines of a file in the test data.
QStringList dataLines(const QString& name);

/// Runs commands that are joined by ";" in a fresh folder, and describes what the last one did: its status, its JSON,
/// its notices, and the files under out/. A command can end in ">FILE" or start with PYTHON, and the word WATCHED
/// stands for the program of tests/watched.
QJsonObject observe(const QString& program, const QString& line, const Release& release);

} // namespace umatscope::test
