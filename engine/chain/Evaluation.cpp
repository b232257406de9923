#include "engine/chain/Evaluation.h"

#include "engine/base/Error.h"
#include "engine/chain/PlaneSamples.h"
#include "engine/ops/threshold/ThresholdOperation.h"

#include <fmt/core.h>

#include <numeric>

namespace umatscope {
namespace {

double writtenMaxval(const ThresholdParams& params, Depth depth) {
    const Range held = limits(depth);
    return visitDepth(
        depth, [&]<class T>(T) -> double { return saturate<T>(std::clamp(params.maxval, held.lowest, held.highest)); });
}

/// A binary result runs from 0 to maxval. The other types hold source values, and are shown over the source's range.
Range resultRange(const ThresholdParams& params, Depth depth, const Range& sourceRange) {
    if (!usesMaxval(params.type))
        return sourceRange;
    const double maxval = writtenMaxval(params, depth);
    return maxval == 0 ? Range{0, 1} : Range{std::min(0.0, maxval), std::max(0.0, maxval)};
}

std::vector<double> samplesAt(const Plane& plane, int x, int y) {
    return plane.part({x, y, 1, 1}).pixel(0, 0);
}

} // namespace

Evaluation::Evaluation(Backend& backend, Backend& host, Recorder& recorder, Report report, Planes planes,
                       std::shared_ptr<Plane> original, Request request)
    : m_backend(&backend), m_host(&host), m_recorder(&recorder), m_request(std::move(request)),
      m_report(std::move(report)), m_planes(std::move(planes)), m_original(std::move(original)) {
    const ThresholdParams params = thresholdParamsOf(selector().values);
    const Range& range = m_request.source.range;
    m_appearance = {range, resultRange(params, m_report.shape.depth, range), params.type == ThresholdType::Trunc,
                    m_report.isEdited()};
}

void Evaluation::extend(const std::function<void()>& more) {
    Recording recording(*m_recorder, Purpose::Chain);
    more();
    m_report.trace.append(recording.finish());
}

bool Evaluation::isShownByDevice() const {
    return m_backend->showsResults() && m_planes.back()->isOnDevice();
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
    if (!m_report.histogram || values.has("region") || Histogram::isBinned(m_report.shape.depth))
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
    // Where each pixel has its own threshold, only the result shows which are above.
    const ThresholdParams params = thresholdParamsOf(selector().values);
    if (writtenMaxval(params, m_report.shape.depth) <= 0)
        return std::nullopt;
    const std::size_t written = viewer().countAbove(*m_planes.back(), 0);
    return params.type == ThresholdType::BinaryInv ? m_report.shape.samples() - written : written;
}

std::size_t Evaluation::countWrong(std::size_t step) {
    const auto& [operation, values] = m_report.steps.at(step).step;
    const Image& input = m_planes.at(step)->onHost();
    const Image& output = m_planes.at(step + 1)->onHost();
    return operation->countWrong != nullptr ? operation->countWrong(input, values, output)
                                            : countDifferences(output, operation->onHost(input, values, {}));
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
        else
            wrong += countWrong(step);
    }
    return wrong;
}

} // namespace umatscope
