#include "engine/capture/BufferView.h"

#include "engine/base/Memory.h"
#include "engine/image/Bgr.h"
#include "engine/ops/TypeNames.h"
#include "engine/trace/BuildOptions.h"

#include <CL/opencl.hpp>

#include <climits>
#include <cmath>
#include <cstring>
#include <map>
#include <set>

namespace umatscope {
namespace {

std::optional<std::size_t> intAt(const Capture& capture, std::size_t index) {
    std::int32_t value = -1;
    if (index < capture.arguments.size() && capture.arguments[index].kind == Capture::Passed::Kind::Bytes &&
        capture.arguments[index].bytes.size() == sizeof(value))
        std::memcpy(&value, capture.arguments[index].bytes.data(), sizeof(value));
    return value >= 0 ? std::optional<std::size_t>(value) : std::nullopt;
}

/// The first of those defines that has a value.
std::string_view firstDefined(const BuildOptions& options, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
        if (const auto value = definedValue(name, options); value && !value->empty())
            return *value;
    }
    return {};
}

void guessType(BufferView& view, const BuildOptions& options, bool isWritten) {
    const std::string_view type = isWritten
                                      ? firstDefined(options, {"dstT1", "dstT", "DT", "T1", "T", "depth", "DEPTH"})
                                      : firstDefined(options, {"srcT1", "srcT", "T1", "T", "depth", "DEPTH"});
    // OpenCV's depth codes are in the order of ours.
    for (const Depth depth : allDepths) {
        if (type.substr(0, type.find_first_of("0123456789")) == openClType(depth) ||
            type == std::to_string(static_cast<int>(depth)))
            view.depth = depth;
    }
    const std::string_view channels = isWritten ? firstDefined(options, {"dcn", "DCN", "cn", "CN"})
                                                : firstDefined(options, {"scn", "SCN", "cn", "CN"});
    if (channels.size() == 1 && channels >= "1" && channels <= "4")
        view.channels = channels.front() - '0';
    if (view.step % (view.channels * sampleBytes(view.depth)) != 0)
        std::tie(view.depth, view.channels) = std::pair(Depth::U8, 1);
}

bool isStepOrOffset(const Capture& capture, std::size_t index) {
    const auto follows = [&](std::size_t distance) {
        return index >= distance && capture.arguments[index - distance].kind == Capture::Passed::Kind::Memory;
    };
    return index < capture.arguments.size() && (follows(1) || follows(2));
}

/// OpenCV's buffers are larger than their images. The rows are the first of the later ints, or else of the earlier
/// ones, that comes with fitting columns and fills most of the buffer.
int guessRows(const Capture& capture, const BufferView& view, std::size_t size) {
    const std::size_t most = (size - view.offset) / view.step;
    for (std::size_t distance = 3; distance < capture.arguments.size(); ++distance) {
        const std::size_t i = (view.argument + distance) % capture.arguments.size();
        const auto rows = intAt(capture, i);
        const auto isColumns = [&](std::size_t index) {
            const auto columns = intAt(capture, index);
            return (index > view.argument + 2 || !isStepOrOffset(capture, index)) && columns > 0U &&
                   view.step % *columns == 0;
        };
        if (rows > most * 3 / 4 && rows <= most && (isColumns(i + 1) || isColumns(i - 1)))
            return static_cast<int>(*rows);
    }
    return static_cast<int>(most);
}

/// One define can stand for the channels of all of a kernel's images, or for none but the first. Where the kernel takes
/// that first image's width, an image of its height is as wide, unless the kernel takes its own width too.
void matchChannels(const Capture& capture, std::vector<BufferView>& views) {
    std::set<std::size_t> sizes;
    for (std::size_t i = 0; i < capture.arguments.size(); ++i)
        sizes.insert(isStepOrOffset(capture, i) ? 0 : intAt(capture, i).value_or(0));
    const auto hasNamedWidth = [&](const BufferView& view) { return sizes.contains(view.shape().width); };
    if (views.empty() || !views[0].followsConvention || views[0].channels == 1 || !hasNamedWidth(views[0]))
        return;
    for (BufferView& view : views) {
        const std::size_t plane = views[0].shape().width * sampleBytes(view.depth);
        if (view.followsConvention && view.rows == views[0].rows && !hasNamedWidth(view) && view.step % plane == 0 &&
            view.step / plane <= 4)
            view.channels = static_cast<int>(view.step / plane);
    }
}

/// Samples that we have no depth for, such as halves, are shown as their bytes.
BufferView viewOfImage(const ImageForm& form, std::size_t argument) {
    static const std::map<std::uint64_t, Depth> depths{
        {CL_SNORM_INT8, Depth::S8},      {CL_SIGNED_INT8, Depth::S8},     {CL_UNORM_INT16, Depth::U16},
        {CL_UNSIGNED_INT16, Depth::U16}, {CL_SNORM_INT16, Depth::S16},    {CL_SIGNED_INT16, Depth::S16},
        {CL_SIGNED_INT32, Depth::S32},   {CL_UNSIGNED_INT32, Depth::S32}, {CL_FLOAT, Depth::F32}};
    const auto known = depths.find(form.channelType);
    const Depth depth = known != depths.end() ? known->second : Depth::U8;
    const std::uint64_t channels = form.pixelBytes / sampleBytes(depth);
    return {.buffer = form.buffer,
            .argument = argument,
            .step = form.region[0] * form.pixelBytes,
            .rows = static_cast<int>(form.region[1] * form.region[2]),
            .depth = depth,
            .channels = channels >= 1 && channels <= 4 ? static_cast<int>(channels) : 1,
            .followsConvention = true,
            .isBgr = form.channelOrder == CL_BGRA};
}

} // namespace

