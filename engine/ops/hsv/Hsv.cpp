#include "engine/ops/hsv/Hsv.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/Presentation.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "engine/platform/Error.h"
#include "kernels/Sources.h"

#include <algorithm>
#include <fmt/format.h>

namespace umatscope {
namespace {

constexpr int hues = 180;

template <class Convert>
Image mapColours(const Image& src, const Convert& convert) {
    Image dst({src.width(), src.height()});
    shareRows(src.height(), src.shape().rowBytes(), {}, [&](int y) {
        const std::uint8_t* colour = src.row<std::uint8_t>(y).data();
        for (std::uint8_t& out : dst.row<std::uint8_t>(y)) {
            out = convert(hsvOf(colour[0], colour[1], colour[2]));
            colour += 3;
        }
    });
    return dst;
}

void launch(const DeviceCall& call, const char* entry, std::string_view names, const KernelArg& own) {
    const auto program = call.cache.get(call.device(), {"hsv", sourceOf({kernels::hsv})}, {});
    Kernel kernel(*program, entry, names);
    kernel.args(KernelArg::ReadOnlyNoSize(call.src()), KernelArg::WriteOnly(call.dst()), own);
    runItems(kernel, divideUp(call.src().shape().width, 16) * call.src().shape().height);
}

Image selectOnHost(const HostCall& call) {
    const Image& src = call.src;
    const Values& values = call.values;
    const NumberList& bounds = values.list("hsv");
    const std::array outcomes = outcomesOf(values);
    return mapColours(src, [&](const std::array<int, 3>& hsv) {
        bool isWithin = true;
        for (std::size_t channel = 0; channel < hsv.size(); ++channel) {
            const bool isFromLow = hsv.at(channel) >= bounds[2 * channel];
            const bool isToHigh = hsv.at(channel) <= bounds[2 * channel + 1];
            isWithin = isWithin &&
                       (bounds[2 * channel] <= bounds[2 * channel + 1] ? isFromLow && isToHigh : isFromLow || isToHigh);
        }
        return saturate<std::uint8_t>(outcomes.at(isWithin ? 0 : 1));
    });
}

void selectOnDevice(const DeviceCall& call) {
    std::vector<KernelArg::Value> own;
    for (const double bound : call.values.list("hsv"))
        own.emplace_back(static_cast<int>(bound));
    for (const double outcome : outcomesOf(call.values))
        own.emplace_back(saturate<std::uint8_t>(outcome));
    launch(call, "in_hsv",
           "src src_step src_offset dst dst_step dst_offset rows cols *h1 *h2 *s1 *s2 *v1 *v2 within elsewhere",
           KernelArg::Constants(own));
}

/// Bounds that hold that colour and those that look like it.
NumberList boundsAround(const std::array<int, 3>& hsv) {
    const auto [hue, saturation, value] = hsv;
    const auto level = [](int wanted) { return std::clamp(wanted, 0, 255) * 1.0; };
    // Greys have no hue to speak of, and colours keep theirs from light to shade.
    if (saturation < 40 || value < 30)
        return {0, hues - 1, 0, value < 30 ? 255 : level(saturation + 30), level(value - 40), level(value + 40)};
    return {
        1.0 * ((hue + hues - 10) % hues), 1.0 * ((hue + 10) % hues), level(saturation / 2), 255, level(value / 2), 255};
}

/// Gives hue, saturation or value as an image, for their histograms.
const Operation& channelOperation() {
    static const Operation operation{
        .name = "hsv-channel",
        .parameters = {{.name = "channel"}},
        .gives =
            [](const Values&, Content input) {
                input.shape.channels = 1;
                return input;
            },
        .onHost =
            [](const HostCall& call) {
                return mapColours(call.src, [channel = call.values.whole("channel")](const std::array<int, 3>& hsv) {
                    return static_cast<std::uint8_t>(hsv.at(channel));
                });
            },
        .onDevice =
            [](const DeviceCall& call) {
                launch(call, "hsv_channel", "src src_step src_offset dst dst_step dst_offset rows cols channel",
                       KernelArg::Constant(call.values.whole("channel")));
            }};
    return operation;
}

void addCode(Listing& code, const Values& values, const Content& /*input*/) {
    const NumberList& bounds = values.list("hsv");
    const bool wraps = bounds[0] > bounds[1];
    const auto corners = [&](double firstHue, double lastHue) {
        return std::vector{fmt::format("{}, {}, {}", firstHue, bounds[2], bounds[4]),
                           fmt::format("{}, {}, {}", lastHue, bounds[3], bounds[5])};
    };
    code.note(wraps ? "Colour. The hue wraps around, which takes two ranges." : "Colour");
    code.add("hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)\nmask = cv2.inRange(hsv, ($1), ($2))",
             "cv::Mat hsv;\ncv::cvtColor(image, hsv, cv::COLOR_BGR2HSV);\ncv::inRange(hsv, cv::Scalar($1), "
             "cv::Scalar($2), mask);",
             corners(bounds[0], wraps ? 179 : bounds[1]));
    if (wraps)
        code.add("mask |= cv2.inRange(hsv, ($1), ($2))",
                 "cv::Mat fromZero;\ncv::inRange(hsv, cv::Scalar($1), cv::Scalar($2), fromZero);\nmask |= fromZero;",
                 corners(0, bounds[1]));
    addInversion(code, values);
}

} // namespace

Operation hsvOperation() {
    const Numbers levels{.range = {0, 255}, .step = 1};
    const Parameter bounds{
        .name = "hsv",
        .title = "HSV",
        .help = "Selects a colour by its hue, saturation and value. With H1 above H2 the hue wraps, for reds.",
        .domain =
            Intervals{{{"Hue", {.range = {0, hues - 1}, .step = 1}, true}, {"Saturation", levels}, {"Value", levels}},
                      "H1,H2,S1,S2,V1,V2",
                      "whole hues from 0 to 179, and S1 to S2 and V1 to V2 within 0 to 255"},
        .standardFor = [](const StepInput&) -> Value { return NumberList{0, hues - 1, 80, 255, 50, 255}; },
        .spokenName = "the colour"};
    return {
        .name = "hsv",
        .title = "Colour (HSV)",
        .help = "A range of colours. A click on the picture picks one.",
        .stage = Stage::Select,
        .parameters = {maskTypeParameter(), bounds, maxvalParameter()},
        .trigger = "hsv",
        .takes = {{.channels = 3, .depths = {Depth::U8}}},
        .gives = mergedMask,
        .presentation = presented(
            {.synonyms = "color colour hsv hue inrange",
             .summary =
                 [](const Values& values) { return values.word("type") + " within HSV " + valueText(values["hsv"]); },
             .brief = [](const Values& values) { return inversionMark(values) + "HSV " + valueText(values["hsv"]); },
             .code = addCode,
             .plots = 3,
             .plotted = &channelOperation(),
             .pick =
                 [](std::span<const double> colour) {
                     const auto level = [&](std::size_t channel) { return static_cast<int>(colour[channel]); };
                     return Values{{"hsv", boundsAround(hsvOf(level(0), level(1), level(2)))}};
                 }}),
        .onHost = selectOnHost,
        .onDevice = selectOnDevice};
}

std::array<int, 3> hsvOf(int red, int green, int blue) {
    // `share` of `whole` on a scale of `full`, with the factor rounded to 4096ths first.
    const auto scaled = [](int share, int whole, int full) {
        return whole == 0 ? 0 : (share * ((2 * 4096 * full + whole) / (2 * whole)) + 2048) >> 12;
    };
    const int value = std::max({red, green, blue});
    const int chroma = value - std::min({red, green, blue});
    const int sixths = value == red     ? green - blue
                       : value == green ? blue - red + 2 * chroma
                                        : red - green + 4 * chroma;
    return {(scaled(sixths, chroma, hues / 6) + hues) % hues, scaled(chroma, value, 255), value};
}

} // namespace umatscope
