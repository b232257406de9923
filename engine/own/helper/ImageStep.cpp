#include "engine/base/Statistics.h"
#include "engine/base/Text.h"
#include "engine/ocl/Kernel.h"
#include "engine/own/helper/GuardedBuffer.h"
#include "engine/own/helper/HelpedStep.h"
#include "engine/own/helper/SharedImage.h"
#include "engine/own/helper/Unwritten.h"
#include "engine/own/source/ScalarType.h"
#include "engine/own/source/Signature.h"

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;

KernelArg::Value scalarValue(const BoundArgument& scalar) {
    return visitScalar(*ScalarType::find(scalar.type),
                       [&]<class Number>(Number) { return KernelArg::Value(static_cast<Number>(scalar.value)); });
}

/// Runs a kernel from one image into another.
class ImageStep final : public HelpedStep {
public:
    KernelFindings run(const HelpedRun& run) override {
        const KernelPlan& plan = run.job.plan;
        hold(run);
        const bool isNew = find(run);
        KernelFindings found{m_entry, bindSignature(m_signature, plan), limitsOf(*m_program, m_entry)};
        fillTables(run);
        std::string names;
        for (const BoundArgument& argument : found.arguments)
            names += argument.name + ' ';
        Kernel kernel(*m_program, m_entry, names);
        kernel.args(valuesOf(found.arguments, plan));
        const std::optional<WorkSize> local = localSizeOf(*m_program, m_entry, plan);
        const auto launch = [&] { return run.launch([&] { return kernel.run(plan.global(), local); }); };

        if (std::exchange(m_dstIsUsed, true))
            m_dst->wipe();
        launch();
        requireWhole(plan, isNew);
        m_dst->mat(plan.result).download(run.result);
        run.endReport();

        if (mayLeavePixels(plan) && holdsFilling(run.result, GuardedBuffer::pattern)) {
            constexpr std::uint8_t otherFilling = 0x7a;
            m_dst->wipe(otherFilling);
            launch();
            found.unwrittenPixels =
                countUnwritten(run.result, GuardedBuffer::pattern, m_dst->mat(plan.result).download(), otherFilling);
        }
        m_whole = found.unwrittenPixels == 0 ? std::optional(plan) : std::nullopt;
        if (run.job.wantsMedian)
            found.medianMs = medianOf(launch);
        return found;
    }

    void prepareNext() override {
        if (std::exchange(m_dstIsUsed, false))
            m_dst->wipe();
    }

private:
    /// Uploads the input if it is new.
    void hold(const HelpedRun& run) {
        const KernelPlan& plan = run.job.plan;
        if (std::exchange(m_resultShape, plan.result) != plan.result || !m_dst)
            m_dst.emplace(run.device, plan.result);
        if (run.job.inputSerial == m_inputSerial)
            return;
        m_inputSerial = 0;
        if (identityOf(run.input) != m_inputIdentity) {
            m_src.emplace(run.device, plan.input);
            m_input = mapImage(run.input, plan.input, Access::Read);
            m_inputIdentity = identityOf(run.input);
        }
        m_src->mat(plan.input).upload(m_input);
        m_inputSerial = run.job.inputSerial;
    }

    /// Gets the program and its signature, and tells whether the program is new to this process.
    bool find(const HelpedRun& run) {
        const KernelPlan& plan = run.job.plan;
        const auto lookUp = [&] { return run.cache.get(run.device, {plan.name, plan.source, true}, plan.options); };
        std::shared_ptr<Program> program = lookUp();
        const Origin origin = run.device.recorder().since(0).back().lookup()->origin;
        if (plan.kind == KernelPlan::Kind::Threshold) {
            if (origin != Origin::Memory)
                requireThresholdSignature(*program, plan.input.depth);
            std::tie(m_entry, m_signature) = std::pair(plan.entry, thresholdSignature(plan.input.depth));
        } else if (const std::string entry = entryOf(*program, plan); program != m_program || entry != m_entry) {
            auto signature = signatureOf(*program, entry, plan.source);
            if (!signature && origin != Origin::Compiled) {
                run.cache.evict(run.device.recorder().since(0).back().lookup()->key);
                program = lookUp();
                signature = signatureOf(*program, entry, plan.source);
            }
            if (!signature)
                throw Error("this driver does not describe a kernel's arguments, so it can run only the threshold's");
            std::tie(m_entry, m_signature) = std::pair(entry, *signature);
        }
        m_program = program;
        return origin != Origin::Memory;
    }

