#include "engine/ops/sieve/SieveRule.h"

#include "engine/ocl/Pieces.h"
#include "engine/ops/objects/DeviceLabels.h"
#include "engine/ops/objects/HostObjects.h"

namespace umatscope {
namespace {

using Counted = SieveRule::Counted;

struct SieveBuffers {
    ScratchBuffer bits;
    ScratchBuffer tallies;
};

bool countsBorder(const SieveRule& rule) {
    return rule.counted == Counted::AtBorder || rule.counted == Counted::AtBorderOrGap;
}

/// For a pixel that is not at the image's edge.
bool touchesGap(const Image& gaps, int x, int y, Connectivity connectivity) {
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
            if ((dx == 0 || dy == 0 || connectivity == Connectivity::Corners) &&
                gaps.row<std::uint8_t>(y + dy)[x + dx] != 0)
                return true;
        }
    }
    return false;
}

void sift(const DeviceCall& call, Program& program, const SieveRule& rule) {
    const auto& labels = call.states.get<DeviceLabels>();
    auto& buffers = call.states.get<SieveBuffers>();
    const MaskLayout& layout = labels.layout();
    const cl::Buffer bits = buffers.bits.reserve(call.src.device(), layout.bytes());
    Kernel kernel(program, "sift",
                  rule.counted == Counted::All && rule.needed > 1
                      ? "bits ranks bases objects count tallies *needed keeps_lacking dst"
                      : "bits ranks bases objects count tallies needed keeps_lacking dst");
    kernel.args(labels.arguments(), layout.words(), buffers.tallies.buffer(), rule.needed, rule.keepsLacking ? 1 : 0,
                bits);
    runItems(kernel, layout.words());
    unpack(call.cache, bits, layout, rule.outcomes[0], rule.outcomes[1], call.dst);
}

} // namespace

Image hostSieve(const Image& src, const Image& gaps, const SieveRule& rule) {
    const bool countsGaps = rule.counted == Counted::AtBorderOrGap && !gaps.empty();
    HostMask mask = rule.mask.above ? HostMask::ofAbove(src, *rule.mask.above) : HostMask::ofNonZero(src);
    const HostLabels labels = HostLabels::of(rule.mask.inverts ? mask.inverted() : mask, rule.connectivity);
    if (rule.counted == Counted::AboveSeed)
        mask = HostMask::ofAbove(src, rule.seed);
    std::vector<std::uint32_t> tallies(labels.count + 1);
    for (int y = 0; y < src.height(); ++y) {
        for (int x = 0; x < src.width(); ++x) {
            const bool isAtBorder = x == 0 || y == 0 || x == src.width() - 1 || y == src.height() - 1 ||
                                    (countsGaps && touchesGap(gaps, x, y, rule.connectivity));
            tallies[labels.at(x, y)] += countsBorder(rule) ? static_cast<int>(isAtBorder) : mask.row(y)[x];
        }
    }
    std::ranges::transform(labels.ids, mask.pixels().begin(), [&](std::uint32_t id) {
        return id != 0 && (tallies[id] < rule.needed) == rule.keepsLacking;
    });
    return mask.toImage(src.depth(), rule.outcomes[0], rule.outcomes[1]);
}

void deviceSieve(const DeviceCall& call, const SieveRule& rule) {
    const Device& device = call.src.device();
    auto& labels = call.states.get<DeviceLabels>();
    auto& buffers = call.states.get<SieveBuffers>();
    labels.label(call.cache, call.src, rule.mask, rule.connectivity);
    const MaskLayout& layout = labels.layout();
    const cl::Buffer bits = buffers.bits.reserve(device, layout.bytes());
    const cl::Buffer tallies = buffers.tallies.zeroed(device, (labels.objectCount() + 1) * sizeof(std::uint32_t));
    if (rule.counted == Counted::AboveSeed)
        pack(call.cache, call.src, {rule.seed}, layout, bits);
    const bool countsGaps = rule.counted == Counted::AtBorderOrGap && call.other != nullptr;
    if (countsGaps)
        pack(call.cache, *call.other, {}, layout, bits);

    const auto program = DeviceLabels::sieveProgram(call.cache, device);
    Kernel tally(*program, "tally",
                 "bits ranks bases objects rows cols stride margin at_border at_gaps corners seeds needed tallies");
    tally.args(labels.arguments(), layout.arguments(), countsBorder(rule) ? 1 : 0, countsGaps ? 1 : 0,
               wordOf(rule.connectivity == Connectivity::Corners), rule.counted == Counted::All ? labels.bits() : bits,
               rule.needed, tallies);
    runItems(tally, layout.words());
    sift(call, *program, rule);
}

void keepObjects(const DeviceCall& call, std::span<const std::uint32_t> stays) {
    const Device& device = call.src.device();
    call.states.get<SieveBuffers>().tallies.filled(device, std::as_bytes(stays));
    sift(call, *DeviceLabels::sieveProgram(call.cache, device), {.outcomes = {call.maskValue, 0}});
}

} // namespace umatscope
