#include "engine/ops/objects/DeviceObjects.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "engine/ocl/Status.h"
#include "engine/ops/objects/ObjectRecord.h"
#include "kernels/Sources.h"

#include <bit>
#include <fmt/format.h>

namespace umatscope {
namespace {

std::shared_ptr<Program> programFor(ProgramCache& cache, const UMat& grey) {
    const Depth depth = grey.shape().depth;
    const ObjectRecord record(depth);
    BuildOptions options = sampleOptions(depth);
    options.insert(options.end(),
                   {depth == Depth::F64 ? "-D REAL=double" : "-D REAL=float",
                    fmt::format("-D LIMBS={}", record.limbs()), fmt::format("-D MAXIMA={}", record.maxima())});
    if (depth == Depth::U8)
        options.emplace_back("-D BYTES");
    if (!isFloat(depth))
        options.push_back(fmt::format("-D LOWEST={}", limits(depth).lowest));
    std::ranges::copy(DeviceLabels::options(grey.device().info()), std::back_inserter(options));
    return cache.get(grey.device(), {"objects", sourceOf({kernels::mask, kernels::runs, kernels::objects})}, options);
}

} // namespace

std::function<Table()> DeviceObjects::measure(ProgramCache& cache, const DeviceLabels& labels, const UMat& grey) {
    if (labels.objectRoom() == 0)
        return [] { return tableOf(0, {}); };
    const Device& device = grey.device();
    const Shape& shape = grey.shape();
    const ObjectRecord record(shape.depth);
    const std::size_t bytes = labels.objectRoom() * record.words() * sizeof(std::uint32_t);
    if (!m_tables)
        m_tables = std::make_shared<MatPool>(device);
    const std::shared_ptr<UMat> table = m_tables->lease(MatPool::shapeFor(bytes));

    const auto program = programFor(cache, grey);
    Kernel kernel(*program, "measure", "src src_step src_offset rows cols stride margin");
    const std::size_t group =
        device.info().prefersSerialWork() ? 1 : std::bit_floor(std::min<std::size_t>(128, kernel.groupLimit()));
    const auto run = [&](bool hasBounds, const cl::Buffer& records) {
        kernel.args(KernelArg::ReadOnlyNoSize(grey), labels.layout().arguments(), labels.arguments(), hasBounds ? 1 : 0,
                    hasBounds ? m_bounds.buffer() : labels.bits(), records);
        runItems(kernel, divideUp(shape.width, 256) * divideUp(shape.height, 64) * group,
                 static_cast<std::int64_t>(512 * 32 / group), {}, group);
    };
    check(device.queue().enqueueFillBuffer(table->buffer(), cl_uint{0}, 0, bytes), "clear the table of objects");
    if (isFloat(shape.depth))
        run(false, m_bounds.zeroed(device, bytes));
    run(isFloat(shape.depth), table->buffer());
    const Image rows = labels.isQueued() ? m_tables->queueRead(table->buffer(), bytes) : m_tables->toHost(table);
    return [record, rows, counts = labels.counts()] {
        return tableOf(counts->objects, [record, rows](std::size_t row) {
            return record.decode(rows.row<std::uint32_t>(0).data() + row * record.words());
        });
    };
}

void DeviceObjects::paint(ProgramCache& cache, const DeviceLabels& labels, const UMat& image, const ObjectStyle& style,
                          UMat& dst) {
    const auto real = [&](double value) {
        return sampleArgument(image.shape().depth == Depth::F64 ? Depth::F64 : Depth::F32, value);
    };
    const auto program = programFor(cache, image);
    Kernel kernel(*program, "paint", "src src_step src_offset rows cols stride margin");
    kernel.args(KernelArg::ReadOnlyNoSize(image), labels.layout().arguments(), labels.arguments(),
                image.shape().channels, style.outlines ? 1 : 0, real(style.range.lowest), real(style.gain()),
                m_colours.filled(image.device(), std::as_bytes(std::span(objectColours))),
                static_cast<std::uint32_t>(objectColours.size()), dst.buffer(), static_cast<int>(dst.step()));
    runItems(kernel, labels.layout().words(), 64);
}

} // namespace umatscope
