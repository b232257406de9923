#include "engine/base/Memory.h"
#include "engine/base/Statistics.h"
#include "engine/userkernel/checking/TestPixels.h"
#include "engine/userkernel/helper/Unwritten.h"
#include "engine/userkernel/source/Signature.h"
#include "engine/userkernel/staging/PassStage.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;

std::string bytesOf(const Image& image) {
    return Holding{Placing::packed(image.shape()), {}, image.shape()}.pack(image);
}

/// Every so many pixels of every so many rows, so that no side is longer than that.
Image thinnedOut(const Image& image, std::size_t side) {
    const std::size_t every = divideUp(std::max(image.width(), image.height()), side);
    const std::size_t bytes = image.shape().pixelBytes();
    Image thin({static_cast<int>(divideUp(image.width(), every)), static_cast<int>(divideUp(image.height(), every)),
                image.channels(), image.depth()});
    for (int y = 0; y < thin.height(); ++y) {
        for (int x = 0; x < thin.width(); ++x)
            std::copy_n(image.rowData(static_cast<int>(y * every)) + x * every * bytes, bytes,
                        thin.rowData(y) + x * bytes);
    }
    return thin;
}

/// Runs the passes of a kernel that is bound by its signature.
class ImageStep final : public HelpedStep {
public:
    void run(const HelpedRun& run) override {
        const KernelPlan& plan = run.job.plan;
        const StagedLaunch staged = stage(run);
        const auto launch = [&] { return run.launch([&] { return staged.run(); }); };
        if (std::exchange(m_wipedAt, {}) != m_stage.allocations())
            wipeResults(GuardedBuffer::pattern);
        launch();
        requireWhole();
        run.reply.found.strayBytes = *(m_strayBytes = m_strayBytes ? m_strayBytes : countStrayBytes(plan));
        // The parent lets the input through a kernel that only fills buffers.
        const bool hasPicture = !plan.passes.back().picture.empty();
        if (hasPicture)
            m_stage.collect(plan, run, *run.result);
        for (const HeldMemory* held : m_stage.used()) {
            if (const BoundArgument& argument = held->holding.argument; argument.gets == Gets::Buffer)
                run.reply.buffers.push_back({argument.name, argument.type, held->memory.read()});
        }
        m_stage.dropUnused();
        run.endReport();

        if (hasPicture && mayLeavePixels(plan))
            run.reply.found.unwrittenPixels = countUnwrittenPixels(run, launch);
        m_whole = run.reply.found.unwrittenPixels == 0 ? std::optional(plan) : std::nullopt;
        if (run.job.wantsMedian)
            run.reply.found.medianMs = medianOf([&] {
                reset();
                return launch();
            });
    }

    void inspect(const HelpedRun& run) override {
        const KernelPlan& plan = run.job.plan;
        if (run.job.isRival) {
            run.reply.kernels = builtKernelsOf(*run.buildAside(plan.source, plan.options), plan);
            return;
        }
        const Lookup lookup = find(run);
        if (plan.kind == KernelPlan::Kind::Threshold && lookup.origin != Origin::Memory)
            requireThresholdSignature(*m_program, plan.input().depth);
        if (plan.kind == KernelPlan::Kind::Bound && m_program->descriptions().empty() &&
            lookup.origin != Origin::Compiled) {
            run.cache.evict(lookup.key);
            find(run);
        }
        run.reply.kernels = builtKernelsOf(*m_program, plan);
    }

    StagedLaunch stage(const HelpedRun& run) override {
        if (!run.job.followsInspection)
            find(run);
        m_stage.begin();
        const std::size_t allocations = m_stage.allocations();
        StagedLaunch staged = m_stage.stage(m_program, run.job.plan, run);
        if (m_stage.allocations() != allocations)
            m_strayBytes.reset();
        if (run.result == nullptr || m_wipedFor != run.job.plan.passes)
            m_wipedAt.reset();
        m_wipedFor = run.job.plan.passes;
        reset();
        return staged;
    }

    StagedLaunch stageRival(const HelpedRun& run) override {
        return m_stage.stage(run.buildAside(run.job.rival.source, run.job.rival.options), run.job.rival, run);
    }

    void sample(const HelpedRun& run) override {
        const StagedLaunch staged = stage(run);
        if (run.job.plan.passes.size() > 1 ||
            std::ranges::any_of(run.job.plan.passes.back().arguments, &BoundArgument::isInPlace))
            run.launch([&] { return staged.runPreludes(); });
        const KernelPlan plan = run.job.plan.resized(run.job.size);
        const Arrangement small(plan, plan.passes.back(),
                                [](const BoundArgument&, const Shape& shape) { return Placing::packed(shape); });
        for (const Holding& holding : small.holdings) {
            const auto index = static_cast<unsigned>(run.reply.contents.size());
            const HeldMemory& real = *m_stage.arguments().at(index);
            std::string& content = run.reply.contents.emplace_back();
            if (holding.argument.takesPixels()) {
                content = bytesOf(
                    testPixelsFrom(real.pixels.empty() ? real.download() : real.pixels, holding.shape, index + 1));
            } else if (holding.argument.gets == Gets::Table) {
                const HeldMemory table(holding, run.device);
                PassStage::fillTable(table, *m_program, plan, plan.passes.back(), run);
                content = table.memory.read();
            } else if (!holding.argument.isImage()) {
                (content = holding.argument.isIndirect ? holding.content : real.memory.read()).resize(holding.bytes);
            }
        }
    }

