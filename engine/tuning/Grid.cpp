#include "engine/tuning/Grid.h"

#include "engine/trace/BuildOptions.h"
#include "engine/userkernel/UserKernelOperation.h"
#include "engine/userkernel/source/Directives.h"

namespace umatscope {

Grid Grid::ofThreshold(const DeviceInfo& device, const LaunchChoice& pinned) {
    const auto numbers = [](const auto& all, std::optional<int> only) {
        std::vector<Value> values;
        for (const int number : only ? std::vector{*only} : std::vector<int>(all.begin(), all.end()))
            values.emplace_back(1.0 * number);
        return values;
    };
    const std::vector<WorkSize> locals = pinned.local ? std::vector{*pinned.local} : usualLocalSizes(device);
    return {{{"stride", "Stride", numbers(std::array{1, 2, 4, 8, 16, 32, 64}, pinned.stride)},
             {"vector-width", "Width", numbers(vectorWidths, pinned.vectorWidth)},
             {"local-size", "Local", {locals.begin(), locals.end()}}},
            1};
}

Grid Grid::ofDefines(const Values& step) {
    const NamedNumbers given = step.find(key::set).value_or(NamedNumbers());
    const BuildOptions options = splitOptions(valueText(step[key::buildOptions]));
    Grid grid;
    for (const Parameter& define : Directives::of(*step.find(key::kernel).value_or(SourceFile{}).text).parameters) {
        if (!define.isTunable || definedValue(define.name, options))
            continue;
        const Numbers& numbers = std::get<Numbers>(define.domain);
        std::vector<Value>& values = grid.axes.emplace_back(TuningAxis{define.name, define.name, {}, true}).values;
        for (const int number : numbers.among)
            values.emplace_back(1.0 * number);
        for (int i = 0; numbers.among.empty() && numbers.range.lowest + i <= numbers.range.highest; ++i)
            values.emplace_back(numbers.range.lowest + i);
        if (given.contains(define.name))
            values = {given.at(define.name)};
    }
    return grid;
}

void Grid::addLocalSizes(std::uint64_t dimensions, std::size_t groupLimit, const Value& standard) {
    constexpr std::array<WorkSize, 15> usual{{{8, 8},
                                              {16, 4},
                                              {16, 8},
                                              {16, 16},
                                              {32, 1},
                                              {32, 4},
                                              {32, 8},
                                              {32, 16},
                                              {64, 1},
                                              {64, 4},
                                              {128, 1},
                                              {128, 2},
                                              {256, 1},
                                              {512, 1},
                                              {1024, 1}}};
    TuningAxis axis{"local-size", "Local"};
    for (const WorkSize& size : usual) {
        if (size.x * size.y <= groupLimit && (dimensions > 1 || size.y == 1))
            axis.values.emplace_back(size);
    }
    if (std::ranges::count(axis.values, standard) == 0)
        axis.values.insert(axis.values.begin(), standard);
    axes.push_back(axis);
}

double Grid::size() const {
    double points = 1;
    for (const TuningAxis& axis : axes)
        points *= static_cast<double>(axis.values.size());
    return points;
}

void Grid::apply(const Values& point, Values& step) const {
    NamedNumbers numbers = step.find(key::set).value_or(NamedNumbers());
    for (const TuningAxis& axis : axes) {
        if (!axis.isDefine)
            step.set(axis.name, point[axis.name]);
        else if (point.has(axis.name))
            numbers[axis.name] = point.number(axis.name);
        else
            numbers.erase(axis.name);
    }
    step.unset(key::set);
    if (!numbers.empty())
        step.set(key::set, numbers);
}

Values Grid::pointOf(const Values& step) const {
    const NamedNumbers numbers = step.find(key::set).value_or(NamedNumbers());
    Values point;
    for (const TuningAxis& axis : axes) {
        if (!axis.isDefine)
            point.set(axis.name, step[axis.name]);
        else if (numbers.contains(axis.name))
            point.set(axis.name, numbers.at(axis.name));
    }
    return point;
}

} // namespace umatscope
