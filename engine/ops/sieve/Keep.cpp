#include "engine/ops/sieve/Keep.h"

#include "engine/base/Text.h"
#include "engine/ops/Presentation.h"
#include "engine/ops/histogram/Histogram.h"
#include "engine/ops/objects/HostObjects.h"
#include "engine/ops/objects/Measures.h"
#include "engine/ops/sieve/SieveRule.h"
#include "engine/platform/Error.h"

#include <cmath>

namespace umatscope {
namespace {

constexpr std::string_view keepsAll = "area=..";

Histogram* distributionOf(const HostCall& call) {
    return call.distribution;
}

Histogram* distributionOf(const DeviceCall& call) {
    return &call.result.found.distribution;
}

/// 1 for each object that stays and 0 for the others, and one more 0.
template <class Call, class... Labels>
std::vector<std::uint32_t> verdictsOf(const Call& call, const Labels&... labels) {
    const auto [column, bounds] = KeepRule::parse(call.values.word(key::keepRule)).value();
    if (isCalibrated(column) && !call.measurand.pixelSize)
        throw Error("keep needs a pixel size for " + column, {.optionHint = "Give one with --pixel-size"});
    const bool isPlain = std::ranges::count(tableOf(0, {}).columns, column, &Column::name) > 0;
    const Table table = isPlain ? measureObjects(call, labels..., {}) : measureColumn(call, labels..., column);
    const std::vector<double> values =
        table.column(std::ranges::find(table.columns, column, &Column::name) - table.columns.begin());
    if (distributionOf(call) != nullptr && !values.empty()) {
        Image row({static_cast<int>(values.size()), 1, 1, Depth::F64});
        std::ranges::copy(values, row.row<double>(0).begin());
        *distributionOf(call) = hostHistogram(row);
    }
    std::vector<std::uint32_t> stays(values.size() + 1);
    std::ranges::transform(values, stays.begin(),
                           [range = bounds](double value) { return value >= range.lowest && value <= range.highest; });
    return stays;
}

Image keepOnHost(const HostCall& call) {
    const HostLabels labels = HostLabels::ofMask(call.src, connectivityOf(call.values));
    const std::vector<std::uint32_t> stays = verdictsOf(call, labels);
    HostMask kept(labels.width, labels.height);
    std::ranges::transform(labels.ids, kept.pixels().begin(),
                           [&](std::uint32_t id) { return id != 0 && stays[id - 1] != 0; });
    return kept.toImage(call.src.depth(), call.maskValue);
}

} // namespace

std::optional<KeepRule> KeepRule::parse(std::string_view text) {
    const std::size_t equals = text.rfind('=');
    const std::size_t dots = text.find("..", equals);
    if (dots == std::string_view::npos || !isColumn(text.substr(0, equals)) ||
        text.find("...", equals) != std::string_view::npos)
        return std::nullopt;
    const auto boundOf = [](std::string_view part, double open) {
        return part.empty() ? open : numberIn(part).value_or(NAN);
    };
    const Range bounds{boundOf(text.substr(equals + 1, dots - equals - 1), -HUGE_VAL),
                       boundOf(text.substr(dots + 2), HUGE_VAL)};
    return bounds.lowest <= bounds.highest ? std::optional(KeepRule{std::string(text.substr(0, equals)), bounds})
                                           : std::nullopt;
}

std::optional<KeepRule> KeepRule::of(const Step& step) {
    return step.operation->name == "keep" ? parse(step.values.find(key::keepRule).value_or(std::string(keepsAll)))
                                          : std::nullopt;
}

std::string KeepRule::text() const {
    return column + '=' + (bounds.lowest == -HUGE_VAL ? "" : valueText(bounds.lowest)) + ".." +
           (bounds.highest == HUGE_VAL ? "" : valueText(bounds.highest));
}

Operation keepOperation() {
    const Texts rules{[](std::string_view text) { return KeepRule::parse(text).has_value(); },
                      "COLUMN=LOW..HIGH",
                      "COLUMN=LOW..HIGH with LOW up to HIGH, such as circularity=0.7.. or area=50..400, for a column "
                      "of --objects or --measure",
                      {"area=2..40", "circularity=..0.9", "sd=0.001.."}};
    return {.name = "keep",
            .title = "Keep",
            .help = "Keeps the objects whose measure lies between two bounds: a filter by size, shape or intensity.",
            .stage = Stage::Clean,
            .parameters = {{.name = std::string(key::keepRule),
                            .title = "Rule",
                            .help = "The column and its bounds, which count as within.",
                            .role = Role::Host,
                            .domain = rules,
                            .standard = std::string(keepsAll),
                            .placement = Placement::None},
                           connectivityParameter()},
            .takes = objectsOperation().takes,
            .presentation =
                presented({.synonyms = "filter size large maximum area circularity round shape exclude remove"}),
            .onHost = keepOnHost,
            .onDevice = [](const DeviceCall& call) { keepObjects(call, verdictsOf(call)); }};
}

} // namespace umatscope
