#pragma once

#include "gui/image/view/ViewActions.h"
#include "gui/kernel/document/KernelDocument.h"

#include <QJsonObject>

namespace umatscope {

/// Keeps the image, the chain and the view across a quit or a crash. docs/stored-files.md describes the two files.
class LastWork : public QObject {
public:
    /// Reads what the last window has left in `folder`.
    LastWork(Workbench& workbench, KernelDocument& kernel, ViewActions& views, const QString& folder);

    /// Brings back the chain and the view, and opens the image. False if no image is being opened.
    bool resume();

    /// Whether an earlier window has left a chain that its user had changed.
    bool hasChain() const { return m_chain.has_value() || !m_chainFailure.isEmpty(); }

    /// Puts that chain on the open image.
    void restoreChain();

    /// From now on, each change is written once the controls rest.
    void startKeeping();

    /// Writes a change that is still waiting.
    void finish();

private:
    void restoreView();
    QJsonObject state() const;
    void write();
    void writeState(const QJsonObject& state);

    Workbench& m_workbench;
    KernelDocument& m_kernel;
    ViewActions& m_views;
    QString m_statePath;
    Path m_chainPath;
    /// What the two files held at the start.
    QJsonObject m_stored;
    std::optional<Recipe> m_chain;
    QString m_chainFailure;

    bool m_mayWrite = true;
    bool m_isKeeping = false;
    /// The resumed image has had no run yet, so a crash now would come again at every start.
    bool m_isResuming = false;
    /// It does not follow a video that plays, which would cost a write for each frame.
    int m_page = 1;
    QJsonObject m_writtenState;
    std::optional<Recipe> m_writtenChain;
    QTimer m_rest;
};

} // namespace umatscope
