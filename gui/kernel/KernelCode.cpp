#include "gui/kernel/KernelCode.h"

#include "engine/base/Text.h"
#include "engine/own/OwnRun.h"
#include "engine/own/source/ScalarType.h"

#include <fmt/core.h>

#include <cmath>

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;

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

std::string numberLiteral(double value, const ScalarType& type) {
    if (std::isinf(value))
        return fmt::format("{}std::numeric_limits<{}>::infinity()", value < 0 ? "-" : "", type.cppName);
    const std::string digits = type.isWhole ? fmt::format("{:.0f}", value) : fmt::format("{:#}", value);
    return type.name == "int" ? digits : fmt::format("{}({})", type.cppName, digits);
}

std::string matType(const Shape& shape) {
    constexpr std::array depths{"8U", "8S", "16U", "16S", "32S", "32F", "64F"};
    return fmt::format("CV_{}C{}", depths.at(static_cast<std::size_t>(shape.depth)), shape.channels);
}

std::string dividedUp(const std::string& value, std::size_t divisor) {
    return divisor == 1 ? value : fmt::format("({} + {}) / {}", value, divisor - 1, divisor);
}

std::string imagesCode(const KernelPlan& plan) {
    if (plan.vectorWidth <= 1 && plan.item.x == 1)
        return fmt::format("    const cv::UMat& src = image;\n    cv::UMat dst(image.size(), {});\n",
                           matType(plan.result));
    return fmt::format(R"(    // The kernel may use whole vectors, so rows are padded to 16 pixels.
    const auto padded = [&](int type) {{
        return cv::UMat(image.rows, (image.cols + 15) / 16 * 16, type).colRange(0, image.cols);
    }};
    cv::UMat src = padded(image.type());
    image.copyTo(src);
    cv::UMat dst = padded({});
)",
                       matType(plan.result));
}

std::string tableCode(const KernelTable& table, const KernelPlan& plan) {
    std::string inputs;
    for (const std::string& input : table.inputs)
        inputs += fmt::format(", {} /* {} */", numberLiteral(plan.values.at(input), *ScalarType::find("float")), input);
    return fmt::format(R"(    cv::UMat table_{0}(1, {1}, CV_8U);
    size_t count_{0}[] = {{{2}}};
    CV_Assert(build("{3}").args(Arg::PtrWriteOnly(table_{0}){4}).run(1, count_{0}, nullptr, true));

)",
                       table.name, table.count * ScalarType::find(table.type)->bytes, table.count, table.kernel(),
                       inputs);
}

std::string argumentCode(const BoundArgument& argument) {
    switch (argument.gets) {
    case Gets::Source:
        return "Arg::ReadOnlyNoSize(src)";
    case Gets::Result:
        return "Arg::WriteOnlyNoSize(dst)";
    case Gets::Rows:
        return "dst.rows";
    case Gets::Columns:
        return "cols";
    case Gets::Table:
        return fmt::format("Arg::PtrReadOnly(table_{})", argument.name);
    case Gets::Scalar:
        return fmt::format("{} /* {} */", numberLiteral(argument.value, *ScalarType::find(argument.type)),
                           argument.name);
    default:
        return {};
    }
}

} // namespace

std::string kernelCode(const StepReport& done) {
    const KernelPlan& plan = done.own->plan;
    const WorkSize local = done.kernels.back().launch.local.value();
    std::string tables;
    for (const KernelTable& table : plan.tables)
        tables += tableCode(table, plan);
    std::vector<std::string> arguments;
    std::ranges::transform(done.own->found.arguments, std::back_inserter(arguments), argumentCode);
    std::erase(arguments, "");
    return fmt::format(
        R"(#include <opencv2/core/ocl.hpp>

#include <cstdint>
#include <limits>
#include <stdexcept>

cv::UMat run_{entry}(const cv::UMat& image)
{{
    using Arg = cv::ocl::KernelArg;
    static const cv::ocl::ProgramSource source({source});

    // 1 Compile. OpenCV keeps the program for each set of options.
    const auto build = [](const char* name) {{
        cv::String log;
        cv::ocl::Kernel kernel(name, source, {options}, &log);
        if (kernel.empty())
            throw std::runtime_error("OpenCL is off, or the kernel does not build: " + log);
        return kernel;
    }};
    cv::ocl::Kernel kernel = build("{entry}");

    // 2 Arguments.{order}
    CV_Assert(image.type() == {type});
{images}    const int cols = {columns};

{tables}    kernel.args({arguments});

    // 3 Run. OpenCV rounds the global size up to whole work-groups.
    size_t global[] = {{size_t({globalX}), size_t({globalY})}};
    size_t local[] = {{{localX}, {localY}}};
    CV_Assert(kernel.run(2, global, local, true));
    return dst;
}}
)",
        fmt::arg("entry", done.own->found.entry), fmt::arg("source", rawLiteral(plan.source)),
        fmt::arg("options", stringLiteral(join(plan.options, " "))),
        fmt::arg("order", plan.input.channels > 1 ? " The kernel was tried on RGB, where cv::imread gives BGR." : ""),
        fmt::arg("type", matType(plan.input)), fmt::arg("images", imagesCode(plan)),
        fmt::arg("columns",
                 plan.vectorWidth > 0 ? dividedUp("dst.cols * dst.channels()", plan.vectorWidth) : "dst.cols"),
        fmt::arg("tables", tables), fmt::arg("arguments", join(arguments, ",\n                ")),
        fmt::arg("globalX", dividedUp("cols", plan.item.x)), fmt::arg("globalY", dividedUp("dst.rows", plan.item.y)),
        fmt::arg("localX", local.x), fmt::arg("localY", local.y));
}

} // namespace umatscope
