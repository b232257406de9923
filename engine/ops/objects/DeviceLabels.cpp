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
/// The counts that stand in front of the bases.
constexpr std::size_t countWords = 3;

} // namespace

BuildOptions DeviceLabels::options(const DeviceInfo& device) {
    BuildOptions options;
    if (device.prefersSerialWork())
        options.emplace_back("-D SERIAL");
    if (device.platform == "Oclgrind")
        options.emplace_back("-D ATOMIC_PEEKS");
    return options;
}

void DeviceLabels::rank(Program& program, const cl::Buffer& bits, std::uint32_t words, Ranks& into,
                        std::uint32_t room) {
    const Device& device = program.device();
    const auto groupOf = [&](const Kernel& kernel) {
        return device.info().prefersSerialWork() ? 1 : std::bit_floor(std::min<std::size_t>(256, kernel.groupLimit()));
    };
    const auto blocks = static_cast<std::uint32_t>(divideUp(words, blockWords));
    const int ofStarts = &into == &m_runs ? 1 : 0;
    const cl::Buffer bases = into.bases.reserve(device, (countWords + blocks) * sizeof(std::uint32_t));
    Kernel rank(program, "rank", "bits count of_starts ranks totals");
    rank.args(bits, words, ofStarts, into.ranks.reserve(device, words * sizeof(std::uint16_t)), bases);
    rank.queued().run({blocks * groupOf(rank), 1}, WorkSize{groupOf(rank), 1});
    Kernel scan(program, "scan", "bases blocks of_starts room counts");
    scan.args(bases, blocks, ofStarts, room, m_runs.bases.buffer());
    scan.queued().run({groupOf(scan), 1}, WorkSize{groupOf(scan), 1});
}

DeviceLabels::Counts DeviceLabels::awaitCounts(const Device& device) const {
    const auto counts = m_runs.bases.read<std::uint32_t>(device, countWords);
    return {counts[1], counts[2]};
}

void DeviceLabels::queueCounts(const DeviceCall& call, const Counts& room) {
    if (!m_readCounts)
        m_readCounts = std::make_shared<MatPool>(call.device());
    const Image read = m_readCounts->queueRead(m_runs.bases.buffer(), countWords * sizeof(std::uint32_t));
    call.result.completions.emplace_back([this, read, room, counts = m_counts, slot = call.slot](StepResult&) {
        *counts = {read.row<std::uint32_t>(0)[1], read.row<std::uint32_t>(0)[2]};
        const bool fits = counts->runs <= room.runs && counts->objects <= room.objects;
        if (fits)
            planRoom(slot, *counts);
        else
            m_rooms.erase(slot);
        return fits;
    });
}

/// Beyond these counts a wait costs nothing beside the work, and spare room costs much memory.
void DeviceLabels::planRoom(std::size_t slot, const Counts& needed) {
    constexpr Counts most{1U << 24, 1U << 18};
    Counts& room = m_rooms[slot];
    // Room shrinks slowly, for counts that go up and down with the frames.
    room = {std::max(needed.runs + needed.runs / 2 + 8192, room.runs - room.runs / 8),
            std::max(needed.objects + needed.objects / 4 + 1024, room.objects - room.objects / 8)};
    if (needed.runs > most.runs || needed.objects > most.objects)
        m_rooms.erase(slot);
}

