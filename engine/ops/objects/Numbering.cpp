#include "engine/ops/objects/Numbering.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "kernels/Sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace umatscope {
namespace {

struct NumberingBuffers {
    ScratchBuffer found;
    ScratchBuffer ids;
    std::shared_ptr<MatPool> read;
};

std::size_t idLanesOn(const Device& device) {
    return device.info().kind == DeviceKind::Cpu ? 16 : 4;
}

std::shared_ptr<Program> numberingProgram(const DeviceCall& call) {
    BuildOptions options = DeviceLabels::options(call.device().info());
    options.push_back(fmt::format("-D LANES={}", idLanesOn(call.device())));
    return call.cache.get(call.device(), {"numbering", sourceOf({kernels::mask, kernels::runs, kernels::numbering})},
                          options);
}

/// `blocks` has the complement of each object's first block. An object's id follows from the first blocks before its
/// own.
void numberByBlocks(std::span<const std::uint32_t> blocks, int width, std::span<std::uint32_t> ids) {
    const std::uint32_t blocksInRow = width / 2 + 1;
    std::vector<std::uint64_t> areFirst(divideUp(blocksInRow, 64));
    std::vector<std::uint32_t> before(areFirst.size());
    // The table already has the objects of each row of blocks together.
    for (std::size_t first = 0, end = 0; first < blocks.size(); first = end) {
        const std::uint32_t start = ~blocks[first] / blocksInRow * blocksInRow;
        std::ranges::fill(areFirst, 0);
        for (; end < blocks.size() && ~blocks[end] - start < blocksInRow; ++end)
            areFirst[(~blocks[end] - start) / 64] |= std::uint64_t{1} << (~blocks[end] - start) % 64;
        std::transform_exclusive_scan(areFirst.begin(), areFirst.end(), before.begin(),
                                      static_cast<std::uint32_t>(first), std::plus(),
                                      [](std::uint64_t word) { return word == 0 ? 0 : std::popcount(word); });
        for (std::size_t row = first; row < end; ++row) {
            const std::uint32_t block = ~blocks[row] - start;
            ids[row] = before[block / 64] + std::popcount(areFirst[block / 64] << (63 - block % 64));
        }
    }
}

} // namespace

std::function<OpenCvNumbering()> numberAsOpenCv(const DeviceCall& call, const DeviceLabels& labels,
                                                Connectivity connectivity) {
    constexpr std::size_t boxWords = 4;
    const bool goesByBlocks = connectivity == Connectivity::Corners;
    const std::size_t bytes = (boxWords + (goesByBlocks ? labels.objectRoom() : 0)) * sizeof(std::uint32_t);
    auto& buffers = call.states.get<NumberingBuffers>();
    const auto program = numberingProgram(call);
    Kernel kernel(*program, "survey", "bits ranks bases objects rows cols stride margin wants_blocks found");
    kernel.args(labels.arguments(), labels.layout().arguments(), goesByBlocks ? 1 : 0,
                buffers.found.zeroed(call.device(), bytes));
    runItems(kernel, labels.layout().words());
    if (!buffers.read)
        buffers.read = std::make_shared<MatPool>(call.device());

    return [read = buffers.read->queueRead(buffers.found.buffer(), bytes), counts = labels.counts(),
            width = labels.layout().cols, goesByBlocks] {
        const std::uint32_t* found = read.row<std::uint32_t>(0).data();
        OpenCvNumbering numbering{std::vector<std::uint32_t>(counts->objects)};
        if (const auto left = static_cast<int>(~found[0]), top = static_cast<int>(~found[1]); found[0] != 0)
            numbering.background = {left, top, static_cast<int>(found[2]) - left + 1,
                                    static_cast<int>(found[3]) - top + 1};
        if (goesByBlocks)
            numberByBlocks({found + boxWords, counts->objects}, width, numbering.ids);
        else
            std::iota(numbering.ids.begin(), numbering.ids.end(), 1);
        return numbering;
    };
}

void writeIds(const DeviceCall& call, const DeviceLabels& labels, std::span<const std::uint32_t> ids) {
    const Shape& shape = call.input.shape();
    const auto program = numberingProgram(call);
    Kernel kernel(*program, "write_ids",
                  "bits ranks bases objects rows cols stride margin has_ids ids dst dst_step dst_offset");
    kernel.args(labels.arguments(), labels.layout().arguments(), ids.empty() ? 0 : 1,
                ids.empty() ? labels.bits()
                            : call.states.get<NumberingBuffers>().ids.filled(call.device(), std::as_bytes(ids)),
                KernelArg::ReadOnlyNoSize(call.dst()));
    runItems(kernel, divideUp(shape.width, idLanesOn(call.device())) * shape.height);
}

} // namespace umatscope
