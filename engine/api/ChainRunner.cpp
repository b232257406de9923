#include "engine/api/ChainRunner.h"

#include "engine/api/Runtime.h"
#include "engine/base/Text.h"
#include "engine/ops/colour/Channels.h"
#include "engine/recipe/Consistency.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

/// Lets a Document read pixels that are in no file.
class OneFrame : public Footage {
public:
    explicit OneFrame(Image image) : m_image(std::move(image)) {}
    Decoded read(int /*page*/, const FrameWish& /*wish*/, const std::stop_token& /*stop*/) override {
        return {m_image};
    }

private:
    Image m_image;
};

/// The source with no more than so many frames before it.
std::shared_ptr<const Source> withFramesBefore(Source source, int frames) {
    source.previous = source.previous && frames > 0 ? withFramesBefore(*source.previous, frames - 1) : nullptr;
    return std::make_shared<const Source>(std::move(source));
}

/// The same source with no pixels on a device, so that another one can use it.
std::shared_ptr<const Source> onHost(const Source& source) {
    Source moved = source;
    if (source.resident) {
        Image pixels(source.image.shape());
        copyPixels(source.resident->download(), pixels);
        moved.image = moved.original = pixels;
        moved.resident.reset();
    }
    moved.previous = source.previous ? onHost(*source.previous) : nullptr;
    return std::make_shared<const Source>(std::move(moved));
}

} // namespace

ChainRunner::ChainRunner(Engine& engine, const ChainOrder& order)
    : m_engine(engine), m_order(order), m_reading(order.recipe.reading()), m_unmeasured(order.recipe.chain),
      m_idleNotices(idleNotices(order.recipe)),
      m_link(std::make_shared<ChainResult::Link>(
          ChainResult::Link{{&objectsOperation(), order.recipe.chain.row.back().withDefaults({})}, order.colours})),
      m_evaluator(engine.devices, engine.cache, engine.winners, engine.recorder) {
    m_unmeasured.remove(Stage::Measure);
    m_reading.pagesBack = 0;
}

/// An image that lies on a device stays there, unless the chain asks for the host or for more than that device has.
Backend& ChainRunner::backendFor(const Shape& shape, bool hasNoData, const CallerImage* image,
                                 std::vector<std::string>& notices) {
    const Needs needs = Evaluator::needsOf(m_order.recipe.chain, shape, hasNoData);
    if (image != nullptr && image->isOnDevice() && lowered(m_order.recipe.device) != "host") {
        if (DeviceBackend& own = image->backendIn(m_engine); !needs.doubles || own.info().hasFp64)
            return own;
    }
    return m_engine.devices.choose(m_order.recipe.device, needs, notices);
}

/// The caller may change its image before a result is asked for its objects, so the source is always a copy.
Source ChainRunner::residentSource(const CallerImage& image, DeviceBackend& backend) {
    DeviceResources& resources = backend.resources();
    std::shared_ptr<UMat> mat;
    if (!image.isOnDevice()) {
        mat = resources.lease(image.shape());
        mat->upload(image.pixels());
    }
    if (!mat || image.shape().channels > 1)
        mat = takeChannel(resources, mat ? *mat : image.matOn(backend), m_reading.channel, m_order.colours);
    const Shape shape = mat->shape();
    const auto plane = std::make_shared<Plane>(std::move(mat), resources.poolFor(shape));

    if (m_reading.within &&
        (m_outside.backend != &backend || m_outside.noData.mask.shape() != Shape{shape.width, shape.height})) {
        const Image mask = m_reading.within.addOutside({}, shape, false);
        m_outside = {&backend, Source(mask, {}, {mask}).noData, std::make_shared<Plane>(mask)};
    }
    plane->noDataMask = m_outside.plane;
    Source source(plane, shape.depth == Depth::U8 ? limits(Depth::U8) : backend.rangeOf(*plane), m_outside.noData);
    source.measurand.pixelSize = m_reading.pixelSize;
    return source;
}

