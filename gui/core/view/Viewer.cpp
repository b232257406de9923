#include "gui/core/view/Viewer.h"

#include "engine/ops/frame/HostFrame.h"
#include "engine/ops/nodata/NoDataMask.h"
#include "gui/core/Format.h"

namespace umatscope {

Viewer::Viewer() {
    for (const auto& [timer, ms] : {std::pair{&m_stillTimer, 120}, {&m_patience, 30}}) {
        timer->setSingleShot(true);
        timer->setInterval(ms);
    }
    connect(&m_stillTimer, &QTimer::timeout, this, &Viewer::refine);
    connect(&m_patience, &QTimer::timeout, this, &Viewer::doWithoutDevice);
}

Viewer::Viewer(Runs& runs, Messages& messages) : Viewer() {
    m_runs = &runs;
    m_messages = &messages;
    connect(&runs, &Runs::drawn, this, &Viewer::showEarly);
    connect(&runs, &Runs::outcomeChanged, this, &Viewer::takeOutcome);
    connect(&runs, &Runs::compared, this, [this] {
        if (m_mode == ViewMode::Difference)
            refresh();
    });
}

void Viewer::showPair(const Source& original, const Source& result) {
    m_refiner.cancel();
    m_refiner.wait();
    m_source = original;
    m_givenAppearance.resultRange = result.robustRange;
    if (!isEmpty())
        m_viewport.setImageSize({original.image.width(), original.image.height()});
    Drawing given{.pictures = sourcePictures()};
    given.pictures[Picture::Result] = result.image;
    take(given);
    emit changed();
    emit moved();
}

void Viewer::setSource(const Source& source, bool turnsPage) {
    const bool isAlike = source.original.shape() == m_source.original.shape() &&
                         (source.noData ? source.noData.mask.isSame(m_source.noData.mask) : !m_source.noData);
    m_source = source;
    m_probed = {};
    if (turnsPage && isAlike && !m_runs->outcome().empty()) {
        m_runs->turnTo(source);
        return;
    }
    m_viewport.setImageSize({source.image.width(), source.image.height()});
    m_runs->startOver(source);
    emit moved();
}

void Viewer::move(const std::function<void(Viewport&)>& change) {
    change(m_viewport);
    refresh();
    emit moved();
}

void Viewer::setMode(ViewMode mode) {
    m_mode = mode;
    refresh();
}

void Viewer::setPeeking(bool peeking) {
    if (std::exchange(m_peeking, peeking) != peeking)
        refresh();
}

void Viewer::setDivider(double share) {
    m_divider = share;
    refresh();
}

void Viewer::setProbedValues(const Image& values, const Range& range) {
    const bool fits =
        !values.empty() && values.width() == m_source.image.width() && values.height() == m_source.image.height();
    if (!fits && !hasProbedValues())
        return;
    m_probed = {};
    m_probedRange = range;
    if (fits) {
        m_probed[Picture::Original] = m_source.original;
        m_probed[Picture::Step] = values;
        m_probed[Picture::NoDataMask] = findNoData(values, NAN, {});
    }
    // A device's frame of this view is gone.
    m_frame.view = {};
    refresh();
}

void Viewer::setContrast(std::optional<Range> contrast) {
    m_contrast = contrast;
    refresh();
}

PerPicture<Image> Viewer::sourcePictures() const {
    PerPicture<Image> pictures;
    pictures[Picture::Original] = m_source.original;
    pictures[Picture::NoDataMask] = m_source.noData.mask;
    return pictures;
}

View Viewer::view() const {
    View shown = wanted();
    if (m_runs != nullptr && m_runs->outcome().empty() && !hasProbedValues())
        shown.mode = ViewMode::Original;
    return shown;
}

void Viewer::takeOutcome() {
    if (m_runs->isStale()) {
        emit changed();
        return;
    }
    // The refiner must let go of the old pictures, so that the engine can reuse their buffers.
    m_refiner.cancel();
    m_refiner.wait();
    const Drawing original{.pictures = sourcePictures()};
    take(m_runs->outcome().empty() ? original : m_runs->outcome().drawing);
}

void Viewer::showEarly(const Frame& frame) {
    if (m_state != State::Final || m_isBehind || !(frame.view == view()) || !pictures()[Picture::Original].empty())
        return;
    m_frame = frame;
    ++m_frameNumber;
    emit frameArrived();
}

void Viewer::take(const Drawing& drawing) {
    m_pictures = drawing.pictures;
    m_isBehind = false;
    if (!drawing.notice.empty())
        m_messages->notify(qs(drawing.notice));
    if (drawing.frame) {
        if (!std::exchange(m_frame, *drawing.frame).pixels.isSame(drawing.frame->pixels))
            ++m_frameNumber;
        m_patience.stop();
        emit changed();
    }
    refresh();
}

void Viewer::refresh() {
    m_stillTimer.stop();
    m_refiner.cancel();
    if (isEmpty())
        return;
    const bool isOnHost = !pictures()[Picture::Original].empty();
    const bool lacksPicture =
        !hasProbedValues() && std::ranges::any_of(picturesOf(sceneFor(view(), appearance())),
                                                  [this](Picture picture) { return m_pictures[picture].empty(); });

    m_state = isOnHost ? State::Outdated : m_frame.view == view() ? State::Final : State::Asked;
    if (m_runs != nullptr && (m_state == State::Asked || (isOnHost && lacksPicture))) {
        m_runs->ask(EngineWorker::Slot::Frame, [this, view = view()](Evaluation& evaluation) {
            return [this, drawing = Drawing::at(evaluation, view)] { take(drawing); };
        });
    }
    if (isOnHost)
        emit changed();
    else if (m_state == State::Asked && !m_patience.isActive())
        m_patience.start();
}

const Frame& Viewer::frame() {
    if (m_state == State::Outdated && !isEmpty()) {
        drawSampled(pictures());
        m_state = m_frame.view.geometry.scale() < 1 ? State::Sampled : State::Final;
        if (m_state == State::Sampled)
            m_stillTimer.start();
    }
    return m_frame;
}

Frame Viewer::blankFrame() const {
    Appearance appearance = this->appearance();
    appearance.sourceRange = m_source.range;
    appearance.hasNoData = static_cast<bool>(m_source.noData);
    appearance.hasReference = !m_pictures[Picture::Reference].empty();
    appearance.hasObjects =
        !m_pictures[view().mode == ViewMode::Overlay ? Picture::Outlines : Picture::Objects].empty();
    if (hasProbedValues()) {
        appearance.stepRange = m_probedRange;
        appearance.hasNoData = !m_probed[Picture::NoDataMask].empty();
    }
    return {view(), sceneFor(view(), appearance)};
}

void Viewer::drawSampled(const PerPicture<Image>& pictures) {
    m_frame = blankFrame();
    const FrameGeometry& geometry = m_frame.view.geometry;
    if (m_canvas.shape() != geometry.shape())
        m_canvas = Image(geometry.shape());
    renderNearest(m_frame.scene, geometry, pictures, m_canvas);
    m_frame.pixels = m_canvas;
    if (geometry.scale() >= Frame::valueScale) {
        for (const Picture picture : picturesOf(m_frame.scene))
            m_frame.values[picture] = pictures[picture].view(geometry.visible());
    }
    ++m_frameNumber;
}

/// The original is always on the host. For any other view, the last frame is painted in its new place.
void Viewer::doWithoutDevice() {
    m_isBehind = m_state == State::Asked && view().mode != ViewMode::Original;
    if (m_state == State::Asked && !m_isBehind)
        drawSampled(sourcePictures());
    emit changed();
}

void Viewer::refine() {
    m_refiner.start([this, frame = blankFrame(),
                     pictures = pictures()](const std::stop_token& stop) mutable -> TaskThread::Continuation {
        try {
            frame.pixels = Image(frame.view.geometry.shape());
            renderAveraged(frame.scene, frame.view.geometry, pictures, frame.pixels, stop);
        } catch (const std::exception&) {
            // For want of memory the sampled frame stays.
            return nullptr;
        }
        return [this, frame] {
            m_frame = frame;
            m_state = State::Final;
            emit changed();
        };
    });
}

} // namespace umatscope
