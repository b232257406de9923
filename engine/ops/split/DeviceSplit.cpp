#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "engine/ocl/Status.h"
#include "engine/ops/objects/DeviceLabels.h"
#include "engine/ops/split/Split.h"
#include "engine/platform/Error.h"
#include "kernels/Sources.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

struct SplitBuffers {
    ScratchBuffer bits, widths, squares, ups, farColumns, counts, parts, passes, links, roots, kept;
    /// For so many peaks, and as many passes.
    std::uint32_t room = 4096;
};

class Watershed {
public:
    explicit Watershed(const DeviceCall& call)
        : m_call(call), m_device(call.device()), m_held(call.states.get<SplitBuffers>()),
          m_layout(MaskLayout::of(call.input.shape())), m_pixels(std::size_t{32} * m_layout.words()),
          m_lanes(m_device.info().prefersSerialWork() ? 16 : 4) {
        requireShortLoops(farColumnsAtOnce() * m_layout.rows);
        // The scratch buffers have an entry for each bit, so they get a layout with the least margin.
        copyMask(call.cache, call.bitsOf(call.input, {}), {}, m_layout,
                 m_held.bits.reserve(m_device, m_layout.bytes()));
        BuildOptions options = DeviceLabels::options(m_device.info());
        options.push_back(fmt::format("-D LANES={}", m_lanes));
        m_program = call.cache.get(
            m_device,
            {"split", sourceOf({kernels::mask, kernels::runs, kernels::trees, kernels::distance, kernels::split})},
            options);
    }

    void findDistances() {
        const cl::Buffer bits = m_held.bits.buffer();
        const cl::Buffer widths = m_held.widths.reserve(m_device, m_pixels * sizeof(std::uint16_t));
        const cl::Buffer squares = m_held.squares.reserve(m_device, m_pixels * word);
        m_held.ups.reserve(m_device, m_pixels * word);
        const cl::Buffer farColumns = m_held.farColumns.zeroed(m_device, 32 * word * m_layout.stride);
        Kernel across(*m_program, "across", "bits rows cols stride margin widths");
        run(across.args(bits, m_layout.arguments(), widths), m_layout.words(), std::min(2 * m_layout.stride, 4096U));
        Kernel near(*m_program, "near_rows", "bits rows cols stride margin widths squares far_columns");
        run(near.args(bits, m_layout.arguments(), widths, squares, farColumns), m_pixels / m_lanes, 64);
        if (std::ranges::max(m_held.farColumns.read<std::uint32_t>(m_device, 32 * m_layout.stride / m_lanes)) != 0)
            findFarDistances();
    }

    void giveDistances() const {
        Kernel kernel(*m_program, "take_roots", "rows cols stride margin squares dst dst_step dst_offset");
        run(kernel.args(m_layout.arguments(), m_held.squares.buffer(), KernelArg::ReadOnlyNoSize(m_call.dst())),
            divideUp(m_layout.cols, m_lanes) * m_layout.rows);
    }

    void findBasins() {
        for (bool fits = false; !fits;) {
            Kernel climb(*m_program, "climb", "bits rows cols stride margin squares ups room counts parts passes");
            climb.args(m_held.bits.buffer(), m_layout.arguments(), m_held.squares.buffer(), m_held.ups.buffer(),
                       m_held.room, m_held.counts.zeroed(m_device, 2 * word),
                       m_held.parts.reserve(m_device, 4 * word * m_held.room),
                       m_held.passes.reserve(m_device, 4 * word * m_held.room));
            run(climb, m_pixels / m_lanes, 64);
            const auto counts = m_held.counts.read<std::uint32_t>(m_device, 2, 0);
            m_peaks = counts[0];
            m_passes = counts[1];
            const std::uint32_t needed = std::max(m_peaks, m_passes);
            fits = needed <= m_held.room;
            m_held.room = fits ? m_held.room : needed + needed / 4;
        }
        requireShortLoops(2 * std::size_t{m_peaks});
        for (int launches = 0; launches == 0 || isFlagSet(); ++launches) {
            Kernel follow(*m_program, "follow", "bits rows cols stride margin backwards ups is_unfinished");
            run(follow.args(m_held.bits.buffer(), m_layout.arguments(), launches % 2, m_held.ups.buffer(),
                            clearedFlag()),
                m_pixels / m_lanes, 32);
        }
    }

