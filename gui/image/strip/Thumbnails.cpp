#include "gui/image/strip/Thumbnails.h"

#include "gui/look/FrameImage.h"

namespace umatscope {
namespace {

/// Four samples make a pixel.
QImage drawn(Evaluation& evaluation, std::size_t card, int side, const Range& contrast, bool mustBeQuick) {
    try {
        const Frame frame{.pixels = evaluation.thumbnail(card, 2 * side, contrast, mustBeQuick)};
        return frame.pixels.empty() ? QImage()
                                    : asQImage(frame)
                                          .scaled((frame.pixels.width() + 1) / 2, (frame.pixels.height() + 1) / 2,
                                                  Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                                          .copy();
    } catch (const Error&) {
        // A card can do without its picture, and the next run reports a device that has failed.
        return {};
    }
}

} // namespace

Thumbnails::Thumbnails(Workbench& workbench) : m_workbench(workbench) {
    for (const auto& [timer, ms] : {std::pair{&m_pause, 100}, {&m_rest, 300}}) {
        timer->setSingleShot(true);
        timer->setInterval(ms);
    }
    connect(&m_rest, &QTimer::timeout, this, [this] { ask(false); });
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &Thumbnails::followOutcome);
    connect(&workbench.viewer(), &Viewer::changed, this, [this] {
        if (m_workbench.viewer().contrast() != m_contrast)
            m_rest.start();
    });
}

void Thumbnails::setSide(int side) {
    if (std::exchange(m_side, side) != side)
        m_rest.start();
}

QImage Thumbnails::of(std::optional<std::size_t> entry) const {
    if (m_images.empty() || !entry)
        return m_images.empty() ? QImage() : m_images.front();
    const Chain& chain = m_workbench.chain();
    const std::optional<std::size_t> place = chain.placeOf(*entry);
    return place && *place < m_operations.size() && m_operations[*place] == chain.row[*entry].operation
               ? m_images[*place + 1]
               : QImage();
}

void Thumbnails::followOutcome() {
    if (m_workbench.runs().outcome().empty()) {
        m_images.clear();
        emit changed();
        return;
    }
    m_rest.start();
    // The engine draws them while the window paints the picture.
    if (!m_pause.isActive() && !m_workbench.worker().isWaiting(EngineWorker::Slot::Run)) {
        m_pause.start();
        ask(true);
    }
}

void Thumbnails::ask(bool mustBeQuick) {
    m_contrast = m_workbench.viewer().contrast();
    if (m_side == 0)
        return;
    m_workbench.runs().ask(EngineWorker::Slot::Thumbnails, [this, mustBeQuick, side = m_side,
                                                            contrast = m_contrast](Evaluation& evaluation) {
        std::vector<const Operation*> operations;
        for (const StepReport& done : evaluation.report().steps)
            operations.push_back(done.step.operation);
        std::vector<QImage> images;
        for (std::size_t card = 0; card <= operations.size(); ++card)
            images.push_back(card > 0 && operations[card - 1]->stage == Stage::Choose
                                 ? QImage()
                                 : drawn(evaluation, card, side, contrast, mustBeQuick));
        return [this, images, operations] {
            if (std::exchange(m_operations, operations) != operations)
                m_images.clear();
            m_images.resize(images.size());
            std::ranges::transform(images, m_images, m_images.begin(),
                                   [](const QImage& fresh, const QImage& old) { return fresh.isNull() ? old : fresh; });
            emit changed();
        };
    });
}

} // namespace umatscope
