#include "engine/chain/Evaluation.h"

#include "engine/chain/ValidPixels.h"
#include "engine/devices/PlaneSamples.h"
#include "engine/ops/objects/Objects.h"
#include "engine/platform/Error.h"

#include "engine/chain/HeldSource.h"
#include "engine/ops/Presentation.h"
#include "engine/ops/frame/HostFrame.h"
#include "engine/ops/mask/HostMask.h"
#include "engine/ops/nodata/NoDataMask.h"
#include <numeric>

namespace umatscope {
namespace {

std::vector<double> samplesAt(const Plane& plane, int x, int y) {
    return plane.part({x, y, 1, 1}).pixel(0, 0);
}

/// 0 for a result that is no mask. One that selects nothing has no such value, and any will tell it from the reference.
double selectedValueIn(const Image& result) {
    const std::optional<double> value = maskValueOf(result);
    return !value ? 0 : *value != 0 ? *value : 255;
}

/// Empty unless the u8 samples are all 0 or 255.
Image withSelectedValue(const Image& bytes, Depth depth, double selected) {
    Image mask({bytes.width(), bytes.height(), bytes.channels(), depth});
    return visitDepth(depth, [&]<class T>(T) {
        for (int y = 0; y < bytes.height(); ++y) {
            const auto row = bytes.row<std::uint8_t>(y);
            if (std::ranges::count(row, 0) + std::ranges::count(row, 255) != std::ssize(row))
                return Image();
            std::ranges::transform(row, mask.row<T>(y).begin(), [value = saturate<T>(selected)](std::uint8_t byte) {
                return byte != 0 ? value : T{};
            });
        }
        return mask;
    });
}

/// How bright the selected pixels show where their value has no brightness of its own, from 0 to 1. The default maxval
/// gives 1. Any other follows its place on its slider, but stays in sight however small it is.
double brightnessOfMaxval(const Report& report) {
    constexpr double faintest = 0.3;
    const StepReport& selection = report.selector();
    const Parameter* maxval = selection.step.operation->find(key::maxval);
    if (maxval == nullptr || selection.gave.kind == DataKind::Image ||
        selection.step.values[key::maxval] == maxval->defaultFor(report.selected))
        return 1;
    const double share = selection.step.values.number(key::maxval) / maxval->sliderFor(report.selected).highest;
    return std::lerp(faintest, 1.0, std::clamp(share, 0.0, 1.0));
}

/// What runs from black to white for a step's output.
Range shownRangeOf(const Report& report, std::size_t step) {
    const Range& range = report.steps[step].gave.range;
    if (step < report.selectorIndex() || range != report.selector().gave.range)
        return range;
    return {range.lowest, std::min(range.highest / brightnessOfMaxval(report), limits(Depth::F64).highest)};
}

} // namespace

Evaluation::Evaluation(Backend& backend, Backend& host, Recorder& recorder, Report report, Outputs outputs,
                       Request request)
    : m_backend(&backend), m_host(&host), m_recorder(&recorder), m_request(std::move(request)),
      m_report(std::move(report)), m_planes(std::move(outputs.planes)), m_original(std::move(outputs.original)),
      m_grey(std::move(outputs.grey)), m_objects(std::move(outputs.objects)), m_operands(std::move(outputs.operands)) {
    const bool endsWithSelector = m_planes[m_report.selectorIndex() + 1] == m_planes.back();
    const Source& source = m_request.source;
    std::shared_ptr<Plane>& reference = m_made[Picture::Reference];
    if (m_request.reference.image.isSame(source.image))
        reference = m_planes.front();
    else if (const Image expected = m_request.reference ? expectedResult() : Image(); !expected.empty())
        reference = std::make_shared<Plane>(expected);
    m_appearance = {source.range, shownRangeOf(m_report, m_report.steps.size() - 1),
                    endsWithSelector && m_report.selector().gave.isTruncated,
                    reference || (!m_request.reference && endsWithSelector && m_report.comparesWithHost()),
                    m_objects != nullptr};
    m_appearance.differences.lowest = m_request.tolerance;
    m_appearance.keepsSamples = m_report.steps.back().gave.kind == DataKind::Image;
    m_appearance.tintLevel = brightnessOfMaxval(m_report);
    m_made[Picture::NoDataMask] = m_planes.front()->noDataMask;
    m_appearance.hasNoData = static_cast<bool>(source.noData);
    if (const auto step = m_request.shownStep) {
        m_made[Picture::Step] = m_planes.at(*step + 1);
        m_appearance.stepRange = shownRangeOf(m_report, *step);
    }
}

/// The reference in the result's form, or nothing if it cannot have that. A mask that was saved with 8 bits or 1 bit
/// holds 255 for whatever the result's selected pixels hold.
Image Evaluation::expectedResult() {
    const Image& given = m_request.reference.image;
    Plane& result = *m_planes.back();
    Shape asBytes = result.shape();
    asBytes.depth = Depth::U8;
    const Content& content = m_report.steps.back().gave;
    const double selected = content.kind == DataKind::Mask ? content.maskValue
                            : content.kind == DataKind::Unknown && asBytes != result.shape()
                                ? selectedValueIn(result.onHost())
                                : 0;
    if (given.shape() == asBytes && selected != 0 && (selected != 255 || asBytes != result.shape())) {
        if (Image mask = withSelectedValue(given, result.shape().depth, selected); !mask.empty())
            return mask;
    }
    return given.shape() == result.shape() ? given : Image();
}

void Evaluation::extend(const std::function<void()>& more) {
    Recording recording(*m_recorder, Purpose::Chain);
    more();
    m_report.trace.append(recording.finish());
}

/// The kernel that draws takes pictures of one depth.
bool Evaluation::isShownByDevice() const {
    return m_backend->showsResults() && m_planes.back()->isOnDevice() &&
           std::ranges::all_of(m_report.steps,
                               [&](const StepReport& done) { return done.gave.shape.depth == m_report.shape.depth; });
}

Plane& Evaluation::planeOf(Picture picture) {
    if (picture <= Picture::Result)
        return *PerPicture<Plane*>{m_original.get(), m_planes.front().get(), &prepared(),
                                   m_planes.back().get()}[picture];
    std::shared_ptr<Plane>& made = m_made[picture];
    if (!made && picture == Picture::Reference) {
        made = std::make_shared<Plane>(selector().operation->onHost({prepared().onHost(), selector().values}));
    } else if (!made) {
        const Timed timed(*m_recorder, Event::Kind::Frame, "objects");
        const ObjectStyle style{picture == Picture::Outlines, m_request.source.robustRange};
        made = runOnObjects(*m_backend, paintingStep(m_report.steps.back().step.values, style),
                            style.outlines ? &planeUnderOutlines() : nullptr)
                   .plane;
    }
    return *made;
}

Plane& Evaluation::planeUnderOutlines() {
    if (colourChannels(m_original->shape()) == 3)
        return *m_original;
    if (!m_colours && !m_request.source.colours.empty())
        m_colours = std::make_shared<Plane>(m_request.source.colours);
    return m_colours ? *m_colours : *m_grey;
}

Frame Evaluation::frame(const View& view) {
    Frame frame{view, sceneFor(view, m_appearance)};
    PerPicture<Plane*> planes{};
    for (const Picture picture : picturesOf(frame.scene))
        planes[picture] = &planeOf(picture);
    const Timed timed(*m_recorder, Event::Kind::Frame, "frame");
    for (const Picture picture : picturesOf(frame.scene)) {
        if (view.geometry.scale() >= Frame::valueScale)
            frame.values[picture] = planes[picture]->part(view.geometry.visible());
    }
    frame.pixels = viewer().draw(frame.scene, view.geometry, planes);
    return frame;
}

Image Evaluation::thumbnail(std::size_t card, int side, const Range& contrast, bool mustBeQuick) {
    constexpr std::size_t mostPaintedPixels = std::size_t{32} << 20;
    const bool showsObjects = m_objects && card + 1 == m_planes.size() &&
                              m_report.shape.pixels() <= mostPaintedPixels &&
                              (!mustBeQuick || m_made[Picture::Objects]);
    if (!m_planes.at(card))
        return {};
    Plane& plane = showsObjects ? planeOf(Picture::Objects) : card == 0 ? *m_original : *m_planes[card];
    const Shape& shape = plane.shape();
    const bool isOnDevice = card > 0 && plane.isOnDevice() && m_backend->showsResults();
    if (mustBeQuick && isOnDevice && (shape.depth != m_report.shape.depth || !isShownByDevice()))
        return {};

    const Range range = showsObjects ? limits(Depth::U8)
                        : card == 0  ? m_appearance.sourceRange
                                     : shownRangeOf(m_report, card - 1);
    FrameGeometry geometry = FrameGeometry::ofWhole(shape, side);
    geometry.isSampled = true;
    const Scene scene{{{Picture::Step, range == m_appearance.sourceRange ? contrast : range}, geometry.covered}};
    const Timed timed(*m_recorder, Event::Kind::Frame, "thumbnail");
    if (isOnDevice) {
        PerPicture<Plane*> planes{};
        planes[Picture::Step] = &plane;
        return m_backend->draw(scene, geometry, planes);
    }
    PerPicture<Image> pictures;
    pictures[Picture::Step] = plane.onHost();
    Image pixels(geometry.shape());
    renderNearest(scene, geometry, pictures, pixels);
    return pixels;
}

PerPicture<Image> Evaluation::picturesOnHost(ViewMode mode) {
    std::vector wanted = picturesOf(sceneFor({mode}, m_appearance));
    wanted.insert(wanted.end(), {Picture::Original, Picture::Source, Picture::Prepared, Picture::Result});
    if (m_made[Picture::Step])
        wanted.push_back(Picture::Step);
    PerPicture<Image> pictures;
    for (const Picture picture : wanted)
        pictures[picture] = planeOf(picture).onHost();
    return pictures;
}

std::size_t Evaluation::objectAt(int x, int y) {
    const Step picking = pickingStep(m_report.steps.back().step.values, x, y);
    return m_objects ? static_cast<std::size_t>(runOnObjects(*m_backend, picking).plane->download().at(0, 0)) : 0;
}

bool Evaluation::isMask() {
    const DataKind kind = m_report.steps.back().gave.kind;
    return kind == DataKind::Mask || (kind == DataKind::Unknown && maskValueOf(m_planes.back()->onHost()));
}

void Evaluation::requireMask() {
    Content result = m_report.steps.back().gave;
    if (isMask())
        result.kind = DataKind::Mask;
    if (const std::string why = whyUnfit({.kind = DataKind::Mask}, result); !why.empty())
        throw Error("finding objects " + why);
}

std::shared_ptr<const Table> Evaluation::runs() {
    requireMask();
    auto connectivity = Connectivity::Corners;
    for (const StepReport& done : m_report.steps)
        connectivity = done.step.values.has(key::connectivity) ? connectivityOf(done.step.values) : connectivity;
    const Timed timed(*m_recorder, Event::Kind::Analysis, "runs");
    return runOnObjects(*m_backend, runsStep(connectivity)).found.table;
}

std::shared_ptr<Plane> Evaluation::labelPlane(Connectivity connectivity) {
    requireMask();
    return runOnObjects(*m_backend, idsStep(connectivity)).plane;
}

void Evaluation::measure(const Step& step) {
    requireMask();
    m_grey = m_grey ? m_grey : greyOf(m_planes.front());
    m_objects = runOnObjects(*m_backend, step).found.table;
}

Image Evaluation::overlay() {
    if (!m_objects)
        throw Error("there are no objects to outline");
    return planeOf(Picture::Outlines).download();
}

Score Evaluation::score() {
    const Truth& truth = *m_request.reference.truth;
    truth.requireSizeOf(m_planes.back()->shape());
    return scoreOf(*runs(), truth, m_request.source.noData.mask);
}

PixelValues Evaluation::sample(int x, int y) const {
    const Plane& opened = *m_planes.front();
    return {samplesAt(opened, x, y), &prepared() == &opened ? std::vector<double>() : samplesAt(prepared(), x, y),
            samplesAt(*m_planes.back(), x, y),
            m_made[Picture::Reference] ? samplesAt(*m_made[Picture::Reference], x, y) : std::vector<double>()};
}

void Evaluation::countPlots(const Operation& plotted, int count) {
    Plane& input = prepared();
    while (std::ssize(input.plots) < count) {
        const Timed timed(*m_recorder, Event::Kind::Analysis, "histogram");
        const Step step{&plotted, {{plotted.parameters.front().name, 1.0 * input.plots.size()}}};
        const std::shared_ptr<Plane> axis = m_backend->run({step, input}).plane;
        axis->noDataMask = input.noDataMask;
        input.plots.push_back(PlaneSamples(*m_backend, *m_recorder, *axis, {}).counted());
    }
    m_report.plots = input.plots;
}

void Evaluation::countHistogram() {
    const Presentation& shown = presentationOf(*selector().operation);
    if (shown.plotted != nullptr)
        countPlots(*shown.plotted, shown.plots);
    if (shown.plots == 0 || shown.plotted != nullptr)
        return;
    PlaneSamples samples(*m_backend, *m_recorder, prepared(), selector().values);
    std::optional<Timed> timed;
    if (!samples.isCounted())
        timed.emplace(*m_recorder, Event::Kind::Analysis, "histogram");
    m_report.histogram = samples.counted();
}

Histogram Evaluation::histogramWithin(const Range& range) {
    const PlaneSamples samples(*m_host, *m_recorder, prepared(), selector().values);
    return prepared().validSamplesIn(samples.region()).countWithin(range);
}

std::size_t Evaluation::validSamples() const {
    const Shape& shape = m_planes.back()->shape();
    return shape.samples() - m_report.noDataPixels * shape.channels;
}

std::optional<double> Evaluation::knownShare() const {
    const Values& values = selector().values;
    const Content& result = m_report.steps.back().gave;
    if (!m_report.histogram || !m_report.selectsByThresh() || m_report.comparesWithHost() || values.has(key::region) ||
        Histogram::isBinned(m_report.selected.shape.depth) ||
        m_planes[m_report.selectorIndex() + 1] != m_planes.back() ||
        (result.kind != DataKind::Image && result.maskValue == 0) || validSamples() == 0)
        return std::nullopt;
    const Histogram& histogram = m_report.histogram->histogram;
    const double first = std::clamp(values.number(key::thresh) - histogram.range.lowest + 1, 0.0,
                                    static_cast<double>(histogram.counts.size()));
    const std::size_t above = std::accumulate(histogram.counts.begin() + static_cast<std::ptrdiff_t>(first),
                                              histogram.counts.end(), std::size_t{0});
    return static_cast<double>(selectsUpToThresh(values) ? validSamples() - above : above) /
           static_cast<double>(validSamples());
}

std::optional<std::size_t> Evaluation::countSelectedSamples() {
    const Content& content = m_report.steps.back().gave;
    const Values& values = selector().values;
    const Timed timed(*m_recorder, Event::Kind::Analysis, "share");
    if (content.kind != DataKind::Image && content.kind != DataKind::Labels) {
        Plane& result = *m_planes.back();
        if (const std::optional<std::size_t> packed =
                content.kind == DataKind::Mask ? m_backend->countPacked(result) : std::nullopt)
            return packed;
        const std::size_t above =
            (result.isOnHost() ? *m_host : viewer()).countAbove(result, std::min(0.0, content.maskValue));
        return content.maskValue < 0 ? validSamples() - above : above;
    }
    if (!m_planes[m_report.selectorIndex()] || !m_planes[m_report.selectorIndex() + 1])
        return std::nullopt;
    if (m_report.selectsByThresh()) {
        const std::size_t above = viewer().countAbove(prepared(), values.number(key::thresh));
        return selectsUpToThresh(values) ? validSamples() - above : above;
    }
    // With any other rule, only the result shows which pixels meet it.
    if (!values.has(key::maxval) || writtenMaxval(values, prepared().shape().depth) <= 0)
        return std::nullopt;
    return viewer().countAbove(*m_planes[m_report.selectorIndex() + 1], 0);
}

std::optional<double> Evaluation::selectedShare() {
    if (const std::optional<double> known = knownShare())
        return known;
    const std::optional<std::size_t> selected = countSelectedSamples();
    return selected && validSamples() > 0
               ? std::optional(static_cast<double>(*selected) / static_cast<double>(validSamples()))
               : std::nullopt;
}

} // namespace umatscope
