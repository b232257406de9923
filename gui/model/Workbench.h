#pragma once

#include "gui/model/EngineWorker.h"
#include "gui/model/Recipe.h"

namespace umatscope {

/// The state behind the window: the open document, the user's recipe and the latest result.
/// Panels read it, edit it and listen to it, and so never need to know each other.
class Workbench : public QObject {
    Q_OBJECT

public:
    Workbench(Recipe recipe, const Storage& storage);

    const Recipe& recipe() const { return m_recipe; }
    const Document& document() const { return m_document; }
    EngineWorker& engine() { return m_engine; }

    /// The latest good result for the open document. Its picture is empty until there is one.
    const Outcome& outcome() const { return m_outcome; }

    /// Whether the latest run failed, so that the picture no longer matches the recipe.
    bool isStale() const { return m_stale; }

    /// Whether nothing is being opened or run.
    bool isSettled() const { return !m_loading && !m_engine.hasRequest(); }

    /// Whether an edited run's differing pixels are still being counted. `compared` follows.
    bool isComparing() const { return m_outcome.report.builtInMs && !m_outcome.report.differingPixels; }

    /// What the user is waiting for, or empty.
    QString activity() const;

    /// Changes the recipe, and reruns if that changed anything.
    void edit(const std::function<void(Recipe&)>& change);

    /// Each supersedes a load that is under way. On failure the open document stays.
    void open(const QString& path);
    void openPasted(const QByteArray& encoded);
    void reload();

    /// The file that was last asked for, even if it failed, so that stepping through a folder gets past a bad one.
    const QString& askedPath() const { return m_askedPath; }

    void rerun();

    /// Whether edited runs also bring the host version's picture, for the Difference view.
    void setWantsReference(bool wanted);

    /// The thresh that the controls show: a method's latest answer, or else the recipe's value.
    double shownThresh() const;

    /// What the recipe asks of the open document.
    Request request() const { return m_recipe.requestFor(m_document); }

signals:
    void recipeChanged();
    void documentChanged();
    /// The outcome or its staleness has changed.
    void outcomeChanged();
    /// The outcome, which is an edited run's, has gained its number of differing pixels.
    void compared(std::size_t differingPixels);
    void activityChanged();
    /// A panel has turned down what the user typed or asked for.
    void refused(const QString& message);
    /// A panel has finished something that the user asked for.
    void confirmed(const QString& message);
    /// A panel has something to say that is no error but should stay in sight.
    void noticed(const QString& message);
    void runFailed(const umatscope::Failure& failure);
    void openFailed(const umatscope::Failure& failure);

private:
    /// Where a document's pixels come from: `decoded` if it has any, else `encoded` if it has any, else `path`.
    struct Source {
        QString path;
        QByteArray encoded;
        Decoded decoded;
    };

    static Document read(const Source& source, int page, Channel channel, const std::stop_token& stop);
    void load(const Source& source);
    void adopt(const Document& document);
    void abandonLoad(const Failure& failure);
    void accept(const Request& request, const Outcome& outcome);
    void compare();
    void reject(const Request& request, const Failure& failure);

    Recipe m_recipe;
    Document m_document;
    Outcome m_outcome;
    bool m_stale = false;
    bool m_wantsReference = false;
    std::optional<Source> m_loading;
    QString m_askedPath;
    EngineWorker m_engine;
    TaskThread m_loader;
};

} // namespace umatscope