    void depict(const HelpedRun& run) override {
        const StagedLaunch staged = stage(run);
        wipeResults(GuardedBuffer::pattern);
        run.launch([&] { return staged.run(); });
        Image picture(run.job.plan.result);
        m_stage.collect(run.job.plan, run, picture);
        picture = run.job.size.x > 0 ? thinnedOut(picture, run.job.size.x) : picture;
        run.reply.contents = {bytesOf(picture)};
        run.reply.shape = picture.shape();
    }

    void reset() override {
        for (const HeldMemory* held : m_stage.used()) {
            if (held->holding.argument.gets == Gets::Buffer)
                held->memory.wipe(0);
        }
    }

    void prepareNext() override {
        if (std::exchange(m_wipedAt, m_stage.allocations()) != m_stage.allocations())
            wipeResults(GuardedBuffer::pattern);
    }

private:
    Lookup find(const HelpedRun& run) {
        const KernelPlan& plan = run.job.plan;
        const std::shared_ptr<Program> program =
            run.cache.get(run.device, {plan.name, plan.source, true}, plan.options);
        Lookup lookup = *run.device.recorder().since(0).back().lookup();
        if (std::exchange(m_program, program) != program) {
            // Comparing the sources costs a download, so only a program's first run pays for it.
            m_isUnexamined = m_isUnexamined || lookup.origin != Origin::Memory;
            m_strayBytes.reset();
        }
        return lookup;
    }

    void wipeResults(std::uint8_t filling) const {
        for (const HeldMemory* held : m_stage.used()) {
            if (held->holding.argument.gets == Gets::Result && !held->holding.argument.isInPlace)
                held->memory.wipe(filling);
        }
    }

    std::size_t countUnwrittenPixels(const HelpedRun& run, const std::function<double()>& launch) {
        std::vector<FilledResult> runs{{*run.result, GuardedBuffer::pattern}};
        std::size_t unwritten = countUnwritten(runs);
        for (const std::uint8_t filling : {0x7a, 0x3c, 0xd1}) {
            // A kernel whose result is noise meets two fillings by chance, in one of 65536 bytes.
            if (unwritten == 0 || (runs.size() > 1 && unwritten > 4 + run.result->shape().samples() / 4096))
                break;
            wipeResults(filling);
            reset();
            launch();
            // Most runs need one further launch, so its memory is kept.
            if (runs.size() == 1 && m_second.shape() != run.result->shape())
                m_second = Image(run.result->shape());
            runs.push_back({runs.size() == 1 ? m_second : Image(m_second.shape()), filling});
            m_stage.collect(run.job.plan, run, runs.back().result);
            unwritten = countUnwritten(runs);
        }
        return unwritten;
    }

    void requireWhole() {
        const bool examinesSources = std::exchange(m_isUnexamined, false);
        for (const HeldMemory* held : m_stage.used()) {
            const BoundArgument& argument = held->holding.argument;
            const bool isWritten = argument.gets == Gets::Result || argument.gets == Gets::Buffer;
            if (const std::string damage = isWritten ? held->memory.damage() : ""; !damage.empty())
                throw Corruption(fmt::format("the kernel wrote out of bounds: {} of {}", damage, argument.name));
        }
        for (const HeldMemory* held : m_stage.used()) {
            if (examinesSources && held->holding.argument.gets < Gets::Result &&
                (!held->memory.damage().empty() ||
                 (!held->pixels.empty() && countDifferences(held->download(), held->pixels) > 0)))
                throw Corruption(
                    fmt::format("the kernel wrote to {}, which is read-only", held->holding.argument.name));
        }
    }

    /// A kernel may write whole vectors and whole items, since that is what the padding is for.
    std::size_t countStrayBytes(const KernelPlan& plan) const {
        std::size_t stray = 0;
        for (const HeldMemory* held : m_stage.used()) {
            const Holding& result = held->holding;
            const auto pass = std::ranges::find(plan.passes, result.argument.picture, &BoundPass::picture);
            if (result.argument.gets != Gets::Result || pass == plan.passes.end() || result.argument.isInPlace)
                continue;
            const std::size_t atOnce = result.shape.channels == pass->shown.channels ? plan.samplesAtOnce(*pass) : 1;
            const std::size_t allowed = roundUp(result.shape.rowSamples(), atOnce) * sampleBytes(result.shape.depth);
            const std::string bytes = allowed < result.step ? held->memory.read() : "";
            for (std::size_t row = 0; row < bytes.size(); row += result.step)
                stray += result.step - allowed -
                         std::ranges::count(std::string_view(bytes).substr(row + allowed, result.step - allowed),
                                            static_cast<char>(GuardedBuffer::pattern));
        }
        return stray;
    }

    /// Most results hold the filling somewhere, and a drag cannot afford a second launch for each frame.
    bool mayLeavePixels(KernelPlan plan) const {
        if (plan.kind == KernelPlan::Kind::Threshold || !m_whole || plan.values == m_whole->values)
            return true;
        plan.values = m_whole->values;
        return plan != *m_whole;
    }

    std::shared_ptr<Program> m_program;
    PassStage m_stage;
    /// Holds the result of the first further launch that looks for unwritten pixels.
    Image m_second;
    /// The results of these passes hold the filling, unless the count of allocations has changed since.
    std::vector<BoundPass> m_wipedFor;
    std::optional<std::size_t> m_wipedAt;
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
