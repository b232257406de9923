#include "engine/userkernel/code/CppFunction.h"

#include "engine/base/Text.h"
#include "engine/userkernel/source/SourceText.h"

#include <CL/opencl.hpp>
#include <fmt/format.h>

namespace umatscope {
namespace {

std::string stringLiteral(std::string_view text) {
    std::string literal = "\"";
    for (const unsigned char c : text)
        literal += c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?' ? std::string(1, static_cast<char>(c))
                                                                             : fmt::format("\\{:03o}", c);
    return literal + '"';
}

/// With a delimiter that the text does not have.
std::string rawLiteral(const std::string& text) {
    std::string delimiter = "cl";
    for (int number = 2; text.find(')' + delimiter + '"') != std::string::npos; ++number)
        delimiter = fmt::format("cl{}", number);
    return fmt::format("R\"{0}({1}){0}\"", delimiter, text);
}

/// The words of C++ that OpenCL C leaves free, and the names that the function itself uses.
bool isTaken(std::string_view name) {
    static const std::vector<std::string> words = split(
        "alignas alignof and and_eq asm bitand bitor catch class compl concept consteval constexpr constinit decltype "
        "delete "
        "explicit export friend mutable namespace new noexcept not not_eq nullptr operator or or_eq protected public "
        "requires template this throw try typeid typename using virtual xor xor_eq cv std Arg image source options "
        "build "
        "width height packed padded kernel global local",
        ' ');
    return std::ranges::count(words, name) > 0 || name.find("_umat") != std::string_view::npos;
}

std::string sizesCode(const std::vector<std::string>& sizes) {
    std::vector<std::string> all;
    all.reserve(sizes.size());
    for (const std::string& size : sizes)
        all.push_back(numberIn(size) ? size : "size_t(" + size + ')');
    return join(all, ", ");
}

} // namespace

std::string numberLiteral(double value, const ScalarType& type) {
    if (std::isinf(value))
        return fmt::format("{}std::numeric_limits<{}>::infinity()", value < 0 ? "-" : "", type.cppName);
    const std::string digits = type.isWhole ? fmt::format("{:.0f}", value) : fmt::format("{:#}", value);
    return type.name == "int"     ? digits
           : type.name == "float" ? digits + 'f'
                                  : fmt::format("{}({})", type.cppName, digits);
}

std::string matType(Depth depth, int channels) {
    constexpr std::array depths{"8U", "8S", "16U", "16S", "32S", "32F", "64F"};
    return fmt::format("CV_{}C{}", depths.at(static_cast<std::size_t>(depth)), channels);
}

CppFunction::CppFunction(const KernelPlan& plan) : m_plan(plan) {
    if (plan.kind == KernelPlan::Kind::Threshold)
        return;
    for (const Parameter& define : Directives::of(plan.source).parameters) {
        const std::string value(definedValue(define.name, plan.options).value_or(""));
        if (plan.kind == KernelPlan::Kind::Bound && define.role == Role::BuildOption && !define.isTunable &&
            numberIn(value))
            addParameter("int " + nameOf(*m_defines.insert(define.name).first), value);
    }
}

void CppFunction::addParameter(const std::string& declaration, const std::string& standard) {
    (standard.empty() ? m_parameters : m_withDefaults)
        .push_back(declaration + (standard.empty() ? "" : " = " + standard));
}

void CppFunction::add(const std::string& statements) {
    m_body += statements.empty() ? "\n" : "    " + replaced(statements, "\n", "\n    ") + '\n';
}

std::string CppFunction::fresh(const std::string& stem) {
    const int count = ++m_stems[stem];
    return stem + "_umat" + (count > 1 ? std::to_string(count) : "");
}

std::string CppFunction::nameOf(const std::string& name) const {
    if (const auto value = definedValue(name, m_plan.options); value && !m_defines.contains(name))
        return std::string(*value);
    return replaced(name, ".", "_") + (isTaken(name) ? "_" : "");
}

std::string CppFunction::sampler(const SamplerMode& mode) {
    constexpr std::array addressing{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
    std::string name = fresh("sampler");
    add(fmt::format(
        "const cl_sampler {} = clCreateSampler(static_cast<cl_context>(cv::ocl::Context::getDefault().ptr()),\n"
        "    {}, CL_ADDRESS_{}, CL_FILTER_{}, nullptr);",
        name, mode.isNormalised != 0 ? "CL_TRUE" : "CL_FALSE", addressing.at(mode.addressing - CL_ADDRESS_NONE),
        mode.filter == CL_FILTER_LINEAR ? "LINEAR" : "NEAREST"));
    m_afterLaunch += fmt::format("\n    clReleaseSampler({});", name);
    m_callsOpenCl = true;
    return name;
}

std::string CppFunction::imageObject(const std::string& mat, bool isNormalised) {
    std::string name = fresh("image");
    add(fmt::format("const cv::ocl::Image2D {}(packed({}), {});", name, mat, isNormalised));
    return name;
}

void CppFunction::readBack(const std::string& image, const std::string& mat) {
    m_afterLaunch += fmt::format(R"(
    CV_Assert({1}.isContinuous() && clEnqueueCopyImageToBuffer(
        static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr()), static_cast<cl_mem>({0}.ptr()),
        static_cast<cl_mem>({1}.handle(cv::ACCESS_WRITE)), (cv::Vec<size_t, 3>().val),
        (cv::Vec<size_t, 3>({1}.cols, {1}.rows, 1).val), {1}.offset, 0, nullptr, nullptr) == CL_SUCCESS);)",
                                 image, mat);
    m_callsOpenCl = true;
}

