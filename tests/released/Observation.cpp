#include "tests/released/Observation.h"

#include "tests/support/Watching.h"

#include <QCryptographicHash>
#include <QDirIterator>
#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <tiffio.h>

namespace umatscope::test {
namespace {

/// Of every page. A mask of valid pixels is no page.
QByteArray tiffSamples(const QString& path) {
    TIFFSetWarningHandler(nullptr);
    const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(qPrintable(path), "r"), TIFFClose);
    QByteArray samples;
    for (bool hasPage = tiff != nullptr; hasPage; hasPage = TIFFReadDirectory(tiff.get()) != 0) {
        std::uint32_t height = 0;
        std::uint32_t kind = 0;
        TIFFGetField(tiff.get(), TIFFTAG_IMAGELENGTH, &height);
        TIFFGetField(tiff.get(), TIFFTAG_SUBFILETYPE, &kind);
        QByteArray row(TIFFScanlineSize(tiff.get()), 0);
        for (std::uint32_t y = 0;
             kind != FILETYPE_MASK && y < height && TIFFReadScanline(tiff.get(), row.data(), y) > 0; ++y)
            samples += row;
    }
    return samples;
}

QByteArray samplesIn(const QString& path) {
    if (path.endsWith(".tif"))
        return tiffSamples(path);
    if (!path.endsWith(".png"))
        return contentOf(path);
    const QImage image(path);
    QByteArray samples;
    for (int y = 0; y < image.height(); ++y)
        samples.append(reinterpret_cast<const char*>(image.constScanLine(y)), image.width() * image.depth() / 8);
    return samples;
}

QString typeOf(const QJsonValue& value) {
    constexpr std::array types{"null", "boolean", "number", "text", "list", "object"};
    return QString("any ") + types.at(value.type());
}

/// Gathers facts by their paths, such as "0.program.origin".
class Facts {
public:
    explicit Facts(const Release& release)
        : m_varies(R"(^\d+\.(device|ms|gb_per_s|copy_share|built_in_kernel_ms|build_ms|bytes|last_use|key|options|)"
                   R"(opencv|best|notices|default|memory_bytes|name|kind|platform|driver|fp64|)"
                   R"(\w*program\.(key|options)|launch\.(global|local|vector_width|hid_compile))" +
                   (release.alsoVaries.isEmpty() ? "" : '|' + release.alsoVaries) + R"()\b)") {}

    /// A value that depends on the machine is known only by its type.
    void addValue(const QString& path, const QJsonValue& value) {
        static const QRegularExpression vectorType(R"(\bT ([a-z]+)\d* → ([a-z]+)\d*)");
        const QJsonArray list = value.toArray();
        if (value.isObject()) {
            for (const QString& key : value.toObject().keys())
                addValue(path + '.' + key, value[key]);
        } else if (!list.isEmpty() && list.first().isObject()) {
            for (qsizetype index = 0; index < list.size(); ++index)
                addValue(path + '.' + QString::number(index), list[index]);
        } else if (m_varies.match(path).hasMatch()) {
            all[path] = typeOf(value);
        } else {
            // The width of the threshold's vectors depends on the device.
            all[path] = path.endsWith(".reason") ? value.toString().replace(vectorType, "T \\1 → \\2") : value;
        }
    }

    void addFile(const QString& name, const QString& path) {
        if (name.endsWith(".jsonl")) {
            for (const QJsonObject& event : recordLines(path))
                addKeys(name + '.' + event["event"].toString(), event);
        } else if (name.endsWith(".trace")) {
            for (const QJsonValue event : QJsonDocument::fromJson(contentOf(path))["traceEvents"].toArray())
                addKeys(name + '.' + event["ph"].toString(), event.toObject());
        } else {
            all[name] = QString(QCryptographicHash::hash(samplesIn(path), QCryptographicHash::Sha256).toHex().left(16));
        }
        if (name.endsWith(".csv"))
            all[name + ".columns"] = QString(contentOf(path)).section("\r\n", 0, 0);
    }

    QJsonObject all;

private:
    /// Whether the driver compiled inside a launch depends on its cache, and the device's times depend on that.
    void addKeys(const QString& path, const QJsonObject& event) {
        for (const QString& key : event.keys()) {
            if (key != "driver_compile_ms" && !key.startsWith("device_"))
                all[path + '.' + key] = "present";
        }
    }

    QRegularExpression m_varies;
};

void furnish(const Scratch& folder) {
    for (const char* name : {"forms", "work", "stored", "kernels"})
        QFile::link(dataPath(name), folder.path(name));
    for (const char* name : {"in", "out"})
        QDir(folder.path()).mkdir(name);
    for (const QString name : {"coins.png", "text.png"})
        QFile::copy(":/samples/" + name, folder.path(name));
    for (const QFileInfo& kernel : QDir(dataPath("released/kernels")).entryInfoList(QDir::Files))
        QFile::copy(kernel.filePath(), folder.path(kernel.fileName()));
}

Finished runIn(const Scratch& folder, const QString& program, QStringList words) {
    QProcess process;
    process.setWorkingDirectory(folder.path());
    if (words.last().startsWith('>'))
        process.setStandardOutputFile(folder.path(words.takeLast().mid(1)));
    if (const qsizetype place = words.indexOf("WATCHED"); place >= 0)
        words = words.first(place) + watchedCommand(words.mid(place + 1));
    const bool isPython = words.first() == "PYTHON";
    start(process, isPython ? "/usr/bin/python3" : program, words.mid(isPython ? 1 : 0),
          {"XDG_CACHE_HOME=" + folder.path("cache"), "XDG_DATA_HOME=" + folder.path("data")});
    return finish(process);
}

} // namespace

QStringList dataLines(const QString& name) {
    return QString(contentOf(dataPath(name))).split('\n', Qt::SkipEmptyParts);
}

QStringList Release::commands() const {
    return dataLines("released/" + commit + "/commands.txt");
}

QString Release::resultsFile() const {
    return "released/" + commit + "/results.jsonl";
}

QJsonObject observe(const QString& program, const QString& line, const Release& release) {
    const Scratch folder;
    furnish(folder);
    Finished last;
    for (const QString& command : line.split(';'))
        last = runIn(folder, program, QProcess::splitCommand(command));

    const QString noticeMark = "umatscope: notice: ";
    QStringList complaints = last.err.split('\n', Qt::SkipEmptyParts);
    QStringList notices = complaints.filter(noticeMark).replaceInStrings(noticeMark, "");
    // PoCL's compiler counts its warnings there, on some processors.
    complaints.removeIf([&](const QString& complaint) {
        return complaint.startsWith(noticeMark) ||
               complaint.contains(QRegularExpression(R"(^\d+ warnings? generated)"));
    });

    Facts facts(release);
    facts.all = {{"status", last.status}, {"prints", !last.out.isEmpty()}, {"complains", !complaints.isEmpty()}};
    if (line.section(';', -1).contains("--json")) {
        const QList<QJsonObject> rows = last.rows();
        facts.all["rows"] = rows.size();
        for (int row = 0; row < rows.size(); ++row) {
            facts.addValue(QString::number(row), rows[row]);
            notices += rows[row]["notices"].toVariant().toStringList();
        }
    }
    notices.removeDuplicates();
    facts.all["notices"] = QJsonArray::fromStringList(notices);
    for (QDirIterator file(folder.path("out"), QDir::Files, QDirIterator::Subdirectories); file.hasNext();) {
        const QString path = file.next();
        facts.addFile(QDir(folder.path()).relativeFilePath(path), path);
    }
    return facts.all;
}

} // namespace umatscope::test
