#pragma once

#include "engine/userkernel/UserKernelOperation.h"
#include "gui/core/Workbench.h"
#include "gui/kernel/document/DraftStore.h"
#include "gui/kernel/document/FileFollower.h"

#include <QTimer>

namespace umatscope {

inline const char* const kernelTemplate = ":/kernels/template.cl";

/// The kernel text that is being edited, its file and its draft. Text that exists nowhere else is never replaced
/// without a copy in the drafts folder and a notice.
class KernelDocument : public QObject {
    Q_OBJECT

public:
    KernelDocument(Workbench& workbench, const QString& draftFolder);
    ~KernelDocument() override;

    /// Takes the recipe's kernel if it has one, and otherwise a draft from an earlier start, which it does not run.
    void restore();
    /// For a chain that has come back from the last start. A draft is newer than the text that ran last, so
    /// it stays, and its step is selected.
    void resumeChain();
    /// Shows the kernel that the chain holds. False if it holds none.
    bool takeFromChain();

    const QString& text() const { return m_draft.text; }
    const QString& options() const { return m_draft.options; }
    const QString& path() const { return m_draft.path; }
    const QString& entry() const { return m_draft.entry; }
    Stage place() const { return m_draft.place; }
    /// Those that are in sight in the text.
    const QStringList& kernelNames() const { return m_kernelNames; }
    bool hasPasses() const { return m_draft.hasPasses(); }
    double timeLimit() const { return m_timeLimit; }
    bool isModified() const { return m_draft.isModified(); }

    /// What would run this text as a user's kernel, even if it is ours.
    Request request() const { return recipeWithText(true).requestFor(m_workbench.document()); }
    /// Whether the chain holds this text, so that the picture is its result.
    bool isInChain() const;

    // These three change nothing that runs until `run` is called.
    void setText(const QString& text);
    void setOptions(const QString& options);
    void setTimeLimit(double seconds) { m_timeLimit = seconds; }

    void run();
    /// Both run it.
    void setEntry(const QString& entry);
    void setPlace(Stage place);

    /// Opens and runs a file, or a bundled example, which is not watched. Without a `stage`, it stays at the editor's.
    void open(const Path& path, std::optional<Stage> stage = {});
    /// Runs a further kernel at that place of the chain, which starts as a bundled example. While the chain has no
    /// kernel, the template gives way to a text that the user has begun.
    void startAt(Stage place, const Path& example = kernelTemplate);
    /// Runs the same kernel with other `umat:` lines.
    void rewrite(const QString& text);
    void saveAs(const QString& path);
    void useBuiltIn();

signals:
    /// The text has changed other than by `setText`.
    void replaced();
    /// Follows `replaced` if the text is now that of another step.
    void switched();
    void stateChanged();
    /// The text has been put into the chain, and a run follows.
    void started();
    /// Follows `started` if the text only runs because its file was opened.
    void opened();
    /// A capture has been opened, and waits to be run.
    void wantsAttention();

private:
    /// The editor's state for a kernel of the chain that it does not show. Its draft stays on the disk meanwhile.
    struct Parked {
        Draft draft;
        DraftStore store;
    };
    /// A step is known by the very text that it holds.
    using StepText = std::shared_ptr<const std::string>;

    Recipe recipeWithText(bool isAlwaysUserKernel = false) const;
    void followFocus();
    void followDocument();
    void guarded(const std::function<void()>& action);
    void rescue(const QString& text, const QString& what);
    void adopt(const Draft& draft);
    void replace(const Draft& draft);
    void keepDraft();

    void followFile();

    Workbench& m_workbench;
    QString m_draftFolder;
    DraftStore m_store;
    /// Of the chain's kernels when it last changed: the focused one, and the others.
    StepText m_focused;
    std::set<StepText> m_others;
    std::map<StepText, Parked> m_parked;
    Draft m_draft;
    QStringList m_kernelNames;
    double m_timeLimit = defaultTimeLimit;
    /// The open capture, whose source the text began as.
    std::weak_ptr<const Capture> m_capture;
    bool m_hasCapture = false;
    /// The text is another kernel's than the one that ran last, whose values it must not get.
    bool m_isFresh = false;
    FileFollower m_follower;
    QTimer m_draftTimer;
};

} // namespace umatscope
