#include "gui/model/Workbench.h"

#include "engine/Verification.h"
#include "gui/model/Files.h"
#include "gui/support/Format.h"

#include <QBuffer>
#include <QFileInfo>

namespace umatscope {

Workbench::Workbench(Recipe recipe, const Storage& storage) : m_recipe(std::move(recipe)), m_engine(storage) {
    connect(&m_engine, &EngineWorker::finished, this, &Workbench::accept);
    connect(&m_engine, &EngineWorker::failed, this, &Workbench::reject);
    connect(&m_engine, &EngineWorker::activityChanged, this, &Workbench::activityChanged);
}

QString Workbench::activity() const {
    return m_loading ? "Opening " + Document{.path = m_loading->path}.title() : m_engine.activity();
}

void Workbench::edit(const std::function<void(Recipe&)>& change) {
    const Recipe before = m_recipe;
    change(m_recipe);
    if (m_recipe == before)
        return;
    if (m_recipe.page == before.page && m_recipe.channel == before.channel)
        rerun();
    else if (m_loading && m_loading->path != m_document.path)
        load(Source(*m_loading));
    else if (!m_document.empty())
        load({.path = m_document.path, .decoded = m_recipe.page == m_document.page ? m_document.decoded : Decoded{}});
    emit recipeChanged();
}

void Workbench::rerun() {
    if (m_document.empty())
        return;
    Request next = request();
    next.wantsHistogram = true;
    next.wantsReference = m_wantsReference;
    m_engine.submit(std::move(next));
}

void Workbench::setWantsReference(bool wanted) {
    if (!std::exchange(m_wantsReference, wanted) && wanted && m_recipe.kernel && !m_stale)
        rerun();
}

double Workbench::shownThresh() const {
    const bool isChosen = m_recipe.method != nullptr && !m_outcome.picture.empty() && !m_outcome.report.local;
    return isChosen ? m_outcome.report.params.thresh : m_recipe.paramsFor(m_document).thresh;
}

void Workbench::open(const QString& path) {
    // The first document keeps the page that the command line asked for.
    if (!m_document.empty() || m_loading)
        m_recipe.page = 1;
    load({.path = QFileInfo(path).absoluteFilePath()});
}

void Workbench::openPasted(const QByteArray& encoded) {
    m_recipe.page = 1;
    load({.encoded = encoded});
}

void Workbench::reload() {
    if (!m_document.path.isEmpty())
        load({.path = m_document.path});
}

Document Workbench::read(const Source& source, int page, Channel channel, const std::stop_token& stop) {
    Decoded decoded = source.decoded;
    if (!source.encoded.isEmpty()) {
        decoded = openImage("the pasted image", source.encoded).read(1, stop);
        decoded.pages = 1;
    } else if (decoded.image.empty()) {
        decoded = openImage(toPath(source.path)).read(page, stop);
    }
    if (!offers(decoded.image.shape(), channel)) {
        decoded.notices.push_back("The image has no " + std::string(name(channel)) + " channel, so grey is used.");
        channel = Channel::Grey;
    }
    return Document::make(source.path, page, std::move(decoded), channel);
}

void Workbench::load(const Source& source) {
    m_loading = source;
    m_askedPath = source.path;
    m_loader.start([this, source, page = m_recipe.page,
                    channel = m_recipe.channel](const std::stop_token& stop) -> TaskThread::Continuation {
        try {
            return [this, document = read(source, page, channel, stop)] { adopt(document); };
        } catch (const std::exception& exception) {
            return [this, failure = Failure::from(exception)] { abandonLoad(failure); };
        }
    });
    emit activityChanged();
}

void Workbench::adopt(const Document& document) {
    // Values that suited the last image are kept only where they can suit this one.
    if (!m_document.empty()) {
        const bool otherDepth = document.source.depth() != m_document.source.depth();
        const double thresh = m_recipe.thresh.value_or(document.range.lowest);
        const bool outside = thresh < document.range.lowest || thresh > document.range.highest;
        if (otherDepth || (outside && document.path != m_document.path))
            m_recipe.thresh.reset();
        if (otherDepth) {
            m_recipe.maxval.reset();
            m_recipe.local.offset = 0;
        }
        const bool otherSize = document.source.width() != m_document.source.width() ||
                               document.source.height() != m_document.source.height();
        if (otherSize && std::exchange(m_recipe.region, std::nullopt))
            emit confirmed("The region is cleared, since this image has another size.");
    }
    m_loading.reset();
    m_document = document;
    m_recipe.channel = document.channel;
    m_outcome = {};
    m_stale = false;
    rerun();
    emit documentChanged();
    emit recipeChanged();
    emit outcomeChanged();
    emit activityChanged();
}

void Workbench::abandonLoad(const Failure& failure) {
    m_loading.reset();
    m_recipe.page = m_document.page;
    if (!m_document.empty())
        m_recipe.channel = m_document.channel;
    emit recipeChanged();
    emit activityChanged();
    emit openFailed(failure);
}

void Workbench::accept(const Request& request, const Outcome& outcome) {
    if (!request.image.isSame(m_document.source))
        return;
    m_outcome = outcome;
    m_stale = false;
    if (isComparing())
        compare();
    emit outcomeChanged();
}

/// Counts while the frame is painted. Posted work goes before the next request, so the outcome is still this one.
void Workbench::compare() {
    m_engine.post([this, source = m_document.source, outcome = m_outcome](Pipeline&) {
        return [this, differing = countHostDifferences(source, outcome)] {
            if (!isComparing())
                return;
            m_outcome.report.differingPixels = differing;
            emit compared(differing);
        };
    });
}

void Workbench::reject(const Request& request, const Failure& failure) {
    if (!request.image.isSame(m_document.source))
        return;
    m_stale = true;
    emit outcomeChanged();
    emit runFailed(failure);
}

} // namespace umatscope
