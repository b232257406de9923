#include "engine/chain/Evaluation.h"

#include "engine/base/Error.h"
#include "engine/chain/PlaneSamples.h"
#include "engine/chain/ShownRange.h"
#include "engine/ops/threshold/ThresholdOperation.h"

#include <fmt/core.h>

#include <numeric>

namespace umatscope {
namespace {

std::vector<double> samplesAt(const Plane& plane, int x, int y) {
    return plane.part({x, y, 1, 1}).pixel(0, 0);
}

} // namespace

Evaluation::Evaluation(Backend& backend, Backend& host, Recorder& recorder, Report report, Planes planes,
                       std::shared_ptr<Plane> original, Request request)
    : m_backend(&backend), m_host(&host), m_recorder(&recorder), m_request(std::move(request)),
      m_report(std::move(report)), m_planes(std::move(planes)), m_original(std::move(original)) {
    const bool endsWithSelector = m_report.selectorIndex() + 1 == m_report.steps.size();
    const Source& source = m_request.source;
    if (source.capture)
        m_reference = m_planes.front();
    else if (const Reference& given = m_request.reference; given && given.image.shape() == m_planes.back()->shape())
        m_reference = std::make_shared<Plane>(given.image);
    m_appearance = {source.range, m_report.steps.back().range,
                    endsWithSelector && selector().values["type"] == Value("trunc"),
                    m_reference || (!m_request.reference && endsWithSelector && m_report.hasEditedThreshold())};
}

void Evaluation::extend(const std::function<void()>& more) {
    Recording recording(*m_recorder, Purpose::Chain);
    more();
    m_report.trace.append(recording.finish());
}

/// The kernel that draws takes pictures of one depth.
bool Evaluation::isShownByDevice() const {
    return m_backend->showsResults() && m_planes.back()->isOnDevice() && m_planes.back()->shape() == m_report.shape &&
           prepared().shape() == m_report.shape;
}

Plane& Evaluation::planeOf(Picture picture) {
    if (picture == Picture::Reference && !m_reference)
        m_reference = std::make_shared<Plane>(selector().operation->onHost(prepared().onHost(), selector().values, {}));
    return *PerPicture<Plane*>{m_original.get(), m_planes.front().get(), &prepared(), m_planes.back().get(),
                               m_reference.get()}[picture];
}

Frame Evaluation::frame(const View& view) {
    const Timed timed(*m_recorder, Event::Kind::Frame, "frame");
    Frame frame{view, sceneFor(view, m_appearance)};
    PerPicture<Plane*> planes{};
    for (const Picture picture : picturesOf(frame.scene)) {
        planes[picture] = &planeOf(picture);
        if (view.geometry.scale() >= Frame::valueScale)
            frame.values[picture] = planes[picture]->part(view.geometry.visible());
    }
    frame.pixels = viewer().draw(frame.scene, view.geometry, planes);
    return frame;
}

PerPicture<Image> Evaluation::picturesOnHost(bool withReference) {
    PerPicture<Image> pictures;
    for (const Picture picture : {Picture::Original, Picture::Source, Picture::Prepared, Picture::Result})
        pictures[picture] = planeOf(picture).onHost();
    if (withReference && m_appearance.hasReference)
        pictures[Picture::Reference] = planeOf(Picture::Reference).onHost();
    return pictures;
}

PixelValues Evaluation::sample(int x, int y) const {
    const Plane& opened = *m_planes.front();
    return {samplesAt(opened, x, y), &prepared() == &opened ? std::vector<double>() : samplesAt(prepared(), x, y),
            samplesAt(*m_planes.back(), x, y)};
}

void Evaluation::countHistogram() {
    if (!selector().values.has("thresh"))
        return;
    PlaneSamples samples(*m_backend, *m_recorder, prepared(), selector().values);
    std::optional<Timed> timed;
    if (!samples.isCounted())
        timed.emplace(*m_recorder, Event::Kind::Analysis, "histogram");
    m_report.histogram = samples.counted();
}

std::optional<std::size_t> Evaluation::knownAbove() const {
    const Values& values = selector().values;
    if (!m_report.histogram || values.has("region") || Histogram::isBinned(prepared().shape().depth))
        return std::nullopt;
    const Histogram& histogram = m_report.histogram->histogram;
    const double first = std::clamp(values.number("thresh") - histogram.range.lowest + 1, 0.0,
                                    static_cast<double>(histogram.counts.size()));
    return std::accumulate(histogram.counts.begin() + static_cast<std::ptrdiff_t>(first), histogram.counts.end(),
                           std::size_t{0});
}

std::optional<std::size_t> Evaluation::countAbove() {
    const Timed timed(*m_recorder, Event::Kind::Analysis, "share");
    if (const auto thresh = selector().values.find<double>("thresh"))
        return viewer().countAbove(prepared(), *thresh);
    if (!selector().values.has("maxval"))
        return std::nullopt;
    // Where each pixel has its own threshold, only the result shows which are above.
    const ThresholdParams params = thresholdParamsOf(selector().values);
    if (writtenMaxval(params, prepared().shape().depth) <= 0)
        return std::nullopt;
    const std::size_t written = viewer().countAbove(*m_planes[m_report.selectorIndex() + 1], 0);
    return params.type == ThresholdType::BinaryInv ? prepared().shape().samples() - written : written;
}

std::size_t Evaluation::countWrong(std::size_t step) {
    const auto& [operation, values] = m_report.steps.at(step).step;
    const Image& input = m_planes.at(step)->onHost();
    const Image& output = m_planes.at(step + 1)->onHost();
    return operation->countWrong != nullptr ? operation->countWrong(input, values, output)
                                            : countDifferences(output, operation->onHost(input, values, {}));
}

std::size_t Evaluation::countUnlikeReference() {
    if (!m_reference) {
        const auto text = [](const Shape& shape) {
            return fmt::format("{} x {} {} with {} channel{}", shape.width, shape.height, name(shape.depth),
                               shape.channels, shape.channels == 1 ? "" : "s");
        };
        throw Error(fmt::format("the reference is {}, and the result {}", text(m_request.reference.image.shape()),
                                text(m_planes.back()->shape())));
    }
    return countDifferences(m_planes.back()->onHost(), m_reference->onHost());
}

void Evaluation::verifyChoice(std::size_t step) {
    const auto& [operation, values] = m_report.steps.at(step).step;
    Plane onHost(m_planes.at(step)->onHost());
    PlaneSamples samples(*m_host, *m_recorder, onHost, values);
    if (samples.histogram() != m_report.histogram->histogram)
        throw Error("the histogram differs from the host version");
    const Value expected = operation->choose(samples, values).values[operation->chooses];
    if (const Value& found = selector().values[operation->chooses]; found != expected) {
        throw Error(fmt::format("{} is {}, where the host version chooses {}", operation->chooses, valueText(found),
                                valueText(expected)));
    }
}

std::size_t Evaluation::verify() {
    std::size_t wrong = 0;
    for (std::size_t step = 0; step < m_report.steps.size(); ++step) {
        if (m_report.steps[step].step.operation->stage == Stage::Choose)
            verifyChoice(step);
        else if (m_report.steps[step].step.operation->onHost != nullptr &&
                 !(m_request.reference && m_report.steps[step].own))
            wrong += countWrong(step);
    }
    return wrong;
}

} // namespace umatscope
