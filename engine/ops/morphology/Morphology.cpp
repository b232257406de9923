#include "engine/ops/morphology/Morphology.h"

#include "engine/base/Parallel.h"
#include "engine/base/Text.h"
#include "engine/ocl/Pieces.h"
#include "engine/ocl/ScratchBuffer.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/Presentation.h"
#include "engine/ops/mask/DeviceMask.h"
#include "engine/ops/mask/HostMask.h"
#include "kernels/Sources.h"

#include <cmath>
#include <fmt/format.h>
#include <numeric>

namespace umatscope {
namespace {

// An erosion is a dilation of the inverted mask. So every kind is one or two dilations with an inversion in between.

constexpr bool erodesFirst(Morphology kind) {
    return kind == Morphology::Erode || kind == Morphology::Open;
}

constexpr int passesOf(Morphology kind) {
    return kind == Morphology::Open || kind == Morphology::Close ? 2 : 1;
}

HostMask dilated(const HostMask& mask, const std::vector<Span>& spans, const std::stop_token& stop) {
    const int width = mask.width();
    HostMask result(width, mask.height());
    shareRows(mask.height(), width, stop, [&](int y) {
        std::uint8_t* out = &result.pixels()[static_cast<std::size_t>(y) * width];
        std::vector<int> setBefore(width + 1);
        for (int row = 0; row < std::ssize(spans); ++row) {
            const std::ptrdiff_t seen = y + row - std::ssize(spans) / 2;
            if (seen < 0 || seen >= mask.height())
                continue;
            const std::span<const std::uint8_t> pixels = mask.row(static_cast<int>(seen));
            std::inclusive_scan(pixels.begin(), pixels.end(), setBefore.begin() + 1, std::plus(), 0);
            const auto [first, end] = spans[row];
            for (int x = 0; x < width; ++x)
                out[x] |= setBefore[std::min(x + end, width)] > setBefore[std::max(x + first, 0)] ? 1 : 0;
        }
    });
    return result;
}

template <Morphology kind>
Image onHost(const HostCall& call) {
    const std::vector<Span> spans = ellipseSpans(call.values.whole("size"));
    // Nothing spreads from the no-data pixels, as nothing does from beyond the image's edge.
    const auto spread = [&](const HostMask& from) {
        return dilated(call.other.empty() ? from : from.without(HostMask::ofNonZero(call.other)), spans, call.stop);
    };
    HostMask mask = HostMask::ofNonZero(call.src);
    for (int pass = 0; pass < passesOf(kind); ++pass)
        mask = erodesFirst(kind) == (pass == 0) ? spread(mask.inverted()).inverted() : spread(mask);
    return mask.toImage(call.src.depth(), call.maskValue);
}

struct SpanBuffer : ScratchBuffer {};

template <Morphology kind>
void onDevice(const DeviceCall& call) {
    const Device& device = call.device();
    const int size = call.values.whole("size");
    const std::size_t lanes = MaskLayout::lanesOn(device.info());
    const std::vector<Span> spans = ellipseSpans(size);
    const cl::Buffer element = call.states.get<SpanBuffer>().filled(device, std::as_bytes(std::span(spans)));
    PackedMask mask = call.bitsOf(call.input, {.inverts = erodesFirst(kind)});

    const auto program = call.cache.get(device, {"morphology", sourceOf({kernels::mask, kernels::morphology})},
                                        {fmt::format("-D LANES={}", lanes)});
    Kernel kernel(*program, "dilate", "src dst rows cols stride margin *size spans flip");
    for (int pass = 0; pass < passesOf(kind); ++pass) {
        // Nothing is to spread from the pixels that hold no data.
        const PackedMask from = withoutNoData(call, mask);
        const bool inverts = kind != Morphology::Dilate && (kind != Morphology::Open || pass != 1);
        mask = call.resources.leaseMask(call.input.shape());
        kernel.args(from.bits(), mask.bits(), mask.layout.arguments(), size, element, wordOf(inverts));
        runItems(kernel, mask.layout.words() / lanes, 6 * size * (size / 32 + 1), call.stop);
    }
    call.giveMask(mask, call.maskValue);
}

template <Morphology kind>
void addCode(Listing& code, const Values& values, const Content& /*input*/) {
    const Operation operation = morphologyOperation(kind);
    code.note(operation.title);
    code.call("mask", "morphologyEx", "mask, @, cv2.MORPH_$1, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, ($2, $2))",
              {raised(operation.name), valueText(values["size"])});
}

template <Morphology kind>
Operation describe(const char* name, const char* title, const char* help, const char* synonyms) {
    return {.name = name,
            .title = title,
            .help = help,
            .stage = Stage::Clean,
            .parameters = {{.name = "size",
                            .title = "Size",
                            .help = "The diameter of the disc, in pixels. An even one shifts the result, as in OpenCV.",
                            .domain = Numbers{.range = {1, 255}, .step = 1},
                            .standard = 3.0,
                            .slider = {1, 71},
                            .sliderStep = 2}},
            .takes = maskAndNoData(),
            .advise = adviseOddSize,
            .presentation = presented({.synonyms = synonyms, .code = addCode<kind>}),
            .takesQueuedInput = true,
            .onHost = onHost<kind>,
            .onDevice = onDevice<kind>};
}

} // namespace

Operation morphologyOperation(Morphology kind) {
    using enum Morphology;
    return std::array{
        describe<Erode>("erode", "Erode", "Shrinks the objects by a disc.", "shrink thin erosion morphology minimum"),
        describe<Dilate>("dilate", "Dilate", "Grows the objects by a disc.",
                         "grow expand thicken dilation morphology maximum"),
        describe<Open>("open", "Open", "Removes specks and bridges that the disc does not fit into.",
                       "opening clean despeckle specks noise morphology"),
        describe<Close>("close", "Close", "Fills gaps that the disc does not fit into.",
                        "closing join connect bridge gaps morphology")}
        .at(static_cast<std::size_t>(kind));
}

std::vector<Span> ellipseSpans(int size) {
    const int radius = size / 2;
    std::vector<Span> spans;
    for (int dy = -radius; dy < size - radius; ++dy) {
        const auto reach = static_cast<int>(std::lround(std::sqrt(radius * radius - dy * dy)));
        spans.push_back({-reach, std::min(reach + 1, size - radius)});
    }
    return spans;
}

} // namespace umatscope