Shape BufferView::shape() const {
    return {static_cast<int>(std::max<std::size_t>(1, step / (channels * sampleBytes(depth)))), rows, channels, depth};
}

Image BufferView::imageOf(std::string_view bytes) const {
    Image image(shape());
    for (int y = 0; y < rows && offset + y * step < bytes.size(); ++y)
        bytes.copy(reinterpret_cast<char*>(image.rowData(y)), image.shape().rowBytes(), offset + y * step);
    if (isBgr && channels >= 3)
        swapRedAndBlue(image);
    return image;
}

std::vector<BufferView> guessViews(const Capture& capture) {
    std::vector<BufferUse> uses;
    uses.reserve(capture.buffers.size());
    for (const Capture::Buffer& buffer : capture.buffers)
        uses.push_back({buffer.before.size(), !buffer.changed.empty()});
    return guessViews(capture, uses);
}

std::vector<BufferView> guessViews(const Capture& capture, std::span<const BufferUse> uses) {
    const BuildOptions options = splitOptions(capture.options);
    std::vector<BufferView> views;
    for (std::size_t i = 0; i < capture.arguments.size(); ++i) {
        const Capture::Passed& argument = capture.arguments[i];
        if (argument.kind != Capture::Passed::Kind::Memory ||
            std::ranges::count(views, argument.number, &BufferView::buffer) > 0)
            continue;
        if (const ImageForm* form = capture.formOf(argument.number)) {
            views.push_back(viewOfImage(*form, i));
            continue;
        }
        const auto [size, isWritten] = uses[argument.number];
        BufferView view{argument.number, i, intAt(capture, i + 2).value_or(size), intAt(capture, i + 1).value_or(0)};
        view.followsConvention = view.step > 0 && view.offset + view.step <= size;
        if (view.followsConvention) {
            view.rows = guessRows(capture, view, size);
            guessType(view, options, isWritten);
        } else {
            // Rows of whole pixels at every depth and channel count.
            view.offset = 0;
            view.step = roundUp(static_cast<std::size_t>(std::sqrt(size)) + 1, 96);
            view.rows = static_cast<int>(divideUp(size, view.step));
        }
        views.push_back(view);
    }
    matchChannels(capture, views);
    return views;
}

} // namespace umatscope
