#include "engine/userkernel/staging/StagedLaunch.h"

#include "engine/base/Bytes.h"
#include "engine/ocl/Kernel.h"
#include "engine/ocl/Status.h"
#include "engine/userkernel/source/ScalarType.h"

namespace umatscope {
namespace {

/// As a number where its type is known, so that the panel can show it.
KernelArg::Value valueOfBytes(const std::string& bytes, const KernelParameter& parameter) {
    const ScalarType* type =
        parameter.space == KernelParameter::Space::Private ? ScalarType::find(parameter.type) : nullptr;
    if (type == nullptr || type->bytes != bytes.size())
        return RawValue{bytes};
    return visitScalar(*type, [&](auto number) {
        ByteReader{bytes}(number);
        return KernelArg::Value(number);
    });
}

cl::Sampler samplerOf(const Device& device, const SamplerMode& mode) {
    cl_int status = CL_SUCCESS;
    cl::Sampler sampler(device.context(), mode.isNormalised, mode.addressing, mode.filter, &status);
    check(status, "make a sampler");
    return sampler;
}

} // namespace

NdRange inSmallGroups(NdRange range, const DeviceInfo& device, std::string_view source) {
    const auto asks = [&](std::string_view function) { return source.find(function) != std::string_view::npos; };
    if (range.hasLocal() || device.kind != DeviceKind::Cpu || asks("get_local_") || asks("get_group_id") ||
        asks("get_num_groups"))
        return range;
    for (std::uint64_t axis = 0, room = 128; axis < range.dimensions; room /= range.local.at(axis++)) {
        for (range.local.at(axis) = room; range.global.at(axis) % range.local.at(axis) != 0;)
            --range.local.at(axis);
    }
    return range;
}

StagedLaunch::StagedLaunch(FoundKernel kernel, const Capture& launch, const NdRange& range,
                           std::vector<const LaunchMemory*> memories)
    : m_kernel(std::move(kernel)), m_range(range), m_passed(launch.arguments), m_memories(std::move(memories)) {
    using Kind = Capture::Passed::Kind;
    for (const Capture::Passed& passed : launch.arguments) {
        const std::size_t index = m_values.size();
        const KernelParameter parameter =
            m_kernel.signature.empty() ? KernelParameter{std::to_string(index)} : m_kernel.signature.at(index);
        m_names += parameter.name + ' ';
        if (passed.kind == Kind::Memory)
            m_values.push_back(memory(passed.number).value());
        else if (passed.kind == Kind::Local)
            m_values.emplace_back(cl::Local(passed.number));
        else if (passed.kind == Kind::Sampler)
            m_values.emplace_back(
                handleOf(m_samplers.emplace_back(samplerOf(m_kernel.program->device(), passed.samplerMode()))));
        else
            m_values.push_back(valueOfBytes(passed.bytes, parameter));
    }
}

StagedLaunch StagedLaunch::after(Preludes preludes) const {
    StagedLaunch later = *this;
    later.m_preludes = std::move(preludes);
    return later;
}

double StagedLaunch::runPreludes() const {
    double ms = 0;
    for (const auto& prelude : m_preludes)
        ms += prelude();
    return ms;
}

double StagedLaunch::run() const {
    const auto [before, own] = runIn(*m_kernel.program, m_values, m_names, m_range);
    return before + own;
}

double StagedLaunch::runWith(Program& other, const cl::Buffer& first, const NdRange& range) const {
    std::vector<KernelArg::Value> values{first};
    values.insert(values.end(), m_values.begin(), m_values.end());
    return runIn(other, values, "", range).second;
}

std::pair<double, double> StagedLaunch::runIn(Program& program, const std::vector<KernelArg::Value>& values,
                                              std::string_view names, const NdRange& range) const {
    const double before = runPreludes();
    return {before, Kernel(program, m_kernel.entry, names).args(values).run(range)};
}

} // namespace umatscope
