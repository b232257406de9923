#include "gui/window/LastWork.h"

#include "engine/base/Files.h"
#include "engine/recipe/RecipeFile.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"
#include "gui/core/files/StoredJson.h"

#include <QDir>
#include <QJsonArray>

namespace umatscope {
namespace {

constexpr int lastWorkVersion = 1;

/// In the order of ViewMode.
QStringList viewNames() {
    return {"result", "original", "tint", "side-by-side", "diff", "objects", "overlay"};
}

/// A path is bytes, which need not be text.
QString storedPath(const Path& path) {
    return QString::fromLatin1(QByteArray::fromStdString(path.string()).toPercentEncoding("/: "));
}

Path pathIn(const QJsonValue& stored) {
    return QByteArray::fromPercentEncoding(stored.toString().toUtf8()).toStdString();
}

/// A recipe holds a kernel's text, but not its file. The kernel gets its file back if that still holds the text.
void linkKernel(Recipe& recipe, const Path& file) {
    if (file.empty())
        return;
    const auto text = readFile(file);
    for (Step& step : recipe.chain.row) {
        if (const auto kernel = step.values.find(key::kernel); kernel && text == *kernel->text)
            step.values.set(key::kernel, SourceFile{file, kernel->text});
    }
}

} // namespace

LastWork::LastWork(Workbench& workbench, KernelDocument& kernel, ViewActions& views, const QString& folder)
    : m_workbench(workbench), m_kernel(kernel), m_views(views), m_statePath(folder + "/last-work.json"),
      m_chainPath(toPath(folder + "/last-chain.json")) {
    const StoredJson stored = StoredJson::read(m_statePath, lastWorkVersion);
    m_stored = m_writtenState = stored.object;
    QString newerFile = stored.state == StoredJson::State::Newer ? m_statePath : "";
    try {
        if (!isMissing(m_chainPath))
            linkKernel(m_chain.emplace(readRecipe(m_chainPath)), pathIn(m_stored["kernel_file"]));
    } catch (const Error& error) {
        m_chainFailure = error.what();
        newerFile = error.details().isFromNewerRelease ? pathText(m_chainPath) : newerFile;
    }
    m_mayWrite = newerFile.isEmpty();
    if (!m_mayWrite)
        workbench.messages().notify(newerFile + " is from a newer UMatScope. It is left intact, and this window's "
                                                "image and chain will not come back at the next start.");
    m_rest.setSingleShot(true);
    m_rest.setInterval(400);
    connect(&m_rest, &QTimer::timeout, this, &LastWork::write);
}

void LastWork::restoreChain() {
    try {
        if (!m_chain)
            throw Error(m_chainFailure.toStdString());
        Recipe stored = *m_chain;
        try {
            stored.within.read(openImage);
        } catch (const Error& error) {
            stored.within = {};
            m_workbench.messages().notify(sentence(error.what()) + " The whole image is analysed.");
        }
        m_workbench.takeRecipe(stored);
        m_kernel.resumeChain();
    } catch (const Error& error) {
        m_workbench.messages().notify(QString("The last chain cannot be restored: %1.").arg(error.what()));
    }
}

bool LastWork::resume() {
    const Path image = pathIn(m_stored["image"]);
    if (m_stored["is_resuming"].toBool()) {
        m_workbench.messages().notify(
            "The last start ended while it was opening " + pathText(image) +
            ", so that file is left closed. The File menu has the recent files and the last chain.");
        return false;
    }
    if (m_stored["has_chain"].toBool())
        restoreChain();
    if (const qsizetype mode = viewNames().indexOf(m_stored["view"].toString()); mode >= 0)
        m_views.setMode(static_cast<ViewMode>(mode));
    m_workbench.viewer().setDivider(std::clamp(m_stored["divider"].toDouble(0.5), 0.0, 1.0));
    if (image.empty())
        return false;
    if (!isBundled(image) && isMissing(image)) {
        m_workbench.messages().notify("The last image, " + pathText(image) +
                                      ", is no longer there, so a sample is open.");
        return false;
    }
    m_isResuming = true;
    QJsonObject marked = m_stored;
    marked["is_resuming"] = true;
    writeState(marked);
    m_workbench.open(image);
    connect(
        &m_workbench, &Workbench::documentChanged, this,
        [this, image] {
            if (m_workbench.document().path == lastingName(image))
                restoreView();
        },
        Qt::ConnectionType(Qt::SingleShotConnection | Qt::QueuedConnection));
    return true;
}

void LastWork::restoreView() {
    const int page = std::clamp(m_stored["page"].toInt(1), 1, m_workbench.document().decoded.pages);
    m_workbench.edit([&](Recipe& recipe) { recipe.page = page; });
    const std::vector<Step>& row = m_workbench.chain().row;
    if (const int entry = m_stored["selected_step"].toInt(-1);
        entry >= 0 && entry < std::ssize(row) && row[entry].operation->stage != Stage::Choose)
        m_workbench.select(entry);
    const QJsonArray centre = m_stored["centre"].toArray();
    if (const double zoom = m_stored["zoom"].toDouble(); zoom > 0)
        m_workbench.viewer().move([&](Viewport& viewport) {
            viewport.zoomTo(zoom, {});
            viewport.panBy(QRectF({}, viewport.frameSize()).center() -
                           viewport.toFrame({centre[0].toDouble(), centre[1].toDouble()}));
        });
}

void LastWork::startKeeping() {
    if (std::exchange(m_isKeeping, true))
        return;
    connect(&m_workbench, &Workbench::recipeChanged, this, [this] {
        m_page = m_workbench.recipe().page;
        m_rest.start();
    });
    // These come without a pause while a video plays, so they must not put the write off.
    const auto writeSoon = [this] {
        if (!m_rest.isActive())
            m_rest.start();
    };
    connect(&m_workbench.viewer(), &Viewer::changed, this, writeSoon);
    connect(&m_workbench, &Workbench::selectionChanged, this, writeSoon);
    connect(&m_workbench.runs(), &Runs::outcomeChanged, this,
            [this] { m_isResuming = m_isResuming && !m_workbench.runs().isAnswered(); });
}

void LastWork::finish() {
    m_page = m_workbench.recipe().page;
    if (std::exchange(m_isResuming, false) && m_workbench.document().empty())
        writeState(m_stored);
    write();
}

QJsonObject LastWork::state() const {
    const Document& document = m_workbench.document();
    const View view = m_workbench.viewer().wanted();
    const Viewport& viewport = m_workbench.viewer().viewport();
    const std::optional<SourceFile> kernel = m_workbench.chain().focused().values.find(key::kernel);
    // A camera is never switched on unasked.
    QJsonObject json{{"image", document.decoded.isLive ? "" : storedPath(document.path)},
                     {"page", m_page},
                     {"has_chain", m_workbench.isEdited()},
                     {"kernel_file", !m_workbench.isEdited()           ? m_stored["kernel_file"].toString()
                                     : kernel && !kernel->path.empty() ? storedPath(lastingName(kernel->path))
                                                                       : ""},
                     {"view", viewNames().at(static_cast<int>(m_workbench.viewer().mode()))},
                     {"divider", view.divider}};
    if (const std::optional<std::size_t> entry = m_workbench.selected())
        json["selected_step"] = static_cast<int>(*entry);
    if (!viewport.isFitted()) {
        const QPointF centre = viewport.toImage(QRectF({}, viewport.frameSize()).center());
        json["zoom"] = viewport.scale();
        json["centre"] = QJsonArray{centre.x(), centre.y()};
    }
    return json;
}

void LastWork::write() {
    m_rest.stop();
    // A capture is a chain of its own, which only its file can bring back.
    if (!m_isKeeping || !m_mayWrite || m_isResuming || m_workbench.document().empty() ||
        m_workbench.document().source.capture)
        return;
    try {
        if (const Recipe chosen = m_workbench.chosenRecipe(); m_workbench.isEdited() && chosen != m_writtenChain) {
            QFileInfo(m_statePath).dir().mkpath(".");
            if (!std::exchange(m_chainFailure, {}).isEmpty())
                setAside(m_chainPath, "damaged");
            writeRecipe(chosen, m_chainPath);
            m_writtenChain = chosen;
        }
    } catch (const Error& error) {
        m_workbench.messages().notify(QString("The chain will not come back at the next start: %1.").arg(error.what()));
        return;
    }
    writeState(state());
}

void LastWork::writeState(const QJsonObject& state) {
    try {
        if (state != m_writtenState)
            StoredJson::write(m_statePath, lastWorkVersion, state);
        m_writtenState = state;
    } catch (const Error& error) {
        m_workbench.messages().notify(QString("The image will not come back at the next start: %1.").arg(error.what()));
    }
}

} // namespace umatscope
