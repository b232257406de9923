#include "gui/kernel/document/KernelDocument.h"

#include "engine/recipe/OperationTable.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "engine/userkernel/source/SourceText.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"
#include "gui/core/files/KernelFile.h"
#include "gui/kernel/document/DraftRecipe.h"
#include "kernels/Sources.h"

#include <QCryptographicHash>
#include <QFileInfo>

namespace umatscope {
namespace {

Draft builtIn() {
    return {.text = qs(kernels::threshold), .savedText = qs(kernels::threshold)};
}

QString hashOf(const std::shared_ptr<const std::string>& text) {
    return text ? QCryptographicHash::hash(QByteArray::fromStdString(*text), QCryptographicHash::Sha1).toHex()
                : QString();
}

Draft captured(const Capture& capture) {
    return {.text = qs(capture.source), .savedText = qs(capture.source), .entry = qs(capture.kernel)};
}

/// Absolute, or empty for a file that is bundled or whose name Qt cannot spell.
QString watchablePath(const Path& path) {
    if (path.empty() || isBundled(path) || toPath(pathText(path)) != path)
        return {};
    // Qt's watcher and dialogs would take ".." for text, so the system resolves the folder first.
    return pathText(realPath(wholePath(path).parent_path()) / path.filename());
}

} // namespace

KernelDocument::KernelDocument(Workbench& workbench, const QString& draftFolder)
    : m_workbench(workbench), m_draftFolder(draftFolder), m_store(draftFolder), m_draft(builtIn()),
      m_follower([this] { followFile(); }) {
    m_draftTimer.setSingleShot(true);
    m_draftTimer.setInterval(150);
    connect(&workbench, &Workbench::documentChanged, this, &KernelDocument::followDocument);
    connect(&workbench, &Workbench::recipeChanged, this, &KernelDocument::followFocus);
    connect(&workbench, &Workbench::selectionChanged, this, &KernelDocument::followFocus);
    connect(&m_draftTimer, &QTimer::timeout, this, &KernelDocument::keepDraft);
}

KernelDocument::~KernelDocument() {
    if (m_draftTimer.isActive())
        keepDraft();
}

bool KernelDocument::takeFromChain() {
    const auto [operation, values, isOn, isOpen] = m_workbench.chain().focused();
    if (const auto kernel = values.find(key::kernel)) {
        const QString text = qs(*kernel->text);
        if (isModified() && text != m_draft.text)
            guarded([this] { rescue(m_draft.text, "Your unsaved kernel text"); });
        m_timeLimit = values.find(key::timeLimit).value_or(defaultTimeLimit);
        adopt({text, qs(valueText(values[key::buildOptions])), watchablePath(kernel->path), text,
               qs(valueText(values[key::entry])), operation->stage});
        return true;
    }
    return false;
}

void KernelDocument::followFocus() {
    const Chain& chain = m_workbench.chain();
    const StepText focused =
        chain.takesSource() ? chain.focused().values.find(key::kernel).value_or(SourceFile()).text : nullptr;
    const StepText left = std::exchange(m_focused, focused);
    const bool wasOther = std::exchange(m_others, {}).contains(focused);
    for (const Step& step : chain.row) {
        if (const auto kernel = step.values.find(key::kernel);
            kernel && kernel->text != focused && (kernel->text != left || focused))
            m_others.insert(kernel->text);
    }
    if (!focused || !(wasOther || m_others.contains(left))) {
        if (focused && focused != left && isInChain() && isModified()) {
            m_draft.step = hashOf(focused);
            m_draftTimer.start();
        }
        return;
    }
    m_draft.step = hashOf(left);
    keepDraft();
    if (isModified())
        m_parked.insert_or_assign(left, Parked{m_draft, std::exchange(m_store, DraftStore(m_draftFolder))});
    m_draft.savedText = text();
    takeFromChain();
    if (auto parked = m_parked.extract(focused)) {
        m_store = std::move(parked.mapped().store);
        adopt(parked.mapped().draft);
    } else if (QStringList ofOthers; const std::optional<Draft> draft = m_store.recover(ofOthers, hashOf(focused))) {
        adopt(*draft);
    }
    m_isFresh = false;
    emit switched();
}

void KernelDocument::resumeChain() {
    if (!isModified()) {
        takeFromChain();
        return;
    }
    for (const std::size_t entry : m_workbench.chain().kernelEntries()) {
        if (const StepText own = m_workbench.chain().row[entry].values.find(key::kernel)->text;
            hashOf(own) == m_draft.step) {
            m_others.erase(m_focused = own);
            m_workbench.select(entry);
            return;
        }
    }
}

void KernelDocument::restore() {
    followFocus();
    // A capture brings a text of its own, so a draft waits for another start.
    if (takeFromChain() || m_workbench.recipe().options().has(key::entry))
        return;
    QStringList notices;
    if (const std::optional<Draft> draft = m_store.recover(notices)) {
        adopt(*draft);
        notices << "Your unsaved kernel text is back in the Kernel workspace. It runs when you press Ctrl+Enter.";
    }
    for (const QString& notice : std::as_const(notices))
        m_workbench.messages().notify(notice);
}

void KernelDocument::setText(const QString& text) {
    if (std::exchange(m_draft.text, text) == text)
        return;
    m_kernelNames = m_draft.kernelNames();
    m_draft.step = m_focused ? hashOf(m_focused) : m_draft.step;
    // The timer is not restarted, so that steady typing is saved too.
    if (!m_draftTimer.isActive())
        m_draftTimer.start();
    emit stateChanged();
}

void KernelDocument::setOptions(const QString& options) {
    m_draft.options = options;
    m_draftTimer.start();
}

void KernelDocument::setEntry(const QString& entry) {
    m_draft.entry = entry;
    run();
}

void KernelDocument::rewrite(const QString& text) {
    Draft rewritten = m_draft;
    rewritten.text = text;
    adopt(rewritten);
    run();
}

void KernelDocument::setPlace(Stage place) {
    m_draft.place = place;
    run();
}

Recipe KernelDocument::recipeWithText(bool isAlwaysUserKernel) const {
    return recipeWith(m_workbench.recipe(), m_draft,
                      {m_timeLimit, m_workbench.document().source.capture != nullptr, m_isFresh, isAlwaysUserKernel});
}

bool KernelDocument::isInChain() const {
    const Step& focused = m_workbench.chain().focused();
    const std::optional<SourceFile> kernel = focused.values.find(key::kernel);
    return kernel ? qs(*kernel->text) == text()
                  : focused.operation == &thresholdOperation() && text() == qs(kernels::threshold);
}

void KernelDocument::followDocument() {
    const std::shared_ptr<const Capture>& capture = m_workbench.document().source.capture;
    const bool hadCapture = std::exchange(m_hasCapture, capture != nullptr);
    if (std::exchange(m_capture, capture).lock() == capture && hadCapture == m_hasCapture)
        return;
    // With --kernel the user has given the text, and asked for the run.
    if (!m_workbench.recipe().options().has(key::kernel))
        guarded([&] {
            if (isModified())
                rescue(text(), "Your unsaved kernel text");
            adopt(capture ? captured(*capture) : builtIn());
            keepDraft();
        });
    if (capture)
        emit wantsAttention();
}

void KernelDocument::run() {
    keepDraft();
    const Recipe before = m_workbench.recipe();
    const Recipe wanted = recipeWithText();
    if (const Stage stage = wanted.chain.focused().operation->stage;
        stage != place() && text() != qs(kernels::threshold) && wanted.chain.takesSource() && !m_hasCapture) {
        m_draft.place = stage;
        m_workbench.messages().refuse(
            "Another kernel already replaces the threshold, so this kernel stays where it is.");
        emit stateChanged();
    }
    m_isFresh = false;
    if (before.chain.takesSource() && wanted.chain != before.chain)
        m_workbench.runs().stopRun();
    m_workbench.edit([&](Recipe& recipe) { recipe = wanted; });
    if (m_workbench.recipe() == before)
        m_workbench.rerun();
    emit started();
}

void KernelDocument::open(const Path& path, std::optional<Stage> stage) {
    guarded([&] {
        const QString text = readKernelFile(path);
        m_isFresh = true;
        replace({text,
                 options(),
                 watchablePath(path),
                 text,
                 {},
                 mayBeThreshold(tokensOf(text.toStdString())) ? Stage::Select : stage.value_or(place())});
        emit opened();
    });
}

void KernelDocument::startAt(Stage place, const Path& example) {
    if (!m_workbench.chain().takesSource()) {
        m_draft.place = place;
        example != kernelTemplate || mayBeThreshold(tokensOf(text().toStdString())) ? open(example, place) : run();
        return;
    }
    const SourceFile file{{}, std::make_shared<const std::string>(readKernelFile(example).toStdString())};
    std::size_t entry = 0;
    m_workbench.edit([&](Recipe& recipe) {
        entry = recipe.chain.add({&userKernelOperation(place), {{key::kernel, file}, {key::entry, ""}}});
        recipe.chain.open(entry);
    });
    m_workbench.select(entry);
}

void KernelDocument::useBuiltIn() {
    const auto& capture = m_workbench.document().source.capture;
    m_isFresh = true;
    guarded([&] { replace(capture ? captured(*capture) : builtIn()); });
}

void KernelDocument::saveAs(const QString& path) {
    guarded([&] {
        const QString target = watchablePath(toPath(path));
        FilePlan plan;
        plan.reads(m_workbench.document().path, "the open file");
        plan.writesData(toPath(path), "the kernel", DataFile::Kernel);
        if (target == m_draft.path && QFileInfo::exists(target)) {
            if (const QString theirs = readKernelFile(toPath(target)); theirs != m_draft.savedText && theirs != text())
                rescue(theirs, "What another program wrote to " + target);
        }
        saveAtomically(toPath(target), text().toStdString());
        m_draft.path = target;
        m_draft.savedText = text();
        keepDraft();
        m_follower.follow(m_draft.path);
        m_workbench.edit([&](Recipe& recipe) {
            Values& values = recipe.chain.focused().values;
            if (const auto kernel = values.find(key::kernel))
                values.set(key::kernel,
                           SourceFile{qs(*kernel->text) == text() ? toPath(target) : Path(), kernel->text});
        });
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
    m_kernelNames = draft.kernelNames();
    m_follower.follow(path());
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

void KernelDocument::followFile() {
    guarded([&] {
        const QString theirs = readKernelFile(toPath(path()));
        if (theirs == m_draft.savedText)
            return;
        if (isModified() && theirs != text())
            m_workbench.messages().notify(
                path() + " has changed on disk. Your unsaved text stays. Open the file again to take the new version.");
        else
            replace({theirs, options(), path(), theirs, entry(), place()});
    });
}

} // namespace umatscope
