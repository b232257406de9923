#include "engine/base/Memory.h"
#include "engine/base/Statistics.h"
#include "engine/ocl/Kernel.h"
#include "engine/userkernel/Arrangement.h"
#include "engine/userkernel/helper/HelpedStep.h"
#include "engine/userkernel/helper/SharedImage.h"
#include "engine/userkernel/helper/Unwritten.h"
#include "engine/userkernel/source/Signature.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;

Placing paddedPlacing(const BoundArgument& /*image*/, const Shape& shape) {
    return {UMat::stepFor(shape), 0, UMat::stepFor(shape) * shape.height};
}

/// Its signature is empty if the driver does not describe it.
FoundKernel kernelIn(const std::shared_ptr<Program>& program, const KernelPlan& plan) {
    if (plan.kind == KernelPlan::Kind::Threshold)
        return {program, plan.entry, thresholdSignature(plan.input.depth)};
    const std::string entry = entryOf(*program, plan);
    return {program, entry, signatureOf(*program, entry, plan.source).value_or(std::vector<KernelParameter>())};
}

/// Runs a kernel that is bound by its signature.
class ImageStep final : public HelpedStep {
public:
    void run(const HelpedRun& run) override {
        const KernelPlan& plan = run.job.plan;
        KernelFindings& found = run.reply.found;
        const StagedLaunch staged = stage(run);
        const auto launch = [&] { return run.launch([&] { return staged.run(); }); };
        const Held* result = heldAs(Gets::Result);
        if (result != nullptr && !m_isResultWiped)
            result->memory.wipe(GuardedBuffer::pattern);
        m_isResultWiped = false;
        launch();
        requireWhole();
        found.strayBytes = *(m_strayBytes = m_strayBytes ? m_strayBytes : countStrayBytes(plan));
        collect(run);
        run.endReport();

        if (std::vector<FilledResult> runs{{*run.result, GuardedBuffer::pattern}};
            result != nullptr && mayLeavePixels(plan) && countUnwritten(runs) > 0) {
            for (const std::uint8_t filling : {0x7a, 0x3c, 0xd1}) {
                result->memory.wipe(filling);
                reset();
                launch();
                // Most runs need one further launch, so its memory is kept.
                if (runs.size() == 1 && m_second.shape() != run.result->shape())
                    m_second = Image(run.result->shape());
                runs.push_back({runs.size() == 1 ? m_second : Image(m_second.shape()), filling});
                result->download(runs.back().result);
                found.unwrittenPixels = countUnwritten(runs);
                // A kernel whose result is noise meets two fillings by chance, in one of 65536 bytes.
                if (found.unwrittenPixels == 0 || found.unwrittenPixels > 4 + run.result->shape().samples() / 4096)
                    break;
            }
        }
        m_whole = found.unwrittenPixels == 0 ? std::optional(plan) : std::nullopt;
        if (run.job.wantsMedian)
            found.medianMs = medianOf([&] {
                reset();
                return launch();
            });
    }

    StagedLaunch stage(const HelpedRun& run) override {
        find(run);
        m_used.clear();
        StagedLaunch staged = stageOf(m_kernel, run.job.plan, run, run.reply.found);
        std::erase_if(m_held, [this](const auto& held) { return std::ranges::count(m_used, &held.second) == 0; });
        m_isResultWiped = m_isResultWiped && run.result != nullptr;
        reset();
        return staged;
    }

    StagedLaunch stageRival(const HelpedRun& run) override {
        const KernelPlan& plan = run.job.rival;
        KernelFindings found;
        return stageOf(kernelIn(run.buildAside(plan.source, plan.options), plan), plan, run, found);
    }

    void reset() override {
        for (const Held* held : m_used) {
            if (held->holding.argument.gets == Gets::Buffer)
                held->memory.wipe(0);
        }
    }

    void prepareNext() override {
        if (const Held* result = heldAs(Gets::Result); result != nullptr && !std::exchange(m_isResultWiped, true))
            result->memory.wipe(GuardedBuffer::pattern);
    }

private:
    struct Held {
        Holding holding;
        LaunchMemory memory;
        /// Of a source: its file, which is kept so that no other gets its identity, and what was last uploaded from it.
        Image pixels;
        std::uint64_t identity = 0;
        std::uint64_t serial = 0;

