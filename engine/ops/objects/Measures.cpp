#include "engine/ops/objects/Measures.h"

#include "engine/base/Text.h"
#include "engine/ops/objects/Geometry.h"
#include "engine/ops/objects/Objects.h"
#include "engine/ops/objects/RunsByObject.h"
#include "engine/platform/Error.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace umatscope {
namespace {

constexpr std::string_view calibrated = "calibrated_";

template <class Term>
double sumOver(const Geometry& shape, const Image& samples, const Term& term) {
    const RunsOfObject runs = shape.runs();
    return visitDepth(samples.depth(), [&]<class T>(T) {
        // The runs' sums are added in order, so that the cores have no say in the rounding.
        std::vector<double> sums(runs.size());
        shareRuns(runs.size(), static_cast<std::size_t>(shape.area()) * sizeof(double),
                  [&](std::size_t first, std::size_t end) {
                      for (std::size_t i = first; i < end; ++i) {
                          const auto row = samples.row<T>(runs[i].y);
                          sums[i] = std::transform_reduce(row.begin() + runs[i].left, row.begin() + runs[i].end, 0.0,
                                                          std::plus(), term);
                      }
                  });
        return std::accumulate(sums.begin(), sums.end(), 0.0);
    });
}

struct Measured {
    Geometry& shape;
    PixelSides pixel;
    const Image& samples;

    double area() const { return shape.area() * pixel.width * pixel.height; }
    double sum() const {
        return sumOver(shape, samples, [](double sample) { return sample; });
    }
    double mean() const { return shape.runs().empty() ? NAN : sum() / shape.area(); }
    double deviation() const {
        const auto square = [middle = mean()](double sample) { return (sample - middle) * (sample - middle); };
        return std::sqrt(sumOver(shape, samples, square) / shape.area());
    }
};

struct Measure {
    enum class Of : std::uint8_t { Length, Shape, Samples };

    std::string_view name;
    Of kind = Of::Shape;
    double (*of)(const Measured& object) = nullptr;
};

// clang-format off
constexpr std::array knownMeasures{
    Measure{"perimeter", Measure::Of::Length, [](const Measured& it) { return it.shape.perimeter(it.pixel); }},
    Measure{"major", Measure::Of::Length, [](const Measured& it) { return it.shape.axes(it.pixel).longest; }},
    Measure{"minor", Measure::Of::Length, [](const Measured& it) { return it.shape.axes(it.pixel).shortest; }},
    Measure{"circularity", Measure::Of::Shape,
            [](const Measured& it) { return 4 * std::numbers::pi * it.area() / std::pow(it.shape.perimeter(it.pixel), 2); }},
    Measure{"sum", Measure::Of::Samples, [](const Measured& it) { return it.sum(); }},
    Measure{"sd", Measure::Of::Samples, [](const Measured& it) { return it.deviation(); }},
    Measure{"feret", Measure::Of::Length, [](const Measured& it) { return it.shape.feret(it.pixel); }},
    Measure{"solidity", Measure::Of::Shape, [](const Measured& it) { return it.shape.area() / it.shape.hullArea(); }}};
constexpr Measure channelMean{"mean", Measure::Of::Samples, [](const Measured& it) { return it.mean(); }};
constexpr Measure calibratedArea{"area", Measure::Of::Length,
                                 [](const Measured& it) { return it.area(); }};
// clang-format on

/// Null if it is no column of this file.
const Measure* measureOf(std::string_view column) {
    if (column == "calibrated_area")
        return &calibratedArea;
    const bool isOfChannel = !channelOfColumn(column).empty();
    if (isOfChannel && column.starts_with(channelMean.name))
        return &channelMean;
    const auto* found = std::ranges::find(
        knownMeasures, isOfChannel ? "sum" : column.substr(isCalibrated(column) ? calibrated.size() : 0),
        &Measure::name);
    return found == knownMeasures.end() || (isCalibrated(column) && found->kind != Measure::Of::Length) ? nullptr
                                                                                                        : found;
}

Measurand::OtherChannel samplesFor(const std::string& column, const Measurand& measurand) {
    const std::string channel = channelOfColumn(column);
    if (channel.empty())
        return {measurand.grey};
    const auto found = measurand.channels.find(channel);
    if (found == measurand.channels.end() || found->second.image.empty())
        throw Error("cannot measure in the channel " + channel +
                    (found != measurand.channels.end() ? ": " + found->second.failure : ""));
    return found->second;
}

/// A shape is that of the thing that was imaged, so it follows the pixel's proportions. Its size does not matter.
PixelSides sidesFor(const std::string& column, const std::optional<PixelSize>& size) {
    if (size && isCalibrated(column))
        return {size->width, size->height};
    return size && measureOf(column)->kind == Measure::Of::Shape ? PixelSides{1, size->height / size->width}
                                                                 : PixelSides();
}

} // namespace

