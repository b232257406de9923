#include "engine/ops/nodata/NoDataMask.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/cache/ProgramCache.h"
#include "engine/ocl/Kernel.h"
#include "engine/ocl/Pieces.h"
#include "engine/ops/PixelWork.h"
#include "engine/ops/TypeNames.h"
#include "engine/ops/mask/DeviceMask.h"
#include "kernels/Sources.h"
#include <atomic>
#include <cstring>
#include <fmt/format.h>

namespace umatscope {

namespace {

/// Writers print the ends of a float's range with too few digits, as -3.4e38 or -3.40282e+38.
constexpr double nearTheEnd = 3.4e38;

template <class T>
bool isMarked(T sample, double noData) {
    if constexpr (std::is_floating_point_v<T>) {
        if (std::isnan(noData))
            return std::isnan(sample);
        if (sizeof(T) == 4 && std::isfinite(noData) && std::abs(noData) >= nearTheEnd)
            return std::isfinite(sample) && (noData < 0 ? -sample : sample) >= static_cast<T>(nearTheEnd);
        return sample == static_cast<T>(noData);
    }
    return sample == noData;
}

template <class T>
void markRow(std::span<const T> samples, double noData, std::span<std::uint8_t> noDataMask) {
    const std::size_t channels = samples.size() / noDataMask.size();
    // The usual case gets a loop that the compiler can take in vectors.
    if (const T exact = saturate<T>(noData); channels == 1 && exact == noData && std::abs(noData) < nearTheEnd) {
        for (std::size_t x = 0; x < samples.size(); ++x)
            noDataMask[x] |= samples[x] == exact ? 255 : 0;
        return;
    }
    for (std::size_t x = 0; x < noDataMask.size(); ++x) {
        std::size_t marked = 0;
        for (const T sample : samples.subspan(x * channels, channels))
            marked += isMarked(sample, noData) ? 1 : 0;
        if (marked >= (std::is_same_v<T, std::uint8_t> ? channels : 1))
            noDataMask[x] = 255;
    }
}

Image packedValid(const Image& image, const Image& noDataMask) {
    std::size_t count = 0;
    for (int y = 0; y < noDataMask.height(); ++y)
        count += countWhere(noDataMask.row<std::uint8_t>(y), std::logical_not());
    if (count == 0)
        return {};
    Image packed({static_cast<int>(count), 1, image.channels(), image.depth()});
    const std::size_t pixelBytes = image.shape().pixelBytes();
    std::byte* out = packed.rowData(0);
    for (int y = 0; y < noDataMask.height(); ++y) {
        forValidRuns(noDataMask.row<std::uint8_t>(y), [&](std::size_t first, std::size_t end) {
            out = std::copy(image.rowData(y) + first * pixelBytes, image.rowData(y) + end * pixelBytes, out);
        });
    }
    return packed;
}

template <class From, class To>
void stampRows(const Image& image, const Image& noDataMask, To value, Image& stamped) {
    const std::size_t channels = image.channels();
    inBands(image.height(), image.shape().rowBytes(), [&](int firstRow, int endRow) {
        for (int y = firstRow; y < endRow; ++y) {
            std::ranges::fill(stamped.row<To>(y), value);
            forValidRuns(noDataMask.row<std::uint8_t>(y), [&](std::size_t first, std::size_t end) {
                std::ranges::transform(image.row<From>(y).subspan(first * channels, (end - first) * channels),
                                       &stamped.row<To>(y)[first * channels],
                                       [](From sample) { return static_cast<To>(+sample); });
            });
        }
    });
}

/// Integers have no NaN.
double heldBy(Depth depth, double value) {
    return std::isnan(value) && !isFloat(depth) ? 0 : value;
}

void deviceStamp(const DeviceCall& call) {
    if (call.input.isPacked() && call.values.number("value") == 0) {
        call.giveMask(withoutNoData(call, *call.input.nonZero), call.maskValue);
        return;
    }
    const Shape& shape = call.dst().shape();
    BuildOptions options = sampleOptions(call.src().shape().depth);
    options.insert(options.end(), {"-D T2=" + openClType(shape.depth), fmt::format("-D CHANNELS={}", shape.channels)});
    const auto program = call.cache.get(call.device(), {"stamp", sourceOf({kernels::stamp})}, options);
    Kernel kernel(
        *program, "stamp",
        "src src_step src_offset no_data no_data_step no_data_offset dst dst_step dst_offset rows cols value");
    kernel.args(KernelArg::ReadOnlyNoSize(call.src()), KernelArg::ReadOnlyNoSize(call.otherMat()),
                KernelArg::WriteOnly(call.dst()),
                sampleArgument(shape.depth, heldBy(shape.depth, call.values.number("value"))));
    runItems(kernel.auxiliary(), divideUp(shape.rowSamples(), 16) * shape.height, 16);
}

} // namespace

Image findNoData(const Image& image, std::optional<double> noData, const Image& missing) {
    if (!noData)
        return missing;
    Image noDataMask({image.width(), image.height()});
    if (!missing.empty())
        copyPixels(missing, noDataMask);
    std::atomic<bool> hasAny = false;
    inBands(image.height(), image.shape().rowBytes(), [&](int first, int end) {
        for (int y = first; y < end; ++y) {
            visitDepth(image.depth(),
                       [&]<class T>(T) { markRow(image.row<T>(y), *noData, noDataMask.row<std::uint8_t>(y)); });
            if (!hasAny && countWhere(std::as_const(noDataMask).row<std::uint8_t>(y), std::identity()) > 0)
                hasAny = true;
        }
    });
    return hasAny ? noDataMask : Image();
}

Image validSamplesOfRows(const Image& image, const Image& noDataMask, int first, int end) {
    const Rect area{0, first, image.width(), end - first};
    return noDataMask.empty() ? image.view(area) : packedValid(image.view(area), noDataMask.view(area));
}

std::vector<Image> validSamples(const Image& image, const Image& noDataMask) {
    const std::size_t bandRows = divideUp(1 << 20, image.width());
    std::vector<Image> pieces(divideUp(image.height(), bandRows));
    inParallel(pieces.size(), [&](std::size_t band, std::size_t) {
        pieces[band] =
            validSamplesOfRows(image, noDataMask, static_cast<int>(band * bandRows),
                               static_cast<int>(std::min<std::size_t>(image.height(), (band + 1) * bandRows)));
    });
    std::erase_if(pieces, std::mem_fn(&Image::empty));
    return pieces;
}

Image hostStamp(const Image& image, const Image& noDataMask, double value, Depth depth) {
    Image stamped({image.width(), image.height(), image.channels(), depth});
    visitDepth(image.depth(), [&]<class From>(From) {
        visitDepth(depth, [&]<class To>(To) {
            stampRows<From>(image, noDataMask, saturate<To>(heldBy(depth, value)), stamped);
        });
    });
    return stamped;
}

Image withNoDataFrom(const Image& image, const Image& noDataMask, const Image& other, const Image& otherNoDataMask) {
    Image mended(image.shape());
    copyPixels(image, mended);
    const std::size_t pixelBytes = image.shape().pixelBytes();
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            if (noDataMask.row<std::uint8_t>(y)[x] != 0 &&
                (otherNoDataMask.empty() || otherNoDataMask.row<std::uint8_t>(y)[x] == 0))
                std::copy_n(other.rowData(y) + x * pixelBytes, pixelBytes, mended.rowData(y) + x * pixelBytes);
        }
    }
    return mended;
}

Step stampingStep(double value, Depth depth) {
    static const Operation operation{.name = "stamp",
                                     .gives =
                                         [](const Values& values, Content input) {
                                             input.shape.depth = static_cast<Depth>(values.whole("depth"));
                                             return input;
                                         },
                                     .onHost =
                                         [](const HostCall& call) {
                                             return hostStamp(call.src, call.other, call.values.number("value"),
                                                              static_cast<Depth>(call.values.whole("depth")));
                                         },
                                     .onDevice = deviceStamp};
    return {&operation, {{"value", value}, {"depth", 1.0 * static_cast<int>(depth)}}};
}

} // namespace umatscope
