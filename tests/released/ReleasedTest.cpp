// What the released commands offer, seen from outside only, so that no change of design has to touch this file.
// tests/data/README.md says how the expected values are recorded.
#include "tests/released/Observation.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Needs.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QStandardPaths>

namespace umatscope::test {

class ReleasedTest : public QObject {
    Q_OBJECT

    /// Which kernels serve a step, and so how many programs compile, is the device's affair.
    const QString m_variesInChains =
        R"(cache|captured_on|(captured_)?kernel_ms|(steps\.\d+\.)?program\.(kernel|origin|reason)|)"
        R"(steps\.\d+\.(ms|program|kernel\.(work_group_limit|\w+_bytes)|parameters\.(stride|vector-width|local-size)))";
    /// The sentences of findings may be reworded, and the work-item that Check meets first depends on the device.
    const QList<Release> m_releases{
        {"339fcfe", ""}, {"385924a", m_variesInChains}, {"e14e41c", m_variesInChains + "|text|remedy|work_item"}};

    /// Those that the release did not give, and that no line of new-notices.txt allows.
    static QJsonArray unexpectedNotices(const QJsonArray& found, const QJsonArray& released) {
        static const QRegularExpression allowed(
            QRegularExpression::anchoredPattern(dataLines("released/new-notices.txt").join('|')));
        QJsonArray unexpected;
        for (const QJsonValue notice : found) {
            if (!released.contains(notice) && !allowed.match(notice.toString()).hasMatch())
                unexpected << notice;
        }
        return unexpected;
    }

    static bool isLeftOut(const QString& row, const QString& command) {
        return (command.contains(QRegularExpression(R"(\.mkv|\.mp4|camera:)")) && leavesOut(row, Need::Ffmpeg)) ||
               (command.contains("PYTHON") && leavesOut(row, Need::Python));
    }

private slots:
    void initTestCase() {
        for (const Release& release : m_releases) {
            const QString program = qEnvironmentVariable(qPrintable("UMATSCOPE_RECORD_" + release.commit));
            QFile record(dataPath(release.resultsFile()));
            if (program.isEmpty() || !record.open(QIODevice::WriteOnly))
                continue;
            for (const QString& command : release.commands())
                record.write(QJsonDocument(observe(program, command, release)).toJson(QJsonDocument::Compact) + '\n');
        }
    }

    void behavesAsReleased_data() {
        QTest::addColumn<int>("release");
        QTest::addColumn<QString>("command");
        QTest::addColumn<QJsonObject>("released");
        for (int release = 0; release < m_releases.size(); ++release) {
            const QStringList commands = m_releases[release].commands();
            const QStringList results = dataLines(m_releases[release].resultsFile());
            QVERIFY(!results.isEmpty());
            QCOMPARE(results.size(), commands.size());
            for (int i = 0; i < results.size(); ++i) {
                const QString row = QString("%1 line %2").arg(m_releases[release].commit).arg(i + 1);
                if (isLeftOut("ReleasedTest, " + row, commands[i]))
                    continue;
                QTest::newRow(qPrintable(row))
                    << release << commands[i] << QJsonDocument::fromJson(results[i].toUtf8()).object();
            }
        }
    }

    void behavesAsReleased() {
        QFETCH(int, release);
        QFETCH(QString, command);
        QFETCH(QJsonObject, released);
        const QJsonObject found = observe(umatscopePath(), command, m_releases[release]);
        QJsonObject changed;
        const QJsonArray notices = released.take("notices").toArray();
        if (const QJsonArray unexpected = unexpectedNotices(found["notices"].toArray(), notices); !unexpected.isEmpty())
            changed["new notices"] = unexpected;
        if (found["notices"].toArray().size() < notices.size())
            changed["notices"] = QJsonArray{notices, found["notices"]};
        for (const QString& key : released.keys()) {
            if (found[key] != released[key])
                changed[key] = QJsonArray{released[key], found[key]};
        }
        QVERIFY2(changed.isEmpty(), qPrintable(command + ": " + QJsonDocument(changed).toJson(QJsonDocument::Compact)));
    }

    void eachCommandsHelpNamesItsReleasedOptions() {
        static const QRegularExpression name(R"(^(cache \w+|[a-z]+))");
        static const QRegularExpression option(R"((?<=\s)--[a-z-]+)");
        QMap<QString, QSet<QString>> options;
        for (const Release& release : m_releases) {
            const QStringList results = dataLines(release.resultsFile());
            for (qsizetype line = 0; line < results.size(); ++line) {
                // A line of wrong usage can hold an option that its command does not have.
                if (QJsonDocument::fromJson(results[line].toUtf8())["status"] == 2)
                    continue;
                for (const QString& command : release.commands().at(line).split(';')) {
                    for (const auto& match : option.globalMatch(command))
                        options[name.match(command.trimmed()).captured()] << match.captured();
                }
            }
        }
        QCOMPARE_GE(options.size(), 9);
        for (const auto& [command, names] : options.asKeyValueRange()) {
            const QString help = runUmatscope(command.split(' ') << "--help").out;
            for (const QString& each : names)
                VERIFY_CONTAINS(help, each + ' ');
        }
    }
};

REGISTER_SUITE(ReleasedTest);

} // namespace umatscope::test

#include "ReleasedTest.moc"
