#include "engine/userkernel/binding/PassSizes.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <numeric>

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;

void setSize(Variables& variables, const Shape& shape) {
    variables["width"] = {static_cast<double>(shape.width)};
    variables["height"] = {static_cast<double>(shape.height)};
}

Number numberOf(const std::string& formula, const std::string& what, const Variables& variables) {
    const std::optional<Number> number = evaluate(formula, variables);
    if (!number)
        throw Error(
            fmt::format("{} is a formula of numbers, width, height, channels, sliders and declared defines, and not {}",
                        what, formula));
    return *number;
}

} // namespace

PassSizes::PassSizes(const KernelPlan& plan, const BoundPass& pass) : m_plan(plan), m_pass(pass) {
    for (const auto& [name, value] : plan.values)
        m_variables[name] = {value, false};
    for (const std::string& option : plan.options) {
        if (const std::optional<Number> number = evaluate(Define::of(option).value, {}))
            m_variables[std::string(Define::of(option).name)] = *number;
    }
    for (const BoundArgument& argument : pass.arguments) {
        const NumberList lanes = argument.gets == Gets::Sliders ? lanesOf(argument) : NumberList();
        for (std::size_t lane = 0; lane < lanes.size(); ++lane)
            m_variables[laneName(argument.name, lane, lanes.size())] = {lanes[lane],
                                                                        ValueType::of(argument.type).scalar->isWhole};
    }
    setSize(m_variables, plan.input());
    const BoundArgument* source = pass.source();
    m_variables["channels"] = {
        static_cast<double>(source != nullptr ? source->format.channels : plan.input().channels)};
}

NumberList PassSizes::lanesOf(const BoundArgument& argument) const {
    const ValueType type = ValueType::of(argument.type);
    NumberList lanes;
    for (std::size_t lane = 0; argument.gets == Gets::Sliders && lane < type.lanes; ++lane) {
        // A lane takes the value for its own name, or else that for the vector's.
        auto given = m_plan.values.find(laneName(argument.name, lane, type.lanes));
        given = given != m_plan.values.end() ? given : m_plan.values.find(argument.name);
        lanes.push_back(type.scalar->held(given != m_plan.values.end() ? given->second : undeclaredScalar));
    }
    Variables variables = argument.gets == Gets::Formula ? m_variables : Variables();
    if (const BoundArgument& image = m_pass.arguments.at(argument.owner);
        argument.gets == Gets::Formula && image.gets == Gets::Further && m_plan.inputs.contains(image.picture))
        setSize(variables, m_plan.inputs.at(image.picture));
    for (std::size_t lane = 0; argument.gets == Gets::Formula && lane < type.lanes; ++lane) {
        const std::string& formula = argument.formulas.at(lane % argument.formulas.size());
        const double value = numberOf(formula, "the value of " + argument.name, variables).value;
        if (value < type.scalar->range.lowest || value > type.scalar->range.highest)
            throw Error(
                fmt::format("the kernel's argument {} is to get {}, which is {}, but its type {} cannot hold that",
                            argument.name, formula, value, argument.type));
        lanes.push_back(type.scalar->isWhole ? std::trunc(value) : value);
    }
    return lanes;
}

std::uint64_t PassSizes::count(const std::string& formula, const std::string& what, Range range) const {
    const double value = std::trunc(numberOf(formula, what, m_variables).value);
    if (value < range.lowest || value > range.highest)
        throw Error(fmt::format("{} must lie between {} and {}, but {} is {}", what, range.lowest, range.highest,
                                formula, value));
    return static_cast<std::uint64_t>(value);
}

std::array<std::size_t, 2> PassSizes::sidesOf(const BoundArgument& array) const {
    const std::string what = "the length of " + array.name;
    const std::size_t columns = count(array.formulas.back(), what, {1, mostEntries});
    const std::size_t mostRows = mostEntries / columns;
    return {array.formulas.size() > 1 ? count(array.formulas.front(), what, {1, static_cast<double>(mostRows)}) : 1,
            columns};
}

int PassSizes::borderOf(const BoundArgument& image) const {
    constexpr double widest = 1024;
    return image.formulas.empty()
               ? 0
               : static_cast<int>(count(image.formulas[0], "the border of " + image.name, {0, widest}));
}

Shape PassSizes::shapeOf(const BoundArgument& image) const {
    const Shape& size = m_plan.inputs.contains(image.picture) ? m_plan.inputs.at(image.picture) : m_plan.input();
    const PixelFormat& format = image.format;
    const int border = 2 * borderOf(image);
    return {size.width + border, (size.height + border) * (format.isPlanar ? format.channels : 1),
            format.isPlanar ? 1 : format.channels, format.depth};
}

NdRange::Sizes PassSizes::local() const {
    NdRange::Sizes sizes{};
    for (std::size_t axis = 0; axis < m_pass.local.size(); ++axis)
        sizes.at(axis) = count(m_pass.local[axis], "the local size of " + m_pass.entry, {1, mostEntries});
    return sizes;
}

std::uint64_t PassSizes::largestGroup() const {
    constexpr std::uint64_t most = 256;
    const NdRange exact = range();
    if (exact.hasLocal() || m_pass.fit == BoundPass::Fit::RoundsUp)
        return most;
    const std::uint64_t items = exact.global[0] * std::max<std::uint64_t>(1, exact.global[1]);
    std::uint64_t group = most;
    while (items % group != 0)
        --group;
    return group;
}

NdRange PassSizes::range() const {
    NdRange range{m_pass.global.size(), {}, local()};
    NdRange::Sizes dividing{};
    std::vector<std::string> sides;
    for (std::size_t axis = 0; axis < range.dimensions; ++axis) {
        range.global.at(axis) = count(m_pass.global[axis], "the global size of " + m_pass.entry, {1, UINT32_MAX});
        dividing.at(axis) = std::gcd(range.global.at(axis), range.local.at(axis));
        sides.push_back(std::to_string(range.global.at(axis)));
    }
    if (m_pass.fit == BoundPass::Fit::RoundsUp || dividing == range.local || !range.hasLocal())
        return range;
    if (!m_pass.isLocalFixed)
        range.local = m_pass.mindsGroups ? dividing : NdRange::Sizes{};
    else if (m_pass.fit == BoundPass::Fit::Exact)
        throw Error(fmt::format("groups of {} do not divide the {} work-items of the kernel {}, which needs exactly "
                                "those. Let it take the image's size as arguments and check its bounds, or give it an "
                                "image or a local size that fits",
                                join(m_pass.local, " x "), join(sides, " x "), m_pass.entry));
    return range;
}

} // namespace umatscope
