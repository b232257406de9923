// The lengths of a kernel's tables, weights, buffers and local memory.

#include "engine/base/Text.h"
#include "engine/userkernel/binding/Binder.h"
#include "engine/userkernel/binding/PassSizes.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;

void takeDeclared(Binder& binder, std::size_t index, const std::string& type, std::vector<std::string> sides) {
    BoundArgument& array = binder.pass.arguments[index];
    if (type != array.type)
        binder.refuse(index, (array.gets == Gets::Table ? "its table holds " : "its buffer holds ") + type,
                      fmt::format("{} {}* {}",
                                  array.gets == Gets::Table   ? "__global const"
                                  : array.gets == Gets::Local ? "__local"
                                                              : "__global",
                                  type, array.name));
    array.formulas = std::move(sides);
}

/// How many entries a dry run has reached, or 0.
double entriesIn(const DryTrace& trace, const BoundArgument& array) {
    const Reach& reach = Survey::footprintIn(trace, array.name).main();
    return reach.isKnown() ? std::ceil(reach.end / static_cast<double>(ValueType::of(array.type).bytes())) : 0;
}

std::vector<std::string> sidesOfWeights(const Binder& binder, const BoundArgument& weights) {
    const auto measure = [&](const Survey& survey) { return entriesIn(survey.trace(), weights); };
    if (weights.isLookUp)
        return {std::to_string(
            static_cast<int>(std::clamp<double>(measure(binder.survey), undeclaredEntries, mostEntries)))};
    const std::vector<std::string> forms{
        "{0}][{0}",        "2 * {0} + 1][2 * {0} + 1", "{0}", "2 * {0} + 1", "{1}][{0}", "2 * {1} + 1][2 * {0} + 1",
        "2 * {0}][2 * {0}"};
    if (const std::optional<std::string> sides = binder.fitted(measure, forms))
        return split(replaced(*sides, "]", ""), '[');
    // A filter has a middle, even if the kernel stops one short of its end, or reads only one half here.
    if (const std::optional<std::string> even = binder.fitted(measure, {"2 * {0}"}))
        return {*even + " + 1"};
    if (const std::optional<std::string> half = binder.fitted(measure, {"{0} + 1"}))
        return {"2 * " + *half};
    const int count = static_cast<int>(std::min<double>(measure(binder.survey), mostEntries));
    const auto side = static_cast<int>(std::lround(std::sqrt(count > 0 ? count : 9)));
    if (count == 0 || (count >= 9 && side * side == count && side % 2 == 1))
        return {std::to_string(side), std::to_string(side)};
    return {std::to_string(count)};
}

/// Room for what each group or each work-item leaves, where that is more than the usual length.
std::string lengthOfBuffer(const Binder& binder, const BoundArgument& buffer) {
    const BoundPass& pass = binder.pass;
    const auto entriesAt = [&](const WorkItem& item) {
        return entriesIn(binder.survey.traceWith([&](DryLaunch& launch) { launch.item = item; }), buffer);
    };
    const bool isShared = binder.survey.footprintOf(buffer.name).isAtomic;
    const double ofFirst =
        std::max(entriesAt({}), isShared ? entriesAt({Survey::groupSide - 1, Survey::groupSide - 1}) : 0);
    std::string length = std::to_string(static_cast<int>(std::clamp<double>(ofFirst, 1, mostEntries)));
    for (std::size_t axis = 0; axis < pass.local.size() && ofFirst > 0; ++axis) {
        WorkItem inNextGroup{};
        inNextGroup.at(axis) = Survey::groupSide;
        if (entriesAt(inNextGroup) <= ofFirst)
            continue;
        const bool isOfGroups = binder.survey.trace().mindsGroup.at(axis) && pass.fit == BoundPass::Fit::RoundsUp;
        length += " * (" +
                  (isOfGroups ? fmt::format("({0} + {1} - 1) / {1}", pass.global[axis], pass.local[axis])
                              : pass.global[axis]) +
                  ')';
    }
    const double entries = evaluate(length, PassSizes(binder.plan, pass).variables()).value_or(Number()).value;
    return entries <= undeclaredEntries ? std::to_string(undeclaredEntries)
           : entries > mostEntries      ? std::to_string(mostEntries)
                                        : length;
}

