#pragma once

#include "engine/userkernel/KernelPlan.h"

namespace umatscope {

/// A C++ function for cv::ocl::Kernel while it is being written.
class CppFunction {
public:
    /// One launch. Sizes are C++ expressions.
    struct Launch {
        std::string entry;
        std::vector<std::string> arguments;
        std::vector<std::string> global;
        std::vector<std::string> local;
        BoundPass::Fit fit = BoundPass::Fit::RoundsUp;
        bool isLocalFixed = true;
        bool mindsGroups = false;
    };

    /// The plan's declared defines become parameters, but not those that only the tuner changes.
    explicit CppFunction(const KernelPlan& plan);

    /// Those with a default come last.
    void addParameter(const std::string& declaration, const std::string& standard = "");
    void add(const std::string& statements);
    /// A name for a new variable.
    std::string fresh(const std::string& stem);
    /// The name of the parameter for a user's slider or define, or else the define's value.
    std::string nameOf(const std::string& name) const;

    // Each of these gives what the kernel is passed.
    std::string sampler(const SamplerMode& mode);
    std::string imageObject(const std::string& mat, bool isNormalised);
    /// Reads an image2d_t back into its UMat after the next launch.
    void readBack(const std::string& image, const std::string& mat);
    void launch(const Launch& launch);

    /// `remarks` are the sentences above it.
    std::string text(const std::string& result, const std::string& name, const std::vector<std::string>& remarks) const;

private:
    const KernelPlan& m_plan;
    std::vector<std::string> m_parameters;
    std::vector<std::string> m_withDefaults;
    std::set<std::string> m_defines;
    std::map<std::string, int> m_stems;
    std::string m_body;
    std::string m_afterLaunch;
    /// OpenCV has no calls for samplers, or for reading an image back.
    bool m_callsOpenCl = false;
};

std::string numberLiteral(double value, const ScalarType& type);
std::string matType(Depth depth, int channels);

} // namespace umatscope
