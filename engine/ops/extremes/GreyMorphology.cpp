#include "engine/ops/extremes/GreyMorphology.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/extremes/Extremes.h"

namespace umatscope {
namespace {

/// The pixels of a row that one read of a wide element stands for.
constexpr int stretch = 8;

struct ElementBuffers {
    ScratchBuffer taps;
    ScratchBuffer stretchTaps;
    ScratchBuffer stretches;
    std::array<ScratchBuffer, 2> passes;
    ScratchBuffer eroded;
};

/// An element as the kernel `slide_element` takes it.
struct Taps {
    using Tap = std::array<std::int32_t, 2>;

    /// `places` has a row and a column for each pixel, in reading order.
    Taps(const NumberList& places, int channels, bool takesStretches) {
        std::vector<Tap> inStretches;
        std::vector<Tap> single;
        for (std::size_t first = 0, end = 0; first < places.size(); first = end) {
            int length = 0;
            for (; end < places.size() && places[end] == places[first] && places[end + 1] == places[first + 1] + length;
                 end += 2)
                ++length;
            const auto tapAt = [&](int pixel) {
                return Tap{static_cast<int>(places[first]), (static_cast<int>(places[first + 1]) + pixel) * channels};
            };
            const bool isLong = takesStretches && length >= stretch;
            for (int pixel = 0; pixel < length; ++pixel) {
                (isLong ? inStretches : single).push_back(tapAt(pixel));
                reach = std::max(reach, std::abs(tapAt(pixel)[1]));
                if (isLong && pixel % stretch == 0)
                    all.push_back(tapAt(std::min(pixel, length - stretch)));
            }
        }
        wide = static_cast<int>(all.size());
        covered = static_cast<int>(inStretches.size());
        all.insert(all.end(), inStretches.begin(), inStretches.end());
        all.insert(all.end(), single.begin(), single.end());
    }

    std::vector<Tap> all;
    int wide = 0;
    int covered = 0;
    int reach = 0;
};

/// Takes the `first` extreme, and of its result the `second`, tap by tap.
void slideElement(const DeviceCall& call, Program& program, const Element& element, Extreme first,
                  std::optional<Extreme> second, const cl::Buffer& dst) {
    const UMat& src = call.src();
    const Shape& shape = src.shape();
    const std::size_t bytes = src.step() * shape.height;
    NumberList row;
    for (int pixel = 0; pixel < stretch; ++pixel)
        row.insert(row.end(), {0, 1.0 * pixel});
    const Taps ofStretch(row, shape.channels, false);
    const Taps ofElement(element.taps, shape.channels, true);
    auto& buffers = call.states.get<ElementBuffers>();
    const int iterations = element.iterations;
    const int passes = second ? 2 * iterations : iterations;
    Kernel kernel(program, "slide_element",
                  "src stretches dst step rows samples taps count wide covered reach highest neutral");
    cl::Buffer from = src.buffer();
    for (int pass = 0; pass < passes; ++pass) {
        const bool isHighest = (pass < iterations ? first : *second) == Extreme::Highest;
        const auto slide = [&](const Taps& taps, ScratchBuffer& held, const cl::Buffer& to) {
            kernel.args(
                from, taps.wide > 0 ? buffers.stretches.buffer() : from, to, std::uint64_t{src.step()}, shape.height,
                static_cast<int>(shape.rowSamples()), held.filled(call.device(), std::as_bytes(std::span(taps.all))),
                static_cast<int>(taps.all.size()), taps.wide, taps.covered, taps.reach, isHighest ? 1 : 0,
                sampleArgument(shape.depth, isHighest ? limits(shape.depth).lowest : limits(shape.depth).highest));
            runItems(kernel, divideUp(shape.rowSamples(), 4) * shape.height, std::ssize(taps.all), call.stop);
            return to;
        };
        if (ofElement.wide > 0)
            slide(ofStretch, buffers.stretchTaps, buffers.stretches.reserve(call.device(), bytes));
        from = slide(ofElement, buffers.taps,
                     pass + 1 == passes ? dst : buffers.passes.at(pass % 2).reserve(call.device(), bytes));
    }
}

} // namespace

void deviceMorphology(const DeviceCall& call, GreyMorphology kind, const Element& element) {
    using enum GreyMorphology;
    const auto program = DeviceExtremes::programFor(call.cache, call.src());
    const auto filter = [&](Extreme first, std::optional<Extreme> second, const cl::Buffer& dst) {
        if (element.taps.empty())
            call.states.get<DeviceExtremes>().filter(*program, call.src(), element.box, first, second, dst, call.stop);
        else
            slideElement(call, *program, element, first, second, dst);
    };
    if (kind == Erode || kind == Dilate || kind == Gradient)
        filter(kind == Erode ? Extreme::Lowest : Extreme::Highest, {}, call.dst().buffer());
    else if (kind == Open || kind == TopHat)
        filter(Extreme::Lowest, Extreme::Highest, call.dst().buffer());
    else
        filter(Extreme::Highest, Extreme::Lowest, call.dst().buffer());
    if (kind < Gradient)
        return;

    cl::Buffer other = call.src().buffer();
    if (kind == Gradient) {
        other = call.states.get<ElementBuffers>().eroded.reserve(call.device(),
                                                                 call.src().step() * call.src().shape().height);
        filter(Extreme::Lowest, {}, other);
    }
    Kernel kernel(*program, "hat", "src dst vectors is_black");
    runItems(kernel.args(other, call.dst().buffer(), vectorsIn(call.src()), kind == TopHat ? 0 : 1),
             vectorsIn(call.src()));
}

Step greyMorphologyStep(GreyMorphology kind, const Element& element) {
    static const Operation operation{
        .name = "morphology", .onDevice = [](const DeviceCall& call) {
            const Values& values = call.values;
            deviceMorphology(call, static_cast<GreyMorphology>(values.whole("kind")),
                             {*values.find<Rect>("box"), values.list("taps"), values.whole("iterations")});
        }};
    return {&operation,
            {{"kind", 1.0 * static_cast<int>(kind)},
             {"box", element.box},
             {"taps", element.taps},
             {"iterations", 1.0 * element.iterations}}};
}

} // namespace umatscope
