#include "gui/model/KernelDocument.h"

#include "gui/model/Files.h"
#include "gui/model/KernelFile.h"
#include "gui/support/Format.h"
#include "kernels/Sources.h"

#include <QFileInfo>

namespace umatscope {
namespace {

Draft builtIn() {
    return {.text = qs(kernels::threshold), .savedText = qs(kernels::threshold)};
}

/// Absolute, or empty for a file that is bundled or whose name Qt cannot spell.
QString watchablePath(const Path& path) {
    if (path.empty() || isBundled(path) || toPath(pathText(path)) != path)
        return {};
    // Qt's watcher and dialogs would take ".." for text, so the system resolves the folder first.
    std::error_code ignored;
    return pathText(weakly_canonical(absolute(path, ignored).parent_path(), ignored) / path.filename());
}

} // namespace

KernelDocument::KernelDocument(Workbench& workbench, const QString& draftFolder)
    : m_workbench(workbench), m_store(draftFolder), m_draft(builtIn()) {
    for (QTimer* timer : {&m_draftTimer, &m_settleTimer}) {
        timer->setSingleShot(true);
        timer->setInterval(150);
    }
    connect(&m_draftTimer, &QTimer::timeout, this, &KernelDocument::keepDraft);
    connect(&m_settleTimer, &QTimer::timeout, this, &KernelDocument::followFile);
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_settleTimer, qOverload<>(&QTimer::start));
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, &m_settleTimer, qOverload<>(&QTimer::start));
}

KernelDocument::~KernelDocument() {
    if (m_draftTimer.isActive())
        keepDraft();
}

void KernelDocument::restore() {
    const Values& values = m_workbench.chain().selection;
    if (const auto kernel = values.find<SourceFile>("kernel")) {
        const QString text = qs(*kernel->text);
        m_timeLimit = values.find<double>("time-limit").value_or(defaultTimeLimit);
        adopt({text, qs(valueText(values["build-options"])), watchablePath(kernel->path), text});
        return;
    }
    QStringList notices;
    if (const std::optional<Draft> draft = m_store.recover(notices)) {
        adopt(*draft);
        notices << "Your unsaved kernel text is back in the Kernel tab. It runs when you press Ctrl+Enter.";
    }
    for (const QString& notice : std::as_const(notices))
        m_workbench.messages().notify(notice);
}

void KernelDocument::setText(const QString& text) {
    if (std::exchange(m_draft.text, text) == text)
        return;
    // The timer is not restarted, so that steady typing is saved too.
    if (!m_draftTimer.isActive())
        m_draftTimer.start();
    emit stateChanged();
}

void KernelDocument::setOptions(const QString& options) {
    m_draft.options = options;
    m_draftTimer.start();
}

void KernelDocument::run() {
    keepDraft();
    const Recipe before = m_workbench.recipe();
    const SourceFile kernel{isModified() ? Path() : toPath(path()),
                            std::make_shared<const std::string>(text().toStdString())};
    const std::string extra = options().simplified().toStdString();
    Chain chain = before.chain.builtIn();
    if (*kernel.text != kernels::threshold || !extra.empty()) {
        chain.selection.unset(chain.selector().trigger);
        chain.selection.take(
            {{"kernel", kernel}, {"build-options", extra.empty() ? Value() : extra}, {"time-limit", m_timeLimit}});
    }
    if (before.chain.selector().inHelper != nullptr && chain != before.chain)
        m_workbench.runs().stopRun();
    m_workbench.edit([&](Recipe& recipe) { recipe.chain = chain; });
    if (m_workbench.recipe() == before)
        m_workbench.rerun();
}

void KernelDocument::open(const Path& path) {
    guarded([&] {
        const QString text = readKernelFile(path);
        replace({text, options(), watchablePath(path), text});
    });
}

void KernelDocument::useBuiltIn() {
    guarded([&] { replace(builtIn()); });
}

void KernelDocument::saveAs(const QString& path) {
    guarded([&] {
        const QString target = watchablePath(toPath(path));
        if (target == m_draft.path && QFileInfo::exists(target)) {
            if (const QString theirs = readKernelFile(toPath(target)); theirs != m_draft.savedText && theirs != text())
                rescue(theirs, "What another program wrote to " + target);
        }
        saveAtomically(toPath(target), text().toStdString());
        m_draft.path = target;
        m_draft.savedText = text();
        keepDraft();
        watch();
        if (const auto kernel = m_workbench.chain().selection.find<SourceFile>("kernel"))
            m_workbench.set("kernel", SourceFile{qs(*kernel->text) == text() ? toPath(target) : Path(), kernel->text});
        emit stateChanged();
        m_workbench.messages().confirm("Saved " + target);
    });
}

void KernelDocument::guarded(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        m_workbench.messages().refuse(error.what());
    }
}

void KernelDocument::rescue(const QString& text, const QString& what) {
    m_workbench.messages().notify(what + " is kept in " + m_store.rescue(text));
}

void KernelDocument::adopt(const Draft& draft) {
    m_draft = draft;
    watch();
    emit replaced();
    emit stateChanged();
}

void KernelDocument::replace(const Draft& draft) {
    if (isModified() && text() != draft.text)
        rescue(text(), "Your unsaved kernel text");
    adopt(draft);
    run();
}

void KernelDocument::keepDraft() {
    m_draftTimer.stop();
    try {
        if (isModified())
            m_store.keep(m_draft);
        else
            m_store.discard();
    } catch (const Error& error) {
        m_workbench.messages().notify(QString("Unsaved kernel text will not survive a quit: %1.").arg(error.what()));
    }
}

/// The folder is watched too, because a save by rename ends the watch on the file.
void KernelDocument::watch() {
    if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.isEmpty())
        m_watcher.removePaths(watched);
    if (path().isEmpty())
        return;
    for (const QString& target : {path(), QFileInfo(path()).absolutePath()}) {
        if (QFileInfo::exists(target))
            m_watcher.addPath(target);
    }
}

void KernelDocument::followFile() {
    watch();
    if (!QFileInfo::exists(path()))
        return;
    guarded([&] {
        const QString theirs = readKernelFile(toPath(path()));
        if (theirs == m_draft.savedText)
            return;
        if (isModified() && theirs != text())
            m_workbench.messages().notify(
                path() + " has changed on disk. Your unsaved text stays. Open the file again to take the new version.");
        else
            replace({theirs, options(), path(), theirs});
    });
}

} // namespace umatscope
