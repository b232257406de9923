#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "engine/ocl/ScratchBuffer.h"
#include "engine/ops/mask/DeviceMask.h"
#include "engine/ops/nodata/NoDataMask.h"
#include "kernels/Sources.h"

#include <cstring>
#include <fmt/format.h>

namespace umatscope {
namespace {

/// False if the row has no valid pixel.
bool fillRow(std::byte* row, std::size_t pixelBytes, std::span<const std::uint8_t> noDataMask) {
    std::size_t done = 0;
    const auto repeat = [&](std::size_t from, std::size_t first, std::size_t end) {
        for (std::size_t x = first; x < end; ++x)
            std::memcpy(row + x * pixelBytes, row + from * pixelBytes, pixelBytes);
    };
    forValidRuns(noDataMask, [&](std::size_t first, std::size_t end) {
        const std::size_t middle = done == 0 ? 0 : (done + first + 1) / 2;
        repeat(done - 1, done, middle);
        repeat(first, middle, first);
        done = end;
    });
    if (done > 0)
        repeat(done - 1, done, noDataMask.size());
    return done > 0;
}

/// For each row, the nearest that has a valid pixel. Without any such row, each stands for itself.
std::vector<int> nearestValidRows(const std::vector<int>& hasValid) {
    std::vector<int> valid;
    for (int y = 0; y < std::ssize(hasValid); ++y) {
        if (hasValid[y] != 0)
            valid.push_back(y);
    }
    std::vector<int> rows(hasValid.size());
    for (int y = 0; y < std::ssize(rows); ++y) {
        const auto below = std::ranges::lower_bound(valid, y);
        const bool takesAbove = below != valid.begin() && (below == valid.end() || y - *(below - 1) < *below - y);
        rows[y] = valid.empty() ? y : *(below - (takesAbove ? 1 : 0));
    }
    return rows;
}

Image fillOnHost(const HostCall& call) {
    Image filled(call.src.shape());
    copyPixels(call.src, filled);
    std::vector<int> hasValid(filled.height());
    for (int y = 0; y < filled.height(); ++y)
        hasValid[y] = fillRow(filled.rowData(y), filled.shape().pixelBytes(), call.other.row<std::uint8_t>(y)) ? 1 : 0;
    const std::vector<int> rows = nearestValidRows(hasValid);
    for (int y = 0; y < filled.height(); ++y)
        std::memmove(filled.rowData(y), filled.rowData(rows[y]), filled.shape().rowBytes());
    return filled;
}

struct FillBuffers {
    ScratchBuffer valid;
    ScratchBuffer neighbours;
    ScratchBuffer rows;
    /// The serial of the no-data mask for which the buffers were made, or 0.
    std::uint64_t serial = 0;
};

void fillOnDevice(const DeviceCall& call) {
    const Device& device = call.device();
    const Shape& shape = call.src().shape();
    const MaskLayout layout = MaskLayout::of(shape);
    auto& buffers = call.states.get<FillBuffers>();

    // Samples are only moved, so whole numbers of their size serve for floats too.
    constexpr std::array typeOfSize{"uchar", "ushort", "uint", "ulong"};
    const auto program =
        call.cache.get(device, {"fill", sourceOf({kernels::mask, kernels::fill})},
                       {fmt::format("-D T1={}", typeOfSize.at(std::countr_zero(sampleBytes(shape.depth)))),
                        fmt::format("-D CHANNELS={}", shape.channels)});
    if (std::exchange(buffers.serial, 0) != call.other->serial()) {
        pack(call.cache, call.otherMat(), {.inverts = true}, layout, buffers.valid.reserve(device, layout.bytes()));
        Kernel find(*program, "find_neighbours", "valid rows cols stride margin neighbours has_valid");
        find.args(buffers.valid.buffer(), layout.arguments(), buffers.neighbours.reserve(device, 2 * layout.bytes()),
                  buffers.rows.reserve(device, shape.height * sizeof(int)));
        runItems(find, shape.height, std::int64_t{2} * layout.stride);
        const std::vector<int> rows = nearestValidRows(buffers.rows.read<int>(device, shape.height));
        buffers.rows.filled(device, std::as_bytes(std::span(rows)));
    }
    buffers.serial = call.other->serial();

    Kernel fill(*program, "fill",
                "src src_step src_offset dst dst_step dst_offset rows cols stride margin valid neighbours from_rows");
    fill.args(KernelArg::ReadOnlyNoSize(call.src()), KernelArg::ReadOnlyNoSize(call.dst()), layout.arguments(),
              buffers.valid.buffer(), buffers.neighbours.buffer(), buffers.rows.buffer());
    runItems(fill, divideUp(shape.width, 16) * shape.height, std::int64_t{16} * shape.channels);
}

} // namespace

Step fillingStep() {
    static const Operation operation{.name = "fill", .onHost = fillOnHost, .onDevice = fillOnDevice};
    return {&operation};
}

} // namespace umatscope