void DeviceLabels::label(const DeviceCall& call, const MaskRule& rule, Connectivity connectivity, Counting counting) {
    const Device& device = call.device();
    const bool capsLoops = device.info().traits.capsLoops;
    m_serial = 0;
    m_mask = call.bitsOf(call.input, rule);
    m_counts = std::make_shared<Counts>();
    m_isQueued = call.mayQueue && counting == Counting::Later && m_rooms.contains(call.slot) && !capsLoops;
    Counts room = m_isQueued ? m_rooms.at(call.slot) : Counts{UINT32_MAX, UINT32_MAX};

    const auto program =
        call.cache.get(device, {"label", sourceOf({kernels::mask, kernels::runs, kernels::trees, kernels::label})},
                       options(device.info()));
    rank(*program, bits(), layout().words(), m_runs, room.runs);
    if (!m_isQueued)
        room.runs = awaitCounts(device).runs;
    // The way to a root can pass every run.
    if (capsLoops && room.runs > 30'000)
        throw Error(device.info().name + " ends long loops early, which this job would need",
                    {.needsOtherDevice = true});

    const cl::Buffer objects = m_objects.reserve(device, (room.runs + 1) * sizeof(std::uint32_t));
    if (room.runs > 0) {
        const cl::Buffer links = m_links.zeroed(device, room.runs * sizeof(std::uint32_t));
        Kernel merge(*program, "merge", "bits ranks bases count stride corners links");
        merge.args(m_runs.of(bits()), layout().words(), layout().stride, wordOf(connectivity == Connectivity::Corners),
                   links);
        runItems(merge, layout().words());

        const auto rootWords = static_cast<std::uint32_t>(divideUp(room.runs, 32));
        const cl::Buffer roots = m_rootBits.reserve(device, rootWords * sizeof(std::uint32_t));
        Kernel mark(*program, "mark_roots", "links counts words roots");
        runItems(mark.args(links, m_runs.bases.buffer(), rootWords, roots), rootWords);
        rank(*program, roots, rootWords, m_roots, room.objects);
        Kernel number(*program, "number", "roots ranks bases links counts objects");
        runItems(number.args(m_roots.of(roots), links, m_runs.bases.buffer(), objects), room.runs);
    }
    if (m_isQueued) {
        queueCounts(call, room);
    } else {
        room = *m_counts = awaitCounts(device);
        if (call.mayQueue)
            planRoom(call.slot, room);
    }
    m_objectRoom = room.objects;
    m_serial = rule.above || rule.inverts ? 0 : call.input.serial();
    m_connectivity = connectivity;
}

KernelArg DeviceLabels::arguments() const {
    return KernelArg::Constants({bits(), m_runs.ranks.buffer(), m_runs.bases.buffer(), m_objects.buffer()});
}

std::shared_ptr<Program> DeviceLabels::sieveProgram(ProgramCache& cache, const Device& device) {
    return cache.get(device, {"sieve", sourceOf({kernels::mask, kernels::runs, kernels::sieve})},
                     options(device.info()));
}

ObjectRuns DeviceLabels::listRuns(ProgramCache& cache, const Device& device) {
    if (m_counts->runs == 0)
        return {};
    const auto program = sieveProgram(cache, device);
    Kernel kernel(*program, "list_runs", "bits ranks bases objects rows cols stride margin runs");
    if (!m_lists)
        m_lists = std::make_shared<MatPool>(device);
    const std::shared_ptr<UMat> list = m_lists->lease(MatPool::shapeFor(m_counts->runs * sizeof(ObjectRun)));
    runItems(kernel.args(arguments(), layout().arguments(), list->buffer()), layout().words());
    const auto listed = std::make_shared<const Image>(m_lists->toHost(list));
    return {{listed->row<ObjectRun>(0).data(), m_counts->runs}, listed};
}

std::size_t DeviceLabels::idAt(const Device& device, int x, int y) const {
    const std::size_t index = y * layout().stride + layout().margin + x / 32;
    const auto words = readFrom<std::uint32_t>(bits(), device, 2, index - 1);
    const std::uint32_t bit = 1U << (x % 32);
    if ((words[1] & bit) == 0)
        return 0;
    const std::uint32_t starts = words[1] & ~(words[1] << 1 | words[0] >> 31);
    const std::size_t run = m_runs.bases.read<std::uint32_t>(device, 1, countWords + index / blockWords)[0] +
                            m_runs.ranks.read<std::uint16_t>(device, 1, index)[0] +
                            std::popcount(starts & (2 * bit - 1)) - 1;
    return m_objects.read<std::uint32_t>(device, 1, run)[0] + 1;
}

} // namespace umatscope
