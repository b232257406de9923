#include "engine/userkernel/staging/PassStage.h"

#include "engine/base/ScopeExit.h"
#include "engine/ocl/Kernel.h"
#include "engine/userkernel/binding/PassSizes.h"
#include "engine/userkernel/helper/SharedImage.h"
#include "engine/userkernel/staging/Reformat.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;

/// Packed rows in a plain buffer that no kernel of the user's sees.
Holding plainHolding(const Shape& shape, const PixelFormat& format, int border = 0) {
    return {Placing::packed(shape), {.format = format}, shape, border};
}

bool areAlike(const Holding& from, const Holding& to) {
    return from.argument.format.serves(to.argument.format) && from.shape == to.shape && from.step == to.step;
}

} // namespace

void PassStage::dropUnused() {
    std::erase_if(m_held, [this](const auto& held) { return std::ranges::count(m_used, &held.second) == 0; });
}

HeldMemory& PassStage::hold(const std::string& role, const Holding& holding, const Device& device) {
    const auto [first, end] = m_held.equal_range(role);
    auto known = std::find_if(first, end, [&](const auto& held) {
        return held.second.suits(holding) && held.second.holding.argument.format == holding.argument.format;
    });
    if (known == end) {
        known = m_held.emplace(std::piecewise_construct, std::tuple(role), std::tie(holding, device));
        ++m_allocations;
    }
    if (std::ranges::count(m_used, &known->second) == 0) {
        known->second.holding = holding;
        m_used.push_back(&known->second);
    }
    return known->second;
}

std::function<double()> PassStage::transfer(const HeldMemory& from, const HeldMemory& to, const HelpedRun& run) {
    const auto plainFor = [&](const HeldMemory& held, const char* role) -> const HeldMemory& {
        const Holding& holding = held.holding;
        return holding.argument.isImageObject() && !areAlike(from.holding, to.holding)
                   ? hold(role, plainHolding(holding.shape, holding.argument.format, holding.border), run.device)
                   : held;
    };
    return [&from, &to, &first = plainFor(from, "from image"), &second = plainFor(to, "to image"), &run] {
        if (areAlike(from.holding, to.holding)) {
            from.memory.copyTo(to.memory);
            return 0.0;
        }
        if (&first != &from)
            from.memory.copyTo(first.memory);
        reformat(first, second, run.device, run.cache);
        if (&second != &to)
            second.memory.copyTo(to.memory);
        return 0.0;
    };
}

/// An input is uploaded and converted once for all runs. A further source without an image gets the first.
HeldMemory& PassStage::holdInput(const Holding& wanted, const KernelPlan& plan, const HelpedRun& run) {
    const std::string picture = plan.inputs.contains(wanted.argument.picture) ? wanted.argument.picture : "";
    const auto input = plan.inputs.find(picture);
    const Handle& file = *run.inputs[std::distance(plan.inputs.begin(), input)];
    const std::pair stamp(identityOf(file), picture.empty() ? run.job.inputSerial : 1);
    const PixelFormat format = plan.formatOfInput(picture);
    const bool isDirect = format.serves(wanted.argument.format) && wanted.shape == input->second;
    Holding stored = isDirect ? wanted : plainHolding(input->second, format);
    // The range of a stack's floats changes with each page, and its memory stays.
    stored.argument.format.range.reset();
    HeldMemory& uploaded = hold("input " + picture, stored, run.device);
    if (uploaded.stamp != stamp) {
        if (std::exchange(uploaded.stamp, {}).first != stamp.first)
            uploaded.pixels = mapImage(file, input->second, Access::Read);
        uploaded.upload(uploaded.pixels);
        uploaded.stamp = stamp;
    }
    if (isDirect)
        return uploaded;
    HeldMemory& converted = hold("converted " + picture, wanted, run.device);
    if (std::exchange(converted.stamp, {}) != stamp) {
        uploaded.holding.argument.format.range = format.range;
        const ScopeExit restore([&] { uploaded.holding.argument.format.range.reset(); });
        transfer(uploaded, converted, run)();
    }
    converted.stamp = stamp;
    return converted;
}

HeldMemory& PassStage::holdSource(const Holding& wanted, const KernelPlan& plan, const HelpedRun& run,
                                  Preludes& preludes) {
    const auto [first, end] = m_pictures.equal_range(wanted.argument.picture);
    if (first == end)
        return holdInput(wanted, plan, run);
    for (auto made = first; made != end; ++made) {
        if (areAlike(made->second->holding, wanted) && made->second->suits(wanted))
            return *made->second;
    }
    HeldMemory& converted = hold("converted " + wanted.argument.picture, wanted, run.device);
    for (auto made = first; made != end; ++made)
        preludes.push_back(transfer(*made->second, converted, run));
    return converted;
}

