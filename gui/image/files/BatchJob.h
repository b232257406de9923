#pragma once

#include "engine/batch/BatchOrder.h"
#include "engine/recipe/Recipe.h"
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

namespace umatscope {

/// What is to be done to every page of a file, or to every image of a folder.
struct JobOrder {
    Path input;
    /// A file for a file, and a folder for a folder.
    Path output;
    bool allPages = true;
    bool wholeStack = false;
    SavedBits bits = SavedBits::AsResult;
    /// Empty for the usual one of each result.
    QString format;
    bool replaces = false;
    /// In place of `output`, for a file: the table of the objects on all its pages.
    Path table;
    /// That table has a row for each page, and not for each object.
    bool isCurve = false;
    /// What `output` gets.
    Product product = Product::Result;

    bool isFolder() const;
    Path valuesFile() const { return output / "values.csv"; }
    Path objectsFile() const { return output / "objects.csv"; }
    /// The command in the table of values needs it for a user's kernel, whose text may be in no file.
    Path recipeFile() const { return (isCurve ? Path(table) : valuesFile()).replace_extension(".recipe.json"); }
    /// The files in the output folder that a result or a table can replace.
    std::vector<std::string> endangered() const;
};

/// Runs an order in a process of its own, which reads ahead, writes the tables and can be cancelled at any moment.
class BatchJob : public QObject {
    Q_OBJECT

public:
    /// Throws Error if it cannot start. `steps` is the number of files, or of the one file's pages.
    BatchJob(const Recipe& recipe, JobOrder order, int steps, const Path& cacheFolder, QObject* parent = nullptr);
    ~BatchJob() override;

    int steps() const { return m_steps; }
    void cancel();

signals:
    void progressed(int done, const QString& activity);
    void noticed(const QString& notice);

    /// A value that the page lacks is NaN.
    void pageMeasured(int page, double objects, double share);
    /// `problems` is empty unless something was not written.
    void ended(const QString& summary, const QString& problems);

private:
    void takeRows();
    void takeMessages();
    void finish();

    JobOrder m_order;
    int m_steps;
    bool m_measures;
    int m_begun = 0;
    int m_saved = 0;
    int m_noticed = 0;
    QString m_firstNotice;
    bool m_isCancelled = false;
    QString m_lastSaved;
    QStringList m_problems;
    QTemporaryDir m_scratch;
    QProcess m_process;
};

} // namespace umatscope
