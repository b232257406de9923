#include "engine/base/Bytes.h"
#include "engine/base/Statistics.h"
#include "engine/ops/TypeNames.h"
#include "engine/userkernel/helper/HelpedStep.h"
#include "engine/userkernel/helper/SharedImage.h"
#include "engine/userkernel/source/Signature.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <deque>

namespace umatscope {
namespace {

Image asSamples(const std::string& bytes, Depth depth) {
    Image samples({static_cast<int>(std::max<std::size_t>(1, bytes.size() / sampleBytes(depth))), 1, 1, depth});
    bytes.copy(reinterpret_cast<char*>(samples.rowData(0)), samples.shape().bytes());
    return samples;
}

/// Runs a captured launch on the buffers as they were before it.
class ReplayStep final : public HelpedStep {
public:
    void run(const HelpedRun& run) override {
        const StagedLaunch staged = stage(run);
        const auto launch = [&] { return run.launch([&] { return staged.run(); }); };
        launch();
        compare(run);
        run.endReport();
        run.reply.found.medianMs = medianOf([&] {
            reset();
            return launch();
        });
    }

    StagedLaunch stage(const HelpedRun& run) override {
        const KernelPlan& plan = run.job.plan;
        hold(run);
        m_kernel = kernelOf(run.cache.get(run.device, {plan.name, plan.source, true}, plan.options), plan);
        run.reply.found = {.entry = m_kernel.entry, .limits = limitsOf(*m_kernel.program, m_kernel.entry)};
        for (std::size_t i = 0; i < m_memories.size(); ++i)
            m_memories[i].write(m_capture.buffers[i].before);
        return stageOf(m_kernel, plan);
    }

    StagedLaunch stageRival(const HelpedRun& run) override {
        const KernelPlan& plan = run.job.rival;
        return stageOf(kernelOf(run.buildAside(plan.source, plan.options), plan), plan);
    }

    void reset() override {
        for (std::size_t i = 0; i < m_memories.size(); ++i) {
            if (m_isChanged[i] || !m_capture.buffers[i].changed.empty())
                m_memories[i].write(m_capture.buffers[i].before);
        }
    }

private:
    void hold(const HelpedRun& run) {
        if (identityOf(*run.inputs.front()) == m_identity)
            return;
        m_identity = 0;
        m_memories.clear();
        m_capture = {};
        m_file = mapBytes(*run.inputs.front());
        ByteReader({reinterpret_cast<const char*>(m_file.rowData(0)), m_file.shape().bytes()})(m_capture);
        for (const Capture::Buffer& buffer : m_capture.buffers)
            m_memories.emplace_back(run.device, buffer.before.size(), m_capture.formOf(m_memories.size()));
        m_isChanged.assign(m_memories.size(), false);
        m_identity = identityOf(*run.inputs.front());
    }

    /// Throws unless an edit has left the arguments as they were.
    FoundKernel kernelOf(const std::shared_ptr<Program>& program, const KernelPlan& plan) const {
        const std::string entry = entryOf(*program, plan.entries.front());
        const std::size_t count = program->entryPoint(entry).handle.getInfo<CL_KERNEL_NUM_ARGS>();
        if (count != m_capture.arguments.size())
            throw Error(fmt::format("the kernel takes {} arguments, and the capture has {}", count,
                                    m_capture.arguments.size()));
        const std::vector signature =
            signatureOf(*program, entry, plan.source).value_or(std::vector<KernelParameter>());
        for (std::size_t i = 0; i < signature.size(); ++i) {
            const Capture::Passed& passed = m_capture.arguments[i];
            const bool isNull = passed.bytes == std::string(sizeof(cl_mem), '\0');
            if (!isNull && kindOf(signature[i]) != kindOf(passed))
                throw Error(fmt::format("argument {} of the kernel, {}, must be {}, as in the capture", i + 1,
                                        signature[i].name, kindOf(passed)));
        }
        return {program, entry, signature};
    }

    static std::string_view kindOf(const KernelParameter& parameter) {
        return parameter.type.starts_with("image")                  ? "an image"
               : parameter.type == "sampler_t"                      ? "a sampler"
               : parameter.space == KernelParameter::Space::Private ? "a value"
                                                                    : "a pointer";
    }
    std::string_view kindOf(const Capture::Passed& passed) const {
        using Kind = Capture::Passed::Kind;
        return passed.kind == Kind::Memory && m_capture.formOf(passed.number) != nullptr ? "an image"
               : passed.kind == Kind::Sampler                                            ? "a sampler"
               : passed.kind == Kind::Bytes                                              ? "a value"
                                                                                         : "a pointer";
    }

    StagedLaunch stageOf(const FoundKernel& kernel, const KernelPlan& plan) const {
        std::vector<const LaunchMemory*> memories;
        std::ranges::transform(m_memories, std::back_inserter(memories),
                               [](const LaunchMemory& each) { return &each; });
        return {kernel, m_capture, replayRange(plan, m_capture.range), memories};
    }

    /// What a buffer holds is the user's word for the one that is shown, else the type of its pointer, else a guess.
    Depth depthOf(std::size_t buffer, const BufferView& shown) const {
        const std::vector<BufferView> views = guessViews(m_capture);
        const auto guess = std::ranges::find(views, buffer, &BufferView::buffer);
        if (guess == views.end() || (buffer == shown.buffer && shown.depth != guess->depth))
            return shown.depth;
        const ScalarType* pointed =
            m_kernel.signature.empty() ? nullptr : ValueType::of(m_kernel.signature[guess->argument].type).scalar;
        const auto* depth = std::ranges::find_if(allDepths, [&](Depth each) {
            return pointed != nullptr && pointed->bytes > 1 && pointed->name == openClType(each);
        });
        return depth != allDepths.end() ? *depth : guess->depth;
    }

    void compare(const HelpedRun& run) {
        KernelFindings& found = run.reply.found;
        for (std::size_t i = 0; i < m_memories.size(); ++i) {
            if (const std::string damage = m_memories[i].damage(); !damage.empty())
                throw Corruption(fmt::format("the kernel wrote out of bounds: {} of buffer {}", damage, i + 1));
            const std::string bytes = m_memories[i].read();
            const Capture::Buffer& captured = m_capture.buffers[i];
            found.differingBytes.push_back(
                countDifferences(std::as_bytes(std::span(bytes)), std::as_bytes(std::span(captured.after())), 1));
            if (found.differingBytes.back() > 0) {
                const Depth depth = depthOf(i, run.job.view);
                const Difference difference =
                    differenceOf(asSamples(bytes, depth), asSamples(captured.after(), depth), run.job.tolerance);
                found.fromCapture = {found.fromCapture.pixels + difference.pixels,
                                     std::max(found.fromCapture.largest, difference.largest)};
            }
            found.resultHash = XXH3_64bits_withSeed(bytes.data(), bytes.size(), found.resultHash);
            m_isChanged[i] = bytes != captured.before;
            if (i == run.job.view.buffer)
                copyPixels(run.job.view.imageOf(bytes), *run.result);
        }
    }

    std::uint64_t m_identity = 0;
    /// Kept, so that no other file gets its identity.
    Image m_file;
    Capture m_capture;
    FoundKernel m_kernel;
    std::deque<LaunchMemory> m_memories;
    /// By the last run.
    std::vector<bool> m_isChanged;
};

} // namespace

std::unique_ptr<HelpedStep> makeReplayStep() {
    return std::make_unique<ReplayStep>();
}

} // namespace umatscope