    void fillTables(const HelpedRun& run) {
        const Recording apart(run.device.recorder(), Purpose::Background);
        for (const KernelTable& table : run.job.plan.tables) {
            const std::size_t bytes = table.count * ScalarType::find(table.type)->bytes;
            cl::Buffer& buffer = m_tables[table.name];
            if (buffer.get() == nullptr || buffer.getInfo<CL_MEM_SIZE>() != bytes)
                buffer = allocateBuffer(run.device, bytes);
            std::vector<KernelArg::Value> values{buffer};
            for (const std::string& input : table.inputs)
                values.emplace_back(static_cast<float>(run.job.plan.values.at(input)));
            Kernel kernel(*m_program, table.kernel(), "");
            run.launch([&] { return kernel.args(values).run({1, {table.count}}); });
        }
    }

    std::vector<KernelArg::Value> valuesOf(const std::vector<BoundArgument>& arguments, const KernelPlan& plan) const {
        std::vector<KernelArg::Value> values;
        for (const BoundArgument& argument : arguments) {
            if (argument.gets == Gets::Source || argument.gets == Gets::Result) {
                const UMat image = argument.gets == Gets::Source ? m_src->mat(plan.input) : m_dst->mat(plan.result);
                std::ranges::copy(KernelArg::ReadOnlyNoSize(image).values(), std::back_inserter(values));
            } else if (argument.gets == Gets::Rows || argument.gets == Gets::Columns) {
                values.emplace_back(argument.gets == Gets::Rows ? plan.result.height
                                                                : static_cast<int>(plan.columns()));
            } else if (argument.gets == Gets::Table) {
                values.emplace_back(m_tables.at(argument.name));
            } else if (argument.gets == Gets::Scalar) {
                values.push_back(scalarValue(argument));
            }
        }
        return values;
    }

    void requireWhole(const KernelPlan& plan, bool isNewProgram) const {
        if (const std::string damage = m_dst->damage(); !damage.empty())
            throw Corruption("the kernel wrote out of bounds: " + damage + " of dst");
        // Comparing the source costs a download, so only a program's first run pays for it.
        if (isNewProgram &&
            (!m_src->damage().empty() || countDifferences(m_src->mat(plan.input).download(), m_input) > 0))
            throw Corruption("the kernel wrote to src, which is read-only");
    }

    /// Most results hold the filling somewhere, and a drag cannot afford a second launch for each frame.
    bool mayLeavePixels(KernelPlan plan) const {
        if (plan.kind == KernelPlan::Kind::Threshold || !m_whole || plan.values == m_whole->values)
            return true;
        plan.values = m_whole->values;
        return plan != *m_whole;
    }

    std::uint64_t m_inputSerial = 0;
    std::uint64_t m_inputIdentity = 0;
    Image m_input;
    Shape m_resultShape;
    std::optional<GuardedBuffer> m_src;
    std::optional<GuardedBuffer> m_dst;
    bool m_dstIsUsed = false;
    std::map<std::string, cl::Buffer> m_tables;
    std::shared_ptr<Program> m_program;
    std::string m_entry;
    std::vector<KernelParameter> m_signature;
    /// The last run, if it wrote every pixel.
    std::optional<KernelPlan> m_whole;
};

} // namespace

std::unique_ptr<HelpedStep> makeImageStep() {
    return std::make_unique<ImageStep>();
}

} // namespace umatscope
