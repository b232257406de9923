#include "engine/check/DeviceCheck.h"

#include "engine/check/SampleChains.h"
#include "engine/check/Trial.h"
#include "engine/platform/Error.h"
#include "engine/recipe/OperationTable.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

/// The long sides pass 65,535, where drivers have ended loops and cut launches short.
constexpr std::array<Shape, 5> shapes{{{1, 1}, {67, 31}, {70'001, 3}, {3, 70'001}, {1100, 900}}};

Source sourceOf(Shape shape, int channels, Depth depth) {
    shape.channels = channels;
    shape.depth = depth;
    return randomImage(shape);
}

std::string textOf(const Shape& shape) {
    return fmt::format("{} x {} {}{}", shape.width, shape.height, name(shape.depth),
                       shape.channels == 1 ? "" : " colour");
}

std::string textOf(const Chain& chain) {
    std::string text;
    for (const Step& step : chain.steps()) {
        for (const auto& [parameter, value] : step.values.entries())
            text += fmt::format(", {} {}", parameter, valueText(value));
    }
    return text;
}

void note(CheckedJob& job, const Verdict& verdict, const std::string& title) {
    job.cases += verdict.wasCompared ? 1 : 0;
    if (!verdict.disagreement.empty())
        job.failures.push_back(title + ": " + verdict.disagreement);
}

CheckedJob checkOperation(Engine& engine, const std::string& device, const Operation& operation) {
    CheckedJob job{operation.name};
    Dice dice(1);
    const auto check = [&](int variant, int channels, Depth depth) {
        for (const Shape& shape : shapes) {
            const Source source = sourceOf(shape, channels, depth);
            const Chain chain = sampleChain(operation, variant, source.stepInput(), dice);
            note(job, tryChain(engine, {source, chain, device}), textOf(source.image.shape()) + textOf(chain));
        }
    };
    for (int variant = 0; variant < variantsOf(operation); ++variant)
        check(variant, 1, Depth::U8);
    for (int variant = 0; variant < std::ssize(allDepths); ++variant)
        check(variant, variant % 3 == 0 ? 3 : 1, allDepths.at(variant));
    return job;
}

/// At that scale from the top left corner, in a frame that the image covers.
FrameGeometry geometryOf(const Shape& shape, double scale) {
    const auto side = [&](int pixels) { return std::clamp(static_cast<int>(pixels * scale), 1, 300); };
    const Rect whole{0, 0, side(shape.width), side(shape.height)};
    return {whole.width, whole.height, {0, scale, shape.width}, {0, scale, shape.height}, whole};
}

CheckedJob checkFrames(Engine& engine, const std::string& device) {
    CheckedJob job{"frame"};
    for (const Depth depth : {Depth::U8, Depth::U16, Depth::F32}) {
        for (const Shape& shape : shapes) {
            const Source source = sourceOf(shape, 1, depth);
            const std::string title = textOf(source.image.shape());
            try {
                const Request request{source, Chain(), device};
                Evaluation run = engine.evaluator.evaluate(request);
                for (const double scale : {200.0 / std::max(shape.width, shape.height), 3.0}) {
                    for (const ViewMode mode : {ViewMode::Tint, ViewMode::SideBySide})
                        note(job, tryFrame(run, {mode, geometryOf(shape, scale)}),
                             fmt::format("{} at {:.3g}", title, scale));
                }
            } catch (const Error& error) {
                if (!hasDeclined(error))
                    note(job, {error.what()}, title);
            }
        }
    }
    return job;
}

CheckedJob checkColours(Engine& engine, const std::string& device) {
    CheckedJob job{"colour"};
    for (const Shape& shape : {Shape{2, 2, 3}, Shape{70, 34, 3}, Shape{1100, 900, 3}}) {
        const Yuv frame{
            randomImage(Yuv::planesFor(shape.width, shape.height)), shape, {16, 9539, 13075, -3209, -6660, 16525}};
        for (const Channel channel : {Channel::Grey, Channel::Blue}) {
            try {
                // This threshold lets every sample through.
                Request request{Source(frame, channel), Chain(), device};
                request.chain.selector().values = {{key::type, "tozero"}, {key::thresh, 0.0}};
                const std::size_t wrong = countDifferences(engine.evaluator.evaluate(request).download(),
                                                           selectChannel(frame.toRgb(), channel));
                note(job, {wrong > 0 ? fmt::format("{} pixels differ", wrong) : ""}, textOf(shape));
            } catch (const Error& error) {
                note(job, {error.what()}, textOf(shape));
            }
        }
    }
    return job;
}

/// From its second image on, such a chain is queued whole, with Otsu's value and the counts on the device.
CheckedJob checkQueuedChain(Engine& engine, const std::string& device) {
    CheckedJob job{"queued chain"};
    Chain chain = selecting({{key::method, "otsu"}});
    for (const char* step : {"open", "min-area", "objects"})
        chain.add({findOperation(step)});
    for (const Depth depth : {Depth::U8, Depth::S16}) {
        for (const Shape& shape : {shapes[1], shapes[1], shapes.back(), shapes.back()}) {
            const Source source = sourceOf(shape, 1, depth);
            note(job, tryChain(engine, {source, chain, device}), textOf(source.image.shape()));
        }
    }
    return job;
}

} // namespace

void checkDevice(Engine& engine, const std::string& device, const std::function<void(const CheckedJob&)>& onChecked) {
    for (const Operation& operation : operations()) {
        if (operation.hasHostVersion())
            onChecked(checkOperation(engine, device, operation));
    }
    onChecked(checkQueuedChain(engine, device));
    onChecked(checkColours(engine, device));
    onChecked(checkFrames(engine, device));
}

} // namespace umatscope
