#pragma once

#include "gui/model/Recipe.h"
#include "gui/model/ResultForm.h"
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

namespace umatscope {

/// What is to be done to every page of a file, or to every image of a folder.
struct BatchOrder {
    Path input;
    /// A file for a file, and a folder for a folder.
    Path output;
    bool allPages = true;
    bool wholeStack = false;
    SavedBits bits = SavedBits::AsResult;
    /// Empty for the usual one of each result.
    QString format;
    bool replaces = false;

    bool isFolder() const;
    Path valuesFile() const { return output / "values.csv"; }
    Path objectsFile() const { return output / "objects.csv"; }
    /// The files in the output folder that a result or a table can replace.
    std::vector<std::string> endangered() const;
};

/// Runs an order in a process of its own, which reads ahead and can be ended at any moment without harm.
class BatchJob : public QObject {
    Q_OBJECT

public:
    /// Throws Error if it cannot start. `steps` is the number of files, or of the one file's pages.
    BatchJob(const Recipe& recipe, BatchOrder order, int steps, const Path& cacheFolder, QObject* parent = nullptr);
    ~BatchJob() override;

    int steps() const { return m_steps; }
    void cancel();

signals:
    void progressed(int done, const QString& name);
    void noticed(const QString& notice);
    /// `problems` is empty unless something was not written.
    void ended(const QString& summary, const QString& problems);

private:
    void takeRows();
    void finish();

    BatchOrder m_order;
    int m_steps;
    int m_done = 0;
    int m_failures = 0;
    int m_noticed = 0;
    QString m_firstNotice;
    bool m_isCancelled = false;
    QString m_lastInput;
    QByteArray m_values;
    QTemporaryDir m_scratch;
    QProcess m_process;
};

} // namespace umatscope