    void joinBasins(std::uint32_t tolerance) {
        const cl::Buffer links = m_held.links.zeroed(m_device, word * m_held.room);
        const cl::Buffer parts = m_held.parts.buffer();
        const cl::Buffer passes = m_held.passes.buffer();
        for (bool isFirst = true; m_passes > 0 && (isFirst || isFlagSet()); isFirst = false) {
            Kernel offer(*m_program, "offer", "passes count is_first ups links parts");
            run(offer.args(passes, m_passes, isFirst ? 1 : 0, m_held.ups.buffer(), links, parts), m_passes);
            Kernel untie(*m_program, "untie", "passes count parts");
            run(untie.args(passes, m_passes, parts), m_passes);
            Kernel cross(*m_program, "cross_passes", "passes count parts *tolerance_256ths links is_unfinished");
            run(cross.args(passes, m_passes, parts, tolerance, links, clearedFlag()), m_passes, 64);
            Kernel gather(*m_program, "gather_peaks", "parts count links roots");
            run(gather.args(parts, m_peaks, links, m_held.roots.reserve(m_device, word * m_held.room)), m_peaks);
        }
    }

    void cut() {
        const cl::Buffer kept = m_held.kept.reserve(m_device, m_layout.bytes());
        check(m_device.queue().enqueueCopyBuffer(m_held.bits.buffer(), kept, 0, 0, m_layout.bytes()), "copy the mask");
        if (m_passes > 0) {
            Kernel kernel(*m_program, "cut", "bits rows cols stride margin ups roots parts kept");
            run(kernel.args(m_held.bits.buffer(), m_layout.arguments(), m_held.ups.buffer(), m_held.roots.buffer(),
                            m_held.parts.buffer(), kept),
                m_pixels / m_lanes, 64);
        }
        const PackedMask parted = m_call.resources.leaseMask(m_call.input.shape());
        copyMask(m_call.cache, m_device, kept, m_layout, {}, parted.layout, parted.bits());
        m_call.giveMask(parted, m_call.maskValue);
    }

private:
    static constexpr std::size_t word = sizeof(std::uint32_t);

    std::size_t farColumnsAtOnce() const { return m_device.info().prefersSerialWork() ? m_lanes : 1; }

    void findFarDistances() {
        constexpr std::uint32_t finer = 8;
        const auto rows = static_cast<std::uint32_t>(m_layout.rows);
        std::uint32_t spacing = 1;
        while (spacing * finer * 2 < rows)
            spacing *= finer;
        for (std::uint32_t coarser = 0; spacing > 0; coarser = std::exchange(spacing, spacing / finer)) {
            Kernel far(*m_program, "far_rows",
                       "rows cols stride margin widths far_columns spacing coarser nearest squares");
            far.args(m_layout.arguments(), m_held.widths.buffer(), m_held.farColumns.buffer(), spacing, coarser,
                     m_held.ups.buffer(), m_held.squares.buffer());
            run(far, divideUp(m_layout.cols, farColumnsAtOnce()) * divideUp(rows, spacing),
                coarser != 0 ? coarser : rows);
        }
    }

    void run(Kernel& kernel, std::size_t items, std::size_t rounds = 1) const {
        runItems(kernel, items, static_cast<std::int64_t>(rounds), m_call.stop);
    }
    const cl::Buffer& clearedFlag() { return m_held.counts.zeroed(m_device, word); }
    bool isFlagSet() const { return m_held.counts.read<std::uint32_t>(m_device, 1, 0)[0] != 0; }

    void requireShortLoops(std::size_t rounds) const {
        if (m_device.info().traits.capsLoops && rounds > 60'000)
            throw Error(m_device.info().name + " ends long loops early, which this job would need",
                        {.needsOtherDevice = true});
    }

    const DeviceCall& m_call;
    const Device& m_device;
    SplitBuffers& m_held;
    MaskLayout m_layout;
    std::size_t m_pixels;
    std::size_t m_lanes;

    std::shared_ptr<Program> m_program;
    std::uint32_t m_peaks = 0;
    std::uint32_t m_passes = 0;
};

} // namespace

Step distanceStep() {
    static const Operation operation{.name = "distance",
                                     .gives =
                                         [](const Values&, Content input) {
                                             return Content{{input.shape.width, input.shape.height, 1, Depth::F32}};
                                         },
                                     .onDevice =
                                         [](const DeviceCall& call) {
                                             Watershed watershed(call);
                                             watershed.findDistances();
                                             watershed.giveDistances();
                                         }};
    return {&operation};
}

void deviceSplit(const DeviceCall& call, std::uint32_t tolerance) {
    Watershed watershed(call);
    watershed.findDistances();
    watershed.findBasins();
    watershed.joinBasins(tolerance);
    watershed.cut();
}

} // namespace umatscope
