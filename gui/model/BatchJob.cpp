#include "gui/model/BatchJob.h"

#include "engine/files/ImageWriter.h"
#include "gui/model/Csv.h"
#include "gui/model/Files.h"
#include "gui/model/RecipeFile.h"
#include "gui/support/Format.h"
#include "gui/support/ProductProgram.h"
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <set>

namespace umatscope {

namespace {

QStringList argumentsFor(const Recipe& recipe, const BatchOrder& order) {
    QStringList words{"run", "--json", "--json-errors", "-o", pathText(order.output) + (order.isFolder() ? "/" : "")};
    const auto addIf = [&](bool wanted, const QStringList& more) { words += wanted ? more : QStringList(); };
    addIf(order.allPages, {"--page", "all"});
    addIf(order.allPages && order.wholeStack && recipe.chain.chooser() != nullptr, {"--whole-stack"});
    addIf(order.bits != SavedBits::AsResult, {"--bits", order.bits == SavedBits::One ? "1" : "8"});
    addIf(!order.format.isEmpty(), {"--format", order.format});
    addIf(!order.replaces, {"--keep-existing"});
    addIf(!recipe.device.isEmpty(), {"--device", recipe.device});
    addIf(recipe.chain.measures && order.isFolder(), {"--objects", pathText(order.objectsFile())});
    return words << pathText(absolute(order.input));
}

QByteArray valuesRow(const QJsonObject& row) {
    const auto text = [&](const QJsonValue& value) {
        return value.isString() ? textCell(value.toString()) : value.toVariant().toString();
    };
    const auto list = [&](const QJsonValue& value, const char* separator) {
        return value.toArray().isEmpty() ? "" : textCell(value.toVariant().toStringList().join(separator));
    };
    const QJsonValue bounds = row.contains("range") ? row["range"]
                              : row.contains("hsv") ? row["hsv"]
                                                    : row["thresholds"];
    return (QStringList{text(row["input"]), text(row["page"]), text(row["channel"]), text(row["output"]),
                        text(row.contains("local") ? row["local"]["method"] : row["method"]), text(row["type"]),
                        text(row["thresh"]), list(bounds, " "), text(row["objects"]), list(row["notices"], " "),
                        text(row["error"])}
                .join(',') +
            "\r\n")
        .toUtf8();
}

} // namespace

bool BatchOrder::isFolder() const {
    std::error_code ignored;
    return is_directory(input, ignored);
}

std::vector<std::string> BatchOrder::endangered() const {
    static const QRegularExpression number(R"(-\d+\z)");
    std::set<QString> stems;
    for (const std::string& name : imagesIn(input))
        stems.insert(pathText(Path(name).stem()));
    // An input is never replaced.
    std::vector<std::string> names = isSameFile(input, output) ? std::vector<std::string>() : imagesIn(output);
    std::erase_if(names, [&](const std::string& name) {
        QString stem = pathText(Path(name).stem());
        const bool hasFormat = format.isEmpty() ? isSavedFormat(extensionOf(name)) : qs(extensionOf(name)) == format;
        return !hasFormat || (!stems.contains(stem) && !stems.contains(stem.remove(number)));
    });
    for (const Path& table : {valuesFile(), objectsFile()}) {
        if (std::error_code ignored; exists(table, ignored))
            names.push_back(table.filename());
    }
    return names;
}

BatchJob::BatchJob(const Recipe& recipe, BatchOrder order, int steps, const Path& cacheFolder, QObject* parent)
    : QObject(parent), m_order(std::move(order)), m_steps(steps),
      m_values("file,page,channel,result,method,type,thresh,bounds,objects,notices,error\r\n") {
    const QString recipeFile = m_scratch.filePath("recipe.json");
    writeRecipe(recipe, toPath(recipeFile));
    connect(&m_process, &QProcess::readyReadStandardOutput, this, &BatchJob::takeRows);
    connect(&m_process, &QProcess::finished, this, &BatchJob::finish);
    m_process.start(productProgram(),
                    argumentsFor(recipe, m_order)
                        << "--recipe" << recipeFile
                        << (cacheFolder.empty() ? QStringList() : QStringList{"--cache-dir", pathText(cacheFolder)}));
    if (!m_process.waitForStarted())
        throw Error("cannot start the batch: " + m_process.errorString().toStdString());
}

BatchJob::~BatchJob() {
    m_process.disconnect(this);
    m_process.terminate();
    m_process.waitForFinished();
}

void BatchJob::cancel() {
    m_isCancelled = true;
    m_process.terminate();
}

void BatchJob::takeRows() {
    while (m_process.canReadLine()) {
        const QJsonObject row = QJsonDocument::fromJson(m_process.readLine()).object();
        m_values += valuesRow(row);
        m_failures += row.contains("error") ? 1 : 0;
        if (const QJsonArray notices = row["notices"].toArray(); !notices.isEmpty() && m_noticed++ == 0)
            m_firstNotice = row["input"].toString().section('/', -1) + ": " + notices.first().toString();
        if (const QString input = row["input"].toString();
            std::exchange(m_lastInput, input) != input || !m_order.isFolder())
            ++m_done;
    }
    emit progressed(m_done, m_lastInput.section('/', -1));
}

void BatchJob::finish() {
    takeRows();
    constexpr int mostListed = 5;
    QStringList problems =
        QString::fromUtf8(m_process.readAllStandardError()).remove("umatscope: ").split('\n', Qt::SkipEmptyParts);
    const bool succeeded = m_process.exitStatus() == QProcess::NormalExit && m_process.exitCode() == 0;
    if (succeeded || (m_isCancelled && m_failures == 0))
        problems.clear();
    else if (problems.isEmpty())
        problems << "The batch ended unexpectedly.";
    problems = problems.mid(0, mostListed);
    if (!m_order.isFolder()) {
        emit ended(succeeded ? "Saved " + pathText(m_order.output) : "Nothing was saved", problems.join('\n'));
        return;
    }
    try {
        if (std::error_code ignored; m_done > 0 && (m_order.replaces || !exists(m_order.valuesFile(), ignored)))
            saveAtomically(m_order.valuesFile(), m_values.toStdString());
    } catch (const Error& error) {
        problems << error.what();
    }
    if (m_noticed > 0)
        emit noticed("values.csv has notices for " + countText(m_noticed, "result") + ". The first is for " +
                     m_firstNotice);
    emit ended(QString("%1 %2 of %3 into %4")
                   .arg(m_isCancelled ? "Cancelled, and saved" : "Saved")
                   .arg(m_done - m_failures)
                   .arg(countText(m_steps, "image"), pathText(m_order.output)),
               problems.join('\n'));
}

} // namespace umatscope