void CppFunction::launch(const Launch& launch) {
    using Fit = BoundPass::Fit;
    std::string code = fmt::format(
        "{{\n    cv::ocl::Kernel kernel = build(\"{}\");\n    kernel.args({});\n    size_t global[] = {{{}}};",
        launch.entry, join(launch.arguments, ",\n                "), sizesCode(launch.global));
    std::string local = launch.local.empty() ? "nullptr" : "local";
    if (!launch.local.empty())
        code += fmt::format("\n    size_t local[] = {{{}}};", sizesCode(launch.local));
    const bool roundsUp = launch.fit == Fit::RoundsUp || (launch.fit == Fit::PrefersExact && launch.isLocalFixed);
    std::vector<std::string> tests;
    for (std::size_t axis = 0; !roundsUp && axis < launch.local.size(); ++axis) {
        if (launch.isLocalFixed)
            code += fmt::format("\n    CV_Assert(global[{0}] % local[{0}] == 0);", axis);
        else if (launch.mindsGroups)
            code += fmt::format("\n    while (global[{0}] % local[{0}] != 0)\n        local[{0}] /= 2;", axis);
        else
            tests.push_back(fmt::format("global[{0}] % local[{0}] == 0", axis));
    }
    local = tests.empty() ? local : join(tests, " && ") + " ? local : nullptr";
    code += roundsUp ? "\n    // OpenCV rounds the global size up to whole work-groups."
                     : "\n    // Unlike run, run_ keeps the global size exact.";
    add(fmt::format("{}\n    CV_Assert(kernel.run{}({}, global, {}, false));{}\n}}", code, roundsUp ? "" : "_",
                    launch.global.size(), local, std::exchange(m_afterLaunch, {})));
}

std::string CppFunction::text(const std::string& result, const std::string& name,
                              const std::vector<std::string>& remarks) const {
    BuildOptions fixed = m_plan.options;
    std::erase_if(
        fixed, [this](const std::string& option) { return m_defines.contains(std::string(Define::of(option).name)); });
    std::string options = stringLiteral(join(fixed, " "));
    for (const std::string& define : m_defines)
        options += fmt::format(" + cv::format(\" -D {}=%d\", {})", define, nameOf(define));
    std::vector<std::string> parameters = m_parameters;
    parameters.insert(parameters.end(), m_withDefaults.begin(), m_withDefaults.end());
    std::string helpers = m_body.find("Arg::") != std::string::npos ? "    using Arg = cv::ocl::KernelArg;\n" : "";
    if (m_body.find("packed(") != std::string::npos)
        helpers += "    const auto packed = [](const cv::UMat& mat) { return mat.isContinuous() && mat.offset == 0 ? "
                   "mat : mat.clone(); };\n";
    return fmt::format(
        "#include <opencv2/core/ocl.hpp>\n#include <opencv2/imgproc.hpp>\n"
        R"({openCl}
// {remarks}
// It only queues the work. Reading a result, or cv::ocl::finish(), waits for it.
{result} {name}({parameters})
{{
        static const cv::ocl::ProgramSource source({source});

    // OpenCV compiles once for each set of options, and keeps the program.
    const cv::String options = {options};
    const auto build = [&options](const char* name) {{
        cv::String log;
        cv::ocl::Kernel kernel(name, source, options, &log);
        if (kernel.empty() && !cv::ocl::useOpenCL())
            throw std::runtime_error("OpenCL is off. For a CPU device, set OPENCV_OPENCL_DEVICE=:CPU:0");
        if (kernel.empty())
            throw std::runtime_error("The kernel does not build: " + log);
        return kernel;
    }};
{helpers}
{body}}}
)",
        fmt::arg("openCl", m_callsOpenCl
                               ? "\n// Link with -lOpenCL.\n#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>\n"
                               : ""),
        fmt::arg("remarks", join(remarks, "\n// ")), fmt::arg("result", result), fmt::arg("name", name),
        fmt::arg("parameters", join(parameters, ", ")), fmt::arg("source", rawLiteral(m_plan.source)),
        fmt::arg("options", options), fmt::arg("helpers", helpers), fmt::arg("body", m_body));
}

} // namespace umatscope
