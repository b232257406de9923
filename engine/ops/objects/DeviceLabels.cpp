#include "engine/ops/objects/DeviceLabels.h"

#include "engine/base/Memory.h"
#include "engine/ocl/Pieces.h"
#include "engine/platform/Error.h"
#include "kernels/Sources.h"

#include <bit>
#include <numeric>

namespace umatscope {
namespace {

constexpr std::size_t blockWords = 1024;

} // namespace

BuildOptions DeviceLabels::options(const DeviceInfo& device) {
    BuildOptions options;
    if (device.prefersSerialWork())
        options.emplace_back("-D SERIAL");
    if (device.platform == "Oclgrind")
        options.emplace_back("-D ATOMIC_PEEKS");
    return options;
}

std::uint32_t DeviceLabels::Ranked::rank(Program& program, std::uint32_t words, bool ofStarts) {
    const Device& device = program.device();
    Kernel kernel(program, "rank", "bits count of_starts ranks totals");
    const std::size_t group =
        device.info().prefersSerialWork() ? 1 : std::bit_floor(std::min<std::size_t>(256, kernel.groupLimit()));
    std::vector<std::uint32_t> totals(divideUp(words, blockWords));
    kernel.args(bits.buffer(), words, ofStarts ? 1 : 0, ranks.reserve(device, words * sizeof(std::uint16_t)),
                bases.reserve(device, std::span(totals).size_bytes()));
    kernel.alsoRead(bases.buffer(), std::as_writable_bytes(std::span(totals)));
    kernel.run({totals.size() * group, 1}, WorkSize{group, 1});

    const std::uint32_t last = totals.back();
    std::exclusive_scan(totals.begin(), totals.end(), totals.begin(), 0U);
    bases.filled(device, std::as_bytes(std::span(totals)));
    return totals.back() + last;
}

void DeviceLabels::label(ProgramCache& cache, const UMat& src, const MaskRule& rule, Connectivity connectivity,
                         std::uint64_t serial) {
    const Device& device = src.device();
    m_serial = 0;
    m_objectCount = 0;
    m_layout = MaskLayout::of(src.shape());
    pack(cache, src, rule, m_layout, m_runs.bits.reserve(device, m_layout.bytes()));

    const auto program =
        cache.get(device, {"label", sourceOf({kernels::mask, kernels::runs, kernels::trees, kernels::label})},
                  options(device.info()));
    const std::uint32_t runs = m_runCount = m_runs.rank(*program, m_layout.words(), true);
    // The way to a root can pass every run.
    if (device.info().traits.capsLoops && runs > 30'000)
        throw Error(device.info().name + " ends long loops early, which this job would need",
                    {.needsOtherDevice = true});
    const cl::Buffer objects = m_objects.reserve(device, (runs + 1) * sizeof(std::uint32_t));
    if (runs > 0) {
        const cl::Buffer links = m_links.zeroed(device, runs * sizeof(std::uint32_t));
        Kernel merge(*program, "merge", "bits ranks bases count stride corners links");
        runItems(merge.args(m_runs.arguments(), m_layout.words(), m_layout.stride,
                            wordOf(connectivity == Connectivity::Corners), links),
                 m_layout.words());

        const auto rootWords = static_cast<std::uint32_t>(divideUp(runs, 32));
        Kernel mark(*program, "mark_roots", "links runs roots");
        runItems(mark.args(links, runs, m_roots.bits.reserve(device, rootWords * sizeof(std::uint32_t))), rootWords);
        m_objectCount = m_roots.rank(*program, rootWords, false);
        Kernel number(*program, "number", "roots ranks bases links runs objects");
        runItems(number.args(m_roots.arguments(), links, runs, objects), runs);
    }
    m_serial = serial;
    m_connectivity = connectivity;
}

KernelArg DeviceLabels::arguments() const {
    return KernelArg::Constants({bits(), m_runs.ranks.buffer(), m_runs.bases.buffer(), m_objects.buffer()});
}

std::shared_ptr<Program> DeviceLabels::sieveProgram(ProgramCache& cache, const Device& device) {
    return cache.get(device, {"sieve", sourceOf({kernels::mask, kernels::runs, kernels::sieve})},
                     options(device.info()));
}

std::vector<ObjectRun> DeviceLabels::listRuns(ProgramCache& cache, const Device& device) {
    if (m_runCount == 0)
        return {};
    const auto program = sieveProgram(cache, device);
    Kernel kernel(*program, "list_runs", "bits ranks bases objects rows cols stride margin runs");
    runItems(kernel.args(arguments(), m_layout.arguments(), m_listed.reserve(device, m_runCount * sizeof(ObjectRun))),
             m_layout.words());
    return m_listed.read<ObjectRun>(device, m_runCount, 0);
}

std::size_t DeviceLabels::idAt(const Device& device, int x, int y) const {
    const std::size_t index = y * m_layout.stride + m_layout.margin + x / 32;
    const auto words = m_runs.bits.read<std::uint32_t>(device, 2, index - 1);
    const std::uint32_t bit = 1U << (x % 32);
    if ((words[1] & bit) == 0)
        return 0;
    const std::uint32_t starts = words[1] & ~(words[1] << 1 | words[0] >> 31);
    const std::size_t run = m_runs.bases.read<std::uint32_t>(device, 1, index / blockWords)[0] +
                            m_runs.ranks.read<std::uint16_t>(device, 1, index)[0] +
                            std::popcount(starts & (2 * bit - 1)) - 1;
    return m_objects.read<std::uint32_t>(device, 1, run)[0] + 1;
}

} // namespace umatscope