        void download(Image& into) const {
            if (holding.isImageObject())
                copyPixels(holding.unpack(memory.read()), into);
            else
                memory.buffer().mat(holding.shape).download(into);
        }
        bool holdsItsPixels() const {
            Image held(holding.shape);
            download(held);
            return countDifferences(held, pixels) == 0;
        }
    };

    const Held* heldAs(Gets gets) const {
        const auto found =
            std::ranges::find(m_used, gets, [](const Held* held) { return held->holding.argument.gets; });
        return found != m_used.end() ? *found : nullptr;
    }

    void find(const HelpedRun& run) {
        const KernelPlan& plan = run.job.plan;
        const auto lookUp = [&] { return run.cache.get(run.device, {plan.name, plan.source, true}, plan.options); };
        const std::shared_ptr<Program> program = lookUp();
        const Lookup lookup = *run.device.recorder().since(0).back().lookup();
        if (plan.kind == KernelPlan::Kind::Threshold && lookup.origin != Origin::Memory)
            requireThresholdSignature(*program, plan.input.depth);
        if (program == m_kernel.program &&
            (plan.kind == KernelPlan::Kind::Threshold || entryOf(*program, plan) == m_kernel.entry))
            return;
        FoundKernel kernel = kernelIn(program, plan);
        if (kernel.signature.empty() && lookup.origin != Origin::Compiled) {
            run.cache.evict(lookup.key);
            kernel = kernelIn(lookUp(), plan);
        }
        if (kernel.signature.empty() &&
            kernel.program->entryPoint(kernel.entry).handle.getInfo<CL_KERNEL_NUM_ARGS>() > 0)
            throw Error("this driver does not describe a kernel's arguments, so it can run only the threshold's");
        m_kernel = kernel;
        // Comparing the sources costs a download, so only a program's first run pays for it.
        m_isUnexamined = m_isUnexamined || lookup.origin != Origin::Memory;
        m_strayBytes.reset();
    }

    StagedLaunch stageOf(const FoundKernel& kernel, const KernelPlan& plan, const HelpedRun& run,
                         KernelFindings& found) {
        found = {kernel.entry, bindSignature(kernel.signature, plan), limitsOf(*kernel.program, kernel.entry),
                 localSizeOf(*kernel.program, kernel.entry, plan)};
        const Arrangement arranged(plan, found, paddedPlacing);
        std::vector<KernelArg::Value> memories;
        for (const Holding& holding : arranged.holdings) {
            Held& held = hold(holding, arranged.launch.formOf(memories.size()), run.device);
            if (holding.argument.gets == Gets::Table)
                fillTable(held, *kernel.program, plan, run);
            else if (holding.argument.gets < Gets::Result)
                upload(held, run);
            memories.push_back(held.memory.value());
        }
        return {kernel, arranged.launch, arranged.launch.range, memories};
    }

    /// The source and the result keep their memory whatever a kernel calls them. A rival's tables are its own.
    Held& hold(const Holding& holding, const ImageForm* form, const Device& device) {
        const BoundArgument& argument = holding.argument;
        const bool isMain = argument.gets == Gets::Source || argument.gets == Gets::Result;
        const std::string role = isMain                         ? ""
                                 : argument.gets == Gets::Table ? std::to_string(m_used.size())
                                                                : argument.name;
        const auto [first, end] = m_held.equal_range({argument.gets, role});
        auto known = std::find_if(first, end, [&](const auto& held) {
            return held.second.memory.suits(holding.bytes, form) && held.second.holding.shape == holding.shape;
        });
        if (known == end) {
            known = m_held.emplace(std::pair(argument.gets, role), Held{holding, {device, holding.bytes, form}});
            m_isResultWiped = false;
            m_strayBytes.reset();
        }
        known->second.holding = holding;
        return *m_used.emplace_back(&known->second);
    }

    /// A further source without an image of its own gets the first.
    static void upload(Held& held, const HelpedRun& run) {
        const auto& further = run.job.plan.further;
        const auto own =
            held.holding.argument.gets == Gets::Further ? further.find(held.holding.argument.name) : further.end();
        const Handle& file = *run.inputs[own != further.end() ? 1 + std::distance(further.begin(), own) : 0];
        const std::uint64_t serial = own != further.end() ? 1 : run.job.inputSerial;
        if (identityOf(file) == held.identity && serial == held.serial)
            return;
        held.serial = 0;
        if (std::exchange(held.identity, identityOf(file)) != identityOf(file))
            held.pixels = mapImage(file, held.holding.shape, Access::Read);
        if (held.holding.isImageObject())
            held.memory.write(held.holding.pack(held.pixels));
        else
            held.memory.buffer().mat(held.holding.shape).upload(held.pixels);
        held.serial = serial;
    }

