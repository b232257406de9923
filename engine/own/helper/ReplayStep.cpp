#include "engine/base/Bytes.h"
#include "engine/base/Statistics.h"
#include "engine/base/Text.h"
#include "engine/ocl/Kernel.h"
#include "engine/own/helper/GuardedBuffer.h"
#include "engine/own/helper/HelpedStep.h"
#include "engine/own/helper/SharedImage.h"
#include "engine/own/source/ScalarType.h"
#include "engine/own/source/Signature.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <deque>

namespace umatscope {
namespace {

using Passed = Capture::Passed;

template <class Number>
KernelArg::Value numberIn(const std::string& bytes) {
    Number number{};
    std::memcpy(&number, bytes.data(), sizeof(number));
    return number;
}

/// As a number where its type is known, so that the panel can show it.
KernelArg::Value valueOf(const std::string& bytes, const std::string& typeName) {
    const ScalarType* type = ScalarType::find(typeName);
    if (type == nullptr || type->bytes != bytes.size())
        return RawValue{bytes};
    return visitScalar(*type, [&]<class Number>(Number) { return numberIn<Number>(bytes); });
}

/// Runs a captured launch on the buffers as they were before it.
class ReplayStep final : public HelpedStep {
public:
    KernelFindings run(const HelpedRun& run) override {
        const KernelPlan& plan = run.job.plan;
        hold(run);
        const auto program = run.cache.get(run.device, {plan.name, plan.source, true}, plan.options);
        KernelFindings found{entryOf(*program, plan)};
        found.limits = limitsOf(*program, found.entry);
        const std::vector<KernelParameter> signature = signatureFor(*program, found.entry, plan);
        std::string names;
        for (const KernelParameter& parameter : signature)
            names += parameter.name + ' ';
        Kernel kernel(*program, found.entry, names);
        kernel.args(valuesOf(signature));
        const auto launch = [&] { return run.launch([&] { return kernel.run(rangeOf(plan)); }); };

        for (std::size_t i = 0; i < m_buffers.size(); ++i)
            m_buffers[i].write(m_capture.buffers[i].before);
        launch();
        compare(run, found);
        run.endReport();

        // What a launch has changed is put back each time, since it may decide how much work the next one does.
        found.medianMs = medianOf([&] {
            for (const std::size_t i : m_changed)
                m_buffers[i].write(m_capture.buffers[i].before);
            return launch();
        });
        return found;
    }

private:
    void hold(const HelpedRun& run) {
        if (identityOf(run.input) == m_identity)
            return;
        m_identity = 0;
        m_buffers.clear();
        m_capture = {};
        m_file = mapBytes(run.input);
        ByteReader({reinterpret_cast<const char*>(m_file.rowData(0)), m_file.shape().bytes()})(m_capture);
        for (const Capture::Buffer& buffer : m_capture.buffers)
            m_buffers.emplace_back(run.device, buffer.before.size());
        m_identity = identityOf(run.input);
    }

    /// Throws unless an edit has left the arguments as they were. They get numbers where the driver has no names.
    std::vector<KernelParameter> signatureFor(Program& program, const std::string& entry,
                                              const KernelPlan& plan) const {
        const std::size_t count = program.entryPoint(entry).handle.getInfo<CL_KERNEL_NUM_ARGS>();
        if (count != m_capture.arguments.size())
            throw Error(fmt::format("the kernel takes {} arguments, and the capture has {}", count,
                                    m_capture.arguments.size()));
        const auto described = signatureOf(program, entry, plan.source);
        std::vector<KernelParameter> signature = described.value_or(std::vector<KernelParameter>());
        for (std::size_t i = 0; i < count; ++i) {
            const Passed& passed = m_capture.arguments[i];
            const bool isNull = passed.bytes == std::string(sizeof(cl_mem), '\0');
            if (!described)
                signature.push_back({std::to_string(i)});
            else if (!isNull &&
                     (signature[i].space == KernelParameter::Space::Private) != (passed.kind == Passed::Kind::Bytes))
                throw Error(fmt::format("argument {} of the kernel, {}, must be {}, as in the capture", i + 1,
                                        signature[i].name,
                                        passed.kind == Passed::Kind::Bytes ? "a value" : "a pointer"));
        }
        return signature;
    }

    std::vector<KernelArg::Value> valuesOf(const std::vector<KernelParameter>& signature) const {
        std::vector<KernelArg::Value> values;
        for (const Passed& passed : m_capture.arguments) {
            const KernelParameter& parameter = signature[values.size()];
            if (passed.kind == Passed::Kind::Memory)
                values.emplace_back(m_buffers[passed.number].inside());
            else if (passed.kind == Passed::Kind::Local)
                values.emplace_back(cl::Local(passed.number));
            else
                values.push_back(
                    valueOf(passed.bytes, parameter.space == KernelParameter::Space::Private ? parameter.type : ""));
        }
        return values;
    }

    NdRange rangeOf(const KernelPlan& plan) const {
        NdRange range = m_capture.range;
        if (plan.local && range.dimensions == 1 && plan.local->y > 1)
            throw Error("the captured launch has one dimension, and so must its local size");
        if (plan.local)
            range.local = {plan.local->x, plan.local->y, std::max<std::uint64_t>(1, range.local[2])};
        return range;
    }

    void compare(const HelpedRun& run, KernelFindings& found) {
        std::string bytes;
        m_changed.clear();
        for (std::size_t i = 0; i < m_buffers.size(); ++i) {
            if (const std::string damage = m_buffers[i].damage(); !damage.empty())
                throw Corruption(fmt::format("the kernel wrote out of bounds: {} of buffer {}", damage, i + 1));
            m_buffers[i].read(bytes);
            const Capture::Buffer& captured = m_capture.buffers[i];
            found.differingBytes.push_back(
                countDifferences(std::as_bytes(std::span(bytes)), std::as_bytes(std::span(captured.after())), 1));
            found.resultHash = XXH3_64bits_withSeed(bytes.data(), bytes.size(), found.resultHash);
            if (bytes != captured.before)
                m_changed.push_back(i);
            if (i == run.job.view.buffer)
                copyPixels(run.job.view.imageOf(bytes), run.result);
        }
    }

    std::uint64_t m_identity = 0;
    /// Kept, so that no other file gets its identity.
    Image m_file;
    Capture m_capture;
    std::deque<GuardedBuffer> m_buffers;
    std::vector<std::size_t> m_changed;
};

} // namespace

std::unique_ptr<HelpedStep> makeReplayStep() {
    return std::make_unique<ReplayStep>();
}

} // namespace umatscope
