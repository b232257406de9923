// What the released commands offer, seen from outside only, so that no change of design has to touch this file.
// tests/data/README.md says how the expected values are recorded.
#include "tests/support/Cli.h"
#include "tests/support/Suite.h"

#include <QCryptographicHash>
#include <QDirIterator>
#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QTemporaryDir>
#include <tiffio.h>

namespace umatscope::test {
namespace {

QString releasedData(const QString& name) {
    return QCoreApplication::applicationDirPath() + "/../test-data/" + name;
}

QStringList linesOf(const QString& path) {
    QFile file(path);
    return QString(file.open(QIODevice::ReadOnly) ? file.readAll() : "").split('\n', Qt::SkipEmptyParts);
}

QByteArray tiffSamples(const QString& path) {
    const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(qPrintable(path), "r"), TIFFClose);
    std::uint32_t height = 0;
    TIFFGetField(tiff.get(), TIFFTAG_IMAGELENGTH, &height);
    QByteArray row(TIFFScanlineSize(tiff.get()), 0);
    QByteArray samples;
    for (std::uint32_t y = 0; y < height && TIFFReadScanline(tiff.get(), row.data(), y) > 0; ++y)
        samples += row;
    return samples;
}

QByteArray samplesIn(const QString& path) {
    if (path.endsWith(".tif"))
        return tiffSamples(path);
    if (QFile plain(path); !path.endsWith(".png") && plain.open(QIODevice::ReadOnly))
        return plain.readAll();
    const QImage image(path);
    QByteArray samples;
    for (int y = 0; y < image.height(); ++y)
        samples.append(reinterpret_cast<const char*>(image.constScanLine(y)), image.width() * image.depth() / 8);
    return samples;
}

/// Values that depend on the machine are known only by their type.
void flatten(const QString& path, const QJsonValue& value, QJsonObject& facts) {
    static const QRegularExpression varies(
        R"(^\d+\.(device|ms|gb_per_s|copy_share|built_in_kernel_ms|build_ms|bytes|last_use|key|options|opencv|best|)"
        R"(notices|default|memory_bytes|name|kind|platform|driver|fp64|\w*program\.(key|options)|)"
        R"(launch\.(global|local|vector_width|hid_compile))\b)");
    constexpr std::array types{"null", "boolean", "number", "text", "list"};
    if (path.endsWith(".reason")) {
        // A vector's width depends on the device.
        facts[path] = value.toString().remove(QRegularExpression("[0-9]"));
        return;
    }
    if (!value.isObject()) {
        facts[path] = varies.match(path).hasMatch() ? QString("any ") + types.at(value.type()) : value;
        return;
    }
    const QJsonObject object = value.toObject();
    for (auto member = object.begin(); member != object.end(); ++member)
        flatten(path + '.' + member.key(), member.value(), facts);
}

/// Runs commands that are joined by ";" in a fresh folder, and describes what the last one did.
QJsonObject observe(const QString& program, const QString& line) {
    const QTemporaryDir folder;
    QFile::link(releasedData("forms"), folder.filePath("forms"));
    QDir(folder.path()).mkdir("out");
    for (const QString& name :
         QStringList{"samples/coins.png", "samples/text.png", "kernels/soft-threshold.cl", "kernels/naive-scalar.cl"})
        QFile::copy(":/" + name, folder.filePath(name.section('/', 1)));

    Finished last;
    for (const QString& command : line.split(';')) {
        QProcess process;
        process.setWorkingDirectory(folder.path());
        start(process, program, QProcess::splitCommand(command),
              {"XDG_CACHE_HOME=" + folder.filePath("cache"), "XDG_DATA_HOME=" + folder.filePath("data")});
        last = finish(process);
    }

    QJsonObject facts{{"status", last.status}, {"prints", !last.out.isEmpty()}, {"complains", !last.err.isEmpty()}};
    if (line.section(';', -1).contains("--json")) {
        const QList<QJsonObject> rows = last.rows();
        facts["rows"] = rows.size();
        for (int row = 0; row < rows.size(); ++row)
            flatten(QString::number(row), rows[row], facts);
    }
    for (QDirIterator file(folder.filePath("out"), QDir::Files, QDirIterator::Subdirectories); file.hasNext();) {
        const QByteArray hash = QCryptographicHash::hash(samplesIn(file.next()), QCryptographicHash::Sha256);
        facts[QDir(folder.path()).relativeFilePath(file.filePath())] = QString(hash.toHex().left(16));
    }
    return facts;
}

} // namespace

class ReleasedTest : public QObject {
    Q_OBJECT

    const QStringList m_commands = linesOf(releasedData("released/commands.txt"));

private slots:
    void initTestCase() {
        const QString release = qEnvironmentVariable("UMATSCOPE_RECORD_RELEASE");
        QFile record(releasedData("released/results.jsonl"));
        if (release.isEmpty() || !record.open(QIODevice::WriteOnly))
            return;
        for (const QString& command : m_commands)
            record.write(QJsonDocument(observe(release, command)).toJson(QJsonDocument::Compact) + '\n');
    }

    void behavesAsReleased_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QJsonObject>("released");
        const QStringList results = linesOf(releasedData("released/results.jsonl"));
        QVERIFY(!results.isEmpty());
        QCOMPARE(results.size(), m_commands.size());
        for (int i = 0; i < results.size(); ++i)
            QTest::addRow("line %d", i + 1) << m_commands[i] << QJsonDocument::fromJson(results[i].toUtf8()).object();
    }

    void behavesAsReleased() {
        QFETCH(QString, command);
        QFETCH(QJsonObject, released);
        const QJsonObject found = observe(umatscopePath(), command);
        QJsonObject changed;
        for (const QString& key : released.keys()) {
            // A command that succeeds may have gained a notice.
            const bool onlyNotices = key == "complains" && found["status"] == 0 && found[key] == true;
            if (found[key] != released[key] && !onlyNotices)
                changed[key] = QJsonArray{released[key], found[key]};
        }
        QVERIFY2(changed.isEmpty(), qPrintable(command + ": " + QJsonDocument(changed).toJson(QJsonDocument::Compact)));
    }

    void theHelpNamesEveryReleasedOption() {
        const QString help = runUmatscope({"--help"}).out;
        for (const auto& option :
             QRegularExpression(R"((?<=\s)--(?!nonsense)[a-z-]+)").globalMatch(m_commands.join(' ')))
            VERIFY_CONTAINS(help, option.captured() + ' ');
    }
};

REGISTER_SUITE(ReleasedTest);

} // namespace umatscope::test

#include "ReleasedTest.moc"