Source ChainRunner::sourceOf(const CallerImage& image, Backend& backend, std::vector<std::string>& notices) {
    Reading reading = m_reading;
    // An image of one channel is the band that the caller has taken from the file.
    if (image.shape().channels == 1)
        reading.band.clear();
    if (auto* device = dynamic_cast<DeviceBackend*>(&backend);
        device != nullptr && reading.band.empty() && reading.measured.empty() && !reading.noData.value &&
        (image.shape().channels < 3 || !m_unmeasured.mayTakeColours()) &&
        takesOnDevice(image.shape(), reading.channel) && (!image.isOnDevice() || device == &image.backendIn(m_engine)))
        return residentSource(image, *device);

    const bool swaps = image.shape().channels >= 3 && m_order.colours == ColourOrder::Bgr;
    const Image pixels = swaps && !image.isOnDevice() ? image.pixels() : image.copy(m_engine);
    Document document{"the image",
                      std::make_shared<ImageSource>(
                          "the image", std::make_unique<OneFrame>(swaps ? withRedAndBlueSwapped(pixels) : pixels))};
    document.select(document.decode(reading), reading);
    std::ranges::move(document.notices(), std::back_inserter(notices));
    return document.source;
}

Evaluation ChainRunner::evaluate(Source source, Backend& backend, std::vector<std::string>& notices) {
    if (const auto& [previous, home] = m_previous; previous && previous->image.shape() == source.image.shape())
        source.previous = home == &backend ? previous : onHost(*previous);
    else if (previous)
        notices.emplace_back("The frame before has another size or depth, so this frame stands in for it.");
    Evaluation evaluation = m_evaluator.evaluate(
        {.source = source,
         .chain = std::exchange(m_link->wereObjectsWanted, false) ? m_order.recipe.chain : m_unmeasured,
         .keepsOnlyResult = true,
         .mayBeBlank = true,
         .backend = &backend});
    requireKnownValues(evaluation.report());
    if (const int back = m_unmeasured.pagesBack(); back > 0)
        m_previous = {withFramesBefore(std::move(source), back - 1), &backend};
    return evaluation;
}

ChainResult ChainRunner::runOn(Backend& backend, const std::function<Source(Backend&)>& sourceFor,
                               std::vector<std::string>& notices) {
    std::optional<Evaluation> evaluation;
    try {
        runAndStore(m_engine, [&] { evaluation = evaluate(sourceFor(backend), backend, notices); });
    } catch (const Error& error) {
        if (!error.details().needsOtherDevice || !m_order.recipe.device.empty() || m_unmeasured.takesSource() ||
            &backend == &m_engine.devices.host())
            throw;
        notices.push_back(fmt::format("On {}: {}, so it runs on the host.", backend.info().name, error.what()));
        return runOn(m_engine.devices.host(), sourceFor, notices);
    }
    Report& report = evaluation->report();
    report.notices.insert(report.notices.begin(), notices.begin(), notices.end());
    report.noteUnwritten();
    std::ranges::copy(m_idleNotices, std::back_inserter(report.notices));
    std::ranges::move(m_engine.takeNotices(), std::back_inserter(report.notices));
    return {m_engine, std::move(*evaluation), m_link};
}

ChainResult ChainRunner::run(const CallerImage& image) {
    std::vector<std::string> notices;
    Backend& chosen = backendFor(image.shape(), m_reading.within || m_reading.noData.value, &image, notices);
    return runOn(
        chosen, [&](Backend& backend) { return sourceOf(image, backend, notices); }, notices);
}

ChainResult ChainRunner::runFile(const Path& path, int page) {
    Reading reading = m_order.recipe.reading();
    reading.page = page;
    std::error_code ignored;
    const auto written = last_write_time(path, ignored);
    Document document = std::exchange(m_openFile.first, {});
    if (!document.file || document.path != path || m_openFile.second != written)
        document = {path, std::make_shared<ImageSource>(openPlainFile(path))};
    document.select(document.decode(reading), reading);
    if (document.decoded.pages > 1)
        m_openFile = {document, written};
    std::vector<std::string> notices = document.notices(m_order.recipe.options().find(key::thresh));
    // The page before is the file's own.
    m_previous = {};
    Backend& chosen = backendFor(document.shape(), static_cast<bool>(document.source.noData), nullptr, notices);
    ChainResult result = runOn(
        chosen, [&](Backend&) { return document.source; }, notices);
    result.pages = document.decoded.pages;
    return result;
}

} // namespace umatscope
