#include "gui/core/view/Readouts.h"

namespace umatscope {

Readouts::Readouts(Runs& runs) : m_runs(runs) {
    m_countDelay.setSingleShot(true);
    connect(&m_countDelay, &QTimer::timeout, this, &Readouts::count);
    connect(&runs, &Runs::outcomeChanged, this, &Readouts::followOutcome);
}

void Readouts::pointAt(std::optional<QPoint> pixel) {
    if (std::exchange(m_pixel, pixel) != pixel)
        readPixel();
}

void Readouts::readPixel() {
    const QPoint pixel = m_pixel.value_or(QPoint());
    const Outcome& outcome = m_runs.outcome();
    const PerPicture<Image>& pictures = outcome.drawing.pictures;
    if (!m_pixel || !m_source.shape().contains({pixel.x(), pixel.y(), 1, 1})) {
        emit pixelRead(pixel, {});
    } else if (outcome.drawing.frame) {
        m_runs.ask(EngineWorker::Slot::Cursor, [this, pixel](Evaluation& evaluation) {
            return [this, pixel, values = evaluation.sample(pixel.x(), pixel.y())] {
                if (m_pixel)
                    emit pixelRead(pixel, values);
            };
        });
    } else {
        const auto at = [&](const Image& image) {
            return image.empty() ? std::vector<double>() : image.pixel(pixel.x(), pixel.y());
        };
        const Image& prepared = pictures[Picture::Prepared];
        emit pixelRead(
            pixel, {at(m_source), at(prepared.isSame(m_source) ? Image() : prepared), at(pictures[Picture::Result])});
    }
}

void Readouts::followOutcome() {
    readPixel();
    m_countDelay.stop();
    const Outcome& outcome = m_runs.outcome();
    if (outcome.empty() || outcome.share) {
        emit counted(outcome.share);
        return;
    }
    emit counting();
    // On the host a count takes about as long as a run, so it waits for the drag to pause.
    m_countDelay.start(outcome.drawing.frame ? 0 : 100);
}

void Readouts::count() {
    m_runs.ask(EngineWorker::Slot::Share, [this](Evaluation& evaluation) {
        return [this, share = evaluation.selectedShare()] { emit counted(share); };
    });
}

} // namespace umatscope
