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
void numberByBlocks(std::span<const std::uint32_t> blocks, std::size_t allBlocks, std::span<std::uint32_t> ids) {
    std::vector<std::uint64_t> areFirst(divideUp(allBlocks, 64));
    for (const std::uint32_t block : blocks)
        areFirst[~block / 64] |= std::uint64_t{1} << ~block % 64;
    std::vector<std::uint32_t> before(areFirst.size());
    std::transform_exclusive_scan(areFirst.begin(), areFirst.end(), before.begin(), 0U, std::plus(),
                                  [](std::uint64_t word) { return word == 0 ? 0 : std::popcount(word); });
    std::ranges::transform(blocks, ids.begin(), [&](std::uint32_t block) {
        return before[~block / 64] + std::popcount(areFirst[~block / 64] << (63 - ~block % 64));
    });
}

} // namespace

OpenCvNumbering numberAsOpenCv(const DeviceCall& call, const DeviceLabels& labels, Connectivity connectivity) {
    constexpr std::size_t boxWords = 4;
    const std::uint32_t count = labels.counts()->objects;
    const std::size_t words = boxWords + (connectivity == Connectivity::Corners ? count : 0);
    ScratchBuffer& buffer = call.states.get<NumberingBuffers>().found;
    const auto program = numberingProgram(call);
    Kernel kernel(*program, "survey", "bits ranks bases objects rows cols stride margin wants_blocks found");
    kernel.args(labels.arguments(), labels.layout().arguments(), words > boxWords ? 1 : 0,
                buffer.zeroed(call.device(), words * sizeof(std::uint32_t)));
    runItems(kernel, labels.layout().words());
    const std::vector<std::uint32_t> found = buffer.read<std::uint32_t>(call.device(), words);

    OpenCvNumbering numbering{std::vector<std::uint32_t>(count)};
    if (const auto left = static_cast<int>(~found[0]), top = static_cast<int>(~found[1]); found[0] != 0)
        numbering.background = {left, top, static_cast<int>(found[2]) - left + 1, static_cast<int>(found[3]) - top + 1};
    if (words == boxWords)
        std::iota(numbering.ids.begin(), numbering.ids.end(), 1);
    else
        numberByBlocks(std::span(found).subspan(boxWords),
                       std::size_t{1} * (labels.layout().cols / 2 + 1) * (labels.layout().rows / 2 + 1), numbering.ids);
    return numbering;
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