/// An entry for each work-item of a group and for 16 more on each side, as far as 16 KiB hold them.
std::string lengthOfLocal(const Binder& binder, const BoundArgument& memory) {
    const NdRange::Sizes local = PassSizes(binder.plan, binder.pass).local();
    const std::uint64_t rows = std::max<std::uint64_t>(1, local[1]);
    const std::uint64_t withBorder = (local[0] + (local[0] > 1 ? 32 : 0)) * (rows + (rows > 1 ? 32 : 0));
    const std::size_t room = (16U << 10U) / binder.placesOf(Gets::Local).size() / ValueType::of(memory.type).bytes();
    return std::to_string(std::max<std::uint64_t>(
        local[0] * rows, std::min<std::uint64_t>(std::max<std::uint64_t>(withBorder, undeclaredEntries), room)));
}

void bindBuffer(Binder& binder, std::size_t index) {
    BoundArgument& buffer = binder.pass.arguments[index];
    const Footprint& footprint = binder.survey.footprintOf(buffer.name);
    const auto earlier = binder.history.buffers.find(buffer.name);
    const bool isShared = buffer.gets == Gets::Buffer && earlier != binder.history.buffers.end();
    if (ValueType::of(buffer.type).scalar == nullptr)
        binder.refuse(index, "an array holds numbers, such as ints or floats", "__local float* " + buffer.name);
    if (const auto declared = binder.directives.buffers.find(buffer.name); declared != binder.directives.buffers.end())
        takeDeclared(binder, index, declared->second.type, {declared->second.count});
    else if (isShared)
        takeDeclared(binder, index, earlier->second.type, earlier->second.formulas);
    else
        buffer.formulas = {buffer.gets == Gets::Local ? lengthOfLocal(binder, buffer) : lengthOfBuffer(binder, buffer)};
    if (buffer.gets == Gets::Local || isShared)
        return;
    binder.history.buffers[buffer.name] = buffer;
    const std::vector<std::string> kernels = kernelNamesIn(tokensOf(binder.plan.source));
    const std::string other = kernels.empty() || kernels.front() == binder.pass.entry ? "first" : kernels.front();
    if (buffer.isGuessed && binder.pass.picture.empty() && !footprint.isAtomic && !footprint.followsPixels &&
        namesResult(buffer.name))
        binder.plan.doubts.push_back(
            fmt::format("The kernel {0} does not seem to write an entry of {1} for each pixel, so {1} is listed as a "
                        "buffer and the image "
                        "passes through. The line \"// umat: bind {1} = result\" makes it the picture.",
                        binder.pass.entry, buffer.name));
    if (footprint.reads.isInText && !footprint.writes.isInText)
        binder.plan.doubts.push_back(fmt::format("Nothing has filled the buffer {0}, so the kernel {1} reads zeros "
                                                 "from it. If another kernel fills it, a line "
                                                 "such as \"// umat: passes {2}, {1}\" runs both.",
                                                 buffer.name, binder.pass.entry, other));
}

} // namespace

void Binder::bindArrays() {
    for (std::size_t i = 0; i < pass.arguments.size(); ++i) {
        BoundArgument& array = pass.arguments[i];
        array.isLookUp = survey.footprintOf(array.name).followsPixels;
        if (array.gets == Gets::Table) {
            const KernelTable& table = *std::ranges::find(plan.tables, array.name, &KernelTable::name);
            takeDeclared(*this, i, table.type, table.sides);
        } else if (array.gets == Gets::Weights) {
            array.formulas = sidesOfWeights(*this, array);
        } else if (array.gets == Gets::Buffer || array.gets == Gets::Local) {
            bindBuffer(*this, i);
        }
    }
}

} // namespace umatscope