/// The source and the result keep their memory whatever a kernel calls them. A rival's tables are its own.
HeldMemory& PassStage::holdArgument(const Holding& holding, const KernelPlan& plan, const HelpedRun& run,
                                    Preludes& preludes) {
    const BoundArgument& argument = holding.argument;
    if (argument.gets < Gets::Result)
        return holdSource(holding, plan, run, preludes);
    HeldMemory& held = hold(argument.gets == Gets::Result   ? fmt::format("result {}", m_pictures.size())
                            : argument.gets == Gets::Buffer ? "buffer " + argument.name
                                                            : fmt::format("table {}", m_used.size()),
                            holding, run.device);
    if (argument.isIndirect)
        held.memory.write(holding.content);
    if (argument.startsAsZeros)
        preludes.emplace_back([&held] {
            held.memory.wipe(0);
            return 0.0;
        });
    if (argument.isInPlace) {
        Holding original = holding;
        std::tie(original.argument.gets, original.argument.picture) = std::tuple(Gets::Source, argument.original);
        preludes.push_back(transfer(holdSource(original, plan, run, preludes), held, run));
    }
    if (argument.gets == Gets::Result)
        m_pictures.emplace(argument.picture, &held);
    return held;
}

void PassStage::fillTable(const HeldMemory& held, Program& program, const KernelPlan& plan, const BoundPass& pass,
                          const HelpedRun& run) {
    const Recording background(run.device.recorder(), Purpose::Background);
    const KernelTable& table = *std::ranges::find(plan.tables, held.holding.argument.name, &KernelTable::name);
    const PassSizes sizes(plan, pass);
    const auto [rows, columns] = sizes.sidesOf(held.holding.argument);
    if (table.listed > 0 && table.listed != rows * columns)
        throw Error(fmt::format("the table {} lists {} values, but with these sliders it has {} places", table.name,
                                table.listed, rows * columns));
    std::vector<KernelArg::Value> values{held.memory.value(), static_cast<int>(rows), static_cast<int>(columns)};
    for (const std::string& size : table.sizes)
        values.emplace_back(static_cast<int>(sizes.variables().at(size).value));
    for (const std::string& slider : table.sliders)
        values.emplace_back(static_cast<float>(plan.values.at(slider)));
    Kernel kernel(program, table.kernel(), "");
    run.launch([&] { return kernel.args(values).run({1, {rows * columns}}); });
}

StagedLaunch PassStage::stage(const std::shared_ptr<Program>& program, const KernelPlan& plan, const HelpedRun& run) {
    m_pictures.clear();
    Preludes preludes;
    for (const BoundPass& pass : plan.passes) {
        const Arrangement arranged(plan, pass, paddedPlacing);
        m_arguments.clear();
        std::vector<const LaunchMemory*> memories;
        for (const Holding& holding : arranged.holdings) {
            memories.push_back(&m_arguments.emplace_back(&holdArgument(holding, plan, run, preludes))->memory);
            if (holding.argument.gets == Gets::Table)
                fillTable(*m_arguments.back(), *program, plan, pass, run);
        }
        FoundKernel kernel{program, pass.entry};
        for (const BoundArgument& argument : pass.arguments)
            kernel.signature.push_back({argument.name, argument.type});
        StagedLaunch staged(kernel, arranged.launch, arranged.launch.range, memories);
        if (&pass == &plan.passes.back())
            return staged.after(std::move(preludes));
        preludes.emplace_back([staged] { return staged.run(); });
    }
    throw Error("the kernel has not been bound");
}

void PassStage::collect(const KernelPlan& plan, const HelpedRun& run, Image& into) {
    const auto [first, end] = m_pictures.equal_range(plan.passes.back().picture);
    PixelFormat format = plan.passes.back().shown;
    format.range.reset();
    if (first->second->holding.argument.format.serves(format)) {
        first->second->download(into);
        return;
    }
    const HeldMemory& shown = hold("shown", plainHolding(plan.result, format), run.device);
    for (auto made = first; made != end; ++made)
        transfer(*made->second, shown, run)();
    shown.download(into);
}

} // namespace umatscope
