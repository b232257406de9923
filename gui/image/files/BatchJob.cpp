#include "gui/image/files/BatchJob.h"

#include "engine/files/ImageWriter.h"
#include "engine/platform/Children.h"
#include "engine/recipe/RecipeFile.h"
#include "gui/core/Format.h"
#include "gui/core/ProductProgram.h"
#include "gui/core/files/Files.h"
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <set>

namespace umatscope {

namespace {

QStringList argumentsFor(const Recipe& recipe, const JobOrder& order) {
    QStringList words{"run", "--json"};
    const auto addIf = [&](bool wanted, const QStringList& more) { words += wanted ? more : QStringList(); };
    addIf(order.table.empty(), {order.product == Product::Result   ? "-o"
                                : order.product == Product::Labels ? "--labels"
                                                                   : "--overlay",
                                pathText(order.output) + (order.isFolder() ? "/" : "")});
    addIf(!order.table.empty(), {order.isCurve ? "--values" : "--objects", pathText(order.table)});
    addIf(order.isFolder(), {"--values", pathText(order.valuesFile())});
    addIf((order.isFolder() || order.isCurve) && recipe.chain.takesSource(),
          {"--save-recipe", pathText(order.recipeFile())});
    addIf(order.allPages, {"--page", "all"});
    addIf(order.allPages && order.wholeStack && recipe.chain.chooser() != nullptr, {"--whole-stack"});
    addIf(order.bits != SavedBits::AsResult, {"--bits", order.bits == SavedBits::One ? "1" : "8"});
    addIf(!order.format.isEmpty(), {"--format", order.format});
    addIf(!order.replaces, {"--keep-existing"});
    addIf(!recipe.device.empty(), {"--device", qs(recipe.device)});
    addIf(recipe.chain.measures() && order.isFolder(), {"--objects", pathText(order.objectsFile())});
    return words << pathText(lastingName(order.input));
}

} // namespace

bool JobOrder::isFolder() const {
    std::error_code ignored;
    return is_directory(input, ignored);
}

std::vector<std::string> JobOrder::endangered() const {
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
    for (const Path& beside : {valuesFile(), objectsFile(), recipeFile()}) {
        if (std::error_code ignored; exists(beside, ignored))
            names.push_back(beside.filename().string());
    }
    return names;
}

BatchJob::BatchJob(const Recipe& recipe, JobOrder order, int steps, const Path& cacheFolder, QObject* parent)
    : QObject(parent), m_order(std::move(order)), m_steps(steps), m_measures(recipe.chain.measures()) {
    const QString recipeFile = m_scratch.filePath("recipe.json");
    writeRecipe(recipe, toPath(recipeFile));
    connect(&m_process, &QProcess::readyReadStandardOutput, this, &BatchJob::takeRows);
    connect(&m_process, &QProcess::readyReadStandardError, this, &BatchJob::takeMessages);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(progressVariable, "1");
    m_process.setProcessEnvironment(environment);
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
    askToEnd(static_cast<int>(m_process.processId()));
    m_process.waitForFinished();
}

void BatchJob::cancel() {
    m_isCancelled = true;
    askToEnd(static_cast<int>(m_process.processId()));
}

/// A row comes only once its result is saved.
void BatchJob::takeRows() {
    m_process.setReadChannel(QProcess::StandardOutput);
    while (m_process.canReadLine()) {
        const QJsonObject row = QJsonDocument::fromJson(m_process.readLine()).object();
        const QString input = row["input"].toString();
        emit pageMeasured(row["page"].toInt(), row["objects"].toDouble(NAN), row["share"].toDouble(NAN));
        if (const QJsonArray notices = row["notices"].toArray(); !notices.isEmpty() && m_noticed++ == 0)
            m_firstNotice = QDir::fromNativeSeparators(input).section('/', -1) + ": " + notices.first().toString();
        m_saved += std::exchange(m_lastSaved, input) != input ? 1 : 0;
    }
    // The user has agreed to replace it, and it describes results that are gone.
    if (std::error_code ignored; m_saved > 0 && m_order.isFolder() && m_order.replaces && !m_measures)
        remove(m_order.objectsFile(), ignored);
}

void BatchJob::takeMessages() {
    m_process.setReadChannel(QProcess::StandardError);
    QString activity;
    while (m_process.canReadLine()) {
        const Json message = messageIn(m_process.readLine());
        if (message.contains("progress")) {
            activity = qs(message.value("progress", "")).simplified();
            // A folder's count is of its files, and a file's of its pages.
            m_begun = m_order.isFolder() ? message.value("image", 1) : m_begun + 1;
        } else if (message.contains("notice")) {
            emit noticed(qs(message.value("notice", "")));
        } else if (message.contains("error")) {
            m_problems << qs(message.value("error", "")).section('\n', 0, 0);
        }
    }
    if (!activity.isEmpty())
        emit progressed(std::max(0, m_begun - 1), QDir::fromNativeSeparators(activity).section('/', -1));
}

void BatchJob::finish() {
    takeRows();
    takeMessages();
    constexpr int mostListed = 5;
    const bool succeeded = m_process.exitStatus() == QProcess::NormalExit && m_process.exitCode() == 0;
    if (!succeeded && !m_isCancelled && m_problems.isEmpty())
        m_problems << "The batch ended unexpectedly.";
    // The last lines are about the tables.
    if (m_problems.size() > mostListed)
        m_problems = m_problems.first(2) + QStringList{"…"} + m_problems.last(2);
    if (m_noticed > 0)
        emit noticed(m_order.isFolder() ? "values.csv has notices for " + countText(m_noticed, "result") +
                                              ". The first is for " + m_firstNotice
                                        : m_firstNotice);
    const bool isWhole = m_order.table.empty() ? m_saved > 0 : succeeded;
    emit ended(m_order.isFolder() ? QString("%1 %2 of %3 into %4")
                                        .arg(m_isCancelled && m_saved < m_steps ? "Cancelled, and saved" : "Saved")
                                        .arg(m_saved)
                                        .arg(countText(m_steps, "image"), pathText(m_order.output))
               : isWhole ? "Saved " + pathText(m_order.table.empty() ? m_order.output : m_order.table)
                         : "Nothing was saved",
               m_problems.join('\n'));
}

} // namespace umatscope
