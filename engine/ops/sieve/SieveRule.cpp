#include "engine/ops/sieve/SieveRule.h"

#include "engine/ocl/Pieces.h"
#include "engine/ops/objects/DeviceLabels.h"
#include "engine/ops/objects/HostObjects.h"

namespace umatscope {
namespace {

using Counted = SieveRule::Counted;

struct Tallies : ScratchBuffer {};

bool countsBorder(const SieveRule& rule) {
    return rule.counted == Counted::AtBorder || rule.counted == Counted::AtBorderOrNoData;
}

/// For a pixel that is not at the image's edge.
bool touchesNoData(const Image& noDataMask, int x, int y, Connectivity connectivity) {
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
            if ((dx == 0 || dy == 0 || connectivity == Connectivity::Corners) &&
                noDataMask.row<std::uint8_t>(y + dy)[x + dx] != 0)
                return true;
        }
    }
    return false;
}

void sift(const DeviceCall& call, Program& program, const SieveRule& rule) {
    const auto& labels = call.states.get<DeviceLabels>();
    const PackedMask kept = call.resources.leaseMask(call.input.shape());
    // The set bits are those of the outcome that is not 0.
    const bool inverts = rule.outcomes[0] == 0;
    Kernel kernel(program, "sift",
                  rule.counted == Counted::All && rule.needed > 1
                      ? "bits ranks bases objects rows cols stride margin tallies *needed keeps_lacking flip dst"
                      : "bits ranks bases objects rows cols stride margin tallies needed keeps_lacking flip dst");
    kernel.args(labels.arguments(), kept.layout.arguments(), call.states.get<Tallies>().buffer(), rule.needed,
                rule.keepsLacking ? 1 : 0, wordOf(inverts), kept.bits());
    runItems(kernel, kept.layout.words());
    call.giveMask(kept, rule.outcomes[inverts ? 1 : 0]);
}

} // namespace

Image hostSieve(const Image& src, const Image& noDataMask, const SieveRule& rule) {
    const bool countsNoData = rule.counted == Counted::AtBorderOrNoData && !noDataMask.empty();
    HostMask mask = rule.mask.above ? HostMask::ofAbove(src, *rule.mask.above) : HostMask::ofNonZero(src);
    const HostLabels labels = HostLabels::of(rule.mask.inverts ? mask.inverted() : mask, rule.connectivity);
    if (rule.counted == Counted::AboveSeed)
        mask = HostMask::ofAbove(src, rule.seed);
    std::vector<std::uint32_t> tallies(labels.count + 1);
    for (int y = 0; y < src.height(); ++y) {
        for (int x = 0; x < src.width(); ++x) {
            const bool isAtBorder = x == 0 || y == 0 || x == src.width() - 1 || y == src.height() - 1 ||
                                    (countsNoData && touchesNoData(noDataMask, x, y, rule.connectivity));
            tallies[labels.at(x, y)] += countsBorder(rule) ? static_cast<int>(isAtBorder) : mask.row(y)[x];
        }
    }
    std::ranges::transform(labels.ids, mask.pixels().begin(), [&](std::uint32_t id) {
        return id != 0 && (tallies[id] < rule.needed) == rule.keepsLacking;
    });
    return mask.toImage(src.depth(), rule.outcomes[0], rule.outcomes[1]);
}

void deviceSieve(const DeviceCall& call, const SieveRule& rule) {
    const Device& device = call.device();
    auto& labels = call.states.get<DeviceLabels>();
    labels.label(call, rule.mask, rule.connectivity, DeviceLabels::Counting::Later);
    const MaskLayout& layout = labels.layout();
    const cl::Buffer tallies =
        call.states.get<Tallies>().zeroed(device, (labels.objectRoom() + 1) * sizeof(std::uint32_t));
    const bool countsNoData = rule.counted == Counted::AtBorderOrNoData && call.other != nullptr;
    const PackedMask seeds = rule.counted == Counted::AboveSeed ? call.bitsOf(call.input, {rule.seed})
                             : countsNoData                     ? call.bitsOf(*call.other, {})
                                                                : PackedMask();

    const auto program = DeviceLabels::sieveProgram(call.cache, device);
    Kernel tally(*program, "tally",
                 "bits ranks bases objects rows cols stride margin at_border at_no_data corners seeds needed tallies");
    tally.args(labels.arguments(), layout.arguments(), countsBorder(rule) ? 1 : 0, countsNoData ? 1 : 0,
               wordOf(rule.connectivity == Connectivity::Corners), seeds.memory ? seeds.bits() : labels.bits(),
               rule.needed, tallies);
    runItems(tally, layout.words());
    sift(call, *program, rule);
}

void keepObjects(const DeviceCall& call, std::span<const std::uint32_t> stays) {
    const Device& device = call.device();
    call.states.get<Tallies>().filled(device, std::as_bytes(stays));
    sift(call, *DeviceLabels::sieveProgram(call.cache, device), {.outcomes = {call.maskValue, 0}});
}

} // namespace umatscope