std::vector<std::string> measureNames() {
    std::vector<std::string> names;
    std::ranges::transform(knownMeasures, std::back_inserter(names),
                           [](const Measure& each) { return std::string(each.name); });
    return names;
}

Parameter measureParameter() {
    const auto areMeasures = [](std::string_view text) {
        const std::vector<std::string> names = split(text, ',');
        return !names.empty() && std::ranges::all_of(names, [](const std::string& name) {
            return name == "all" || std::ranges::count(knownMeasures, name, &Measure::name) > 0;
        });
    };
    return {.name = std::string(key::measure),
            .title = "Measures",
            .help = "Further columns for the table of objects.",
            .role = Role::Host,
            .domain =
                Texts{areMeasures, "NAME,...", "all, or some of " + listText(measureNames(), "and"), {"", "all"}, true},
            .placement = Placement::None};
}

Parameter measureInParameter() {
    return {.name = std::string(key::measureIn),
            .title = "Channels",
            .help = "Adds each object's mean and sum in another channel. It may repeat.",
            .role = Role::Host,
            .domain = Texts{[](std::string_view text) { return !split(text, ',').empty(); },
                            "CHANNEL",
                            "a channel, named as for --channel",
                            {""},
                            true},
            .placement = Placement::None,
            .jsonName = "measure_in"};
}

std::vector<std::string> columnsAskedBy(const Values& values) {
    std::vector<std::string> columns;
    const auto add = [&](const std::string& column) {
        if (std::ranges::count(columns, column) == 0)
            columns.push_back(column);
    };
    for (const std::string& name :
         split(replaced(values.find(key::measure).value_or(""), "all", join(measureNames(), ",")), ','))
        add(name);
    const std::vector<std::string> named = columns;
    for (const std::string& channel : split(values.find(key::measureIn).value_or(""), ',')) {
        add("mean_" + channel);
        add("sum_" + channel);
    }
    for (const std::string& name : named) {
        if (measureOf(name)->kind == Measure::Of::Length)
            add(std::string(calibrated) + name);
    }
    return columns;
}

bool isColumn(std::string_view name) {
    return measureOf(name) != nullptr || std::ranges::count(tableOf(0, {}).columns, name, &Column::name) > 0;
}

std::string channelOfColumn(std::string_view name) {
    return std::string(name.starts_with("mean_") || name.starts_with("sum_") ? name.substr(name.find('_') + 1) : "");
}

bool isCalibrated(std::string_view column) {
    return column.starts_with(calibrated);
}

bool needGrey(const std::vector<std::string>& columns) {
    return std::ranges::count(columns, "sum") + std::ranges::count(columns, "sd") > 0;
}

Table withColumns(Table table, const std::vector<std::string>& columns, const Measurand& measurand) {
    const std::size_t first = table.columns.size();
    std::vector<std::function<double(Geometry&)>> formulas;
    for (const std::string& column : columns) {
        const Measure& measure = *measureOf(column);
        const bool isUnknown = isCalibrated(column) && !measurand.pixelSize;
        table.columns.push_back({column, isCalibrated(column) || measure.kind == Measure::Of::Samples ? -1
                                         : measure.kind == Measure::Of::Length                        ? 2
                                                                                                      : 3});
        formulas.emplace_back([&measure, isUnknown, pixel = sidesFor(column, measurand.pixelSize),
                               channel = samplesFor(column, measurand)](Geometry& whole) -> double {
            if (isUnknown)
                return NAN;
            if (channel.noDataMask.empty())
                return measure.of({whole, pixel, channel.image});
            const std::vector<ObjectRun> parts = validPartsOf(whole.runs(), channel.noDataMask);
            Geometry valid(parts);
            return measure.of({valid, pixel, channel.image});
        });
    }
    table.read = [first, formulas, plain = table.read,
                  sorted = std::make_shared<RunsByObject>(std::exchange(table.runs, {}), table.size)](
                     std::size_t row, std::span<double> values) {
        if (plain)
            plain(row, values);
        const ObjectRuns runs = sorted->of(row);
        Geometry shape(runs.all);
        std::ranges::transform(formulas, &values[first], [&](const auto& formula) { return formula(shape); });
    };
    return table;
}

} // namespace umatscope