    static void fillTable(const Held& held, Program& program, const KernelPlan& plan, const HelpedRun& run) {
        const Recording background(run.device.recorder(), Purpose::Background);
        const KernelTable& table = *std::ranges::find(plan.tables, held.holding.argument.name, &KernelTable::name);
        std::vector values{held.memory.value()};
        for (const std::string& input : table.inputs)
            values.emplace_back(static_cast<float>(plan.values.at(input)));
        Kernel kernel(program, table.kernel(), "");
        run.launch([&] { return kernel.args(values).run({1, {table.count}}); });
        if (run.result == nullptr)
            run.reply.buffers.push_back({table.name, table.type, held.memory.read()});
    }

    void requireWhole() {
        for (const Held* held : m_used) {
            const BoundArgument& argument = held->holding.argument;
            if (argument.gets != Gets::Result && argument.gets != Gets::Buffer)
                continue;
            if (const std::string damage = held->memory.damage(); !damage.empty())
                throw Corruption(fmt::format("the kernel wrote out of bounds: {} of {}", damage,
                                             argument.gets == Gets::Result ? "dst" : argument.name));
        }
        if (!std::exchange(m_isUnexamined, false))
            return;
        for (const Held* held : m_used) {
            const BoundArgument& argument = held->holding.argument;
            if (argument.gets < Gets::Result && (!held->memory.damage().empty() || !held->holdsItsPixels()))
                throw Corruption(fmt::format("the kernel wrote to {}, which is read-only",
                                             argument.gets == Gets::Source ? "src" : argument.name));
        }
    }

    /// A kernel may write whole vectors and whole items, since that is what the padding is for.
    std::size_t countStrayBytes(const KernelPlan& plan) const {
        const Held* result = heldAs(Gets::Result);
        if (result == nullptr || result->holding.isImageObject())
            return 0;
        const std::size_t allowed =
            roundUp(plan.result.rowSamples(), plan.samplesAtOnce()) * sampleBytes(plan.result.depth);
        const std::size_t step = result->holding.step;
        const std::string bytes = allowed < step ? result->memory.read() : "";
        std::size_t stray = 0;
        for (std::size_t row = 0; row < bytes.size(); row += step)
            stray += step - allowed -
                     std::ranges::count(std::string_view(bytes).substr(row + allowed, step - allowed),
                                        static_cast<char>(GuardedBuffer::pattern));
        return stray;
    }

    /// A kernel that only fills buffers lets its input through.
    void collect(const HelpedRun& run) const {
        if (const Held* result = heldAs(Gets::Result); result == nullptr)
            copyPixels(mapImage(*run.inputs.front(), run.job.plan.input, Access::Read), *run.result);
        else
            result->download(*run.result);
        for (const Held* held : m_used) {
            if (const BoundArgument& argument = held->holding.argument; argument.gets == Gets::Buffer)
                run.reply.buffers.push_back({argument.name, argument.type, held->memory.read()});
        }
    }

    /// Most results hold the filling somewhere, and a drag cannot afford a second launch for each frame.
    bool mayLeavePixels(KernelPlan plan) const {
        if (plan.kind == KernelPlan::Kind::Threshold || !m_whole || plan.values == m_whole->values)
            return true;
        plan.values = m_whole->values;
        return plan != *m_whole;
    }

    FoundKernel m_kernel;
    std::multimap<std::pair<Gets, std::string>, Held> m_held;
    /// Those of the staged launches, in the order of their arguments.
    std::vector<Held*> m_used;
    /// Holds the result of the first further launch that looks for unwritten pixels.
    Image m_second;
    bool m_isResultWiped = false;
    bool m_isUnexamined = false;
    /// They are counted once for each program and shape.
    std::optional<std::size_t> m_strayBytes;
    /// The last run, if it wrote every pixel.
    std::optional<KernelPlan> m_whole;
};

} // namespace

std::unique_ptr<HelpedStep> makeImageStep() {
    return std::make_unique<ImageStep>();
}

} // namespace umatscope
