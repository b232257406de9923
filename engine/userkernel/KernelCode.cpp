#include "engine/userkernel/KernelCode.h"

#include "engine/base/Bytes.h"
#include "engine/base/Text.h"
#include "engine/capture/BufferView.h"
#include "engine/ops/TypeNames.h"
#include "engine/userkernel/UserKernelRun.h"
#include "engine/userkernel/source/ScalarType.h"

#include <CL/opencl.hpp>
#include <fmt/format.h>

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

/// What the arguments add to the function.
struct CodeParts {
    std::vector<std::string> parameters;
    std::string before;
    std::vector<std::string> arguments;
    std::string after;
    /// OpenCV has no calls for samplers, or for reading an image back.
    bool callsOpenCl = false;

    void addLocal(std::size_t bytes, const std::string& name) {
        arguments.push_back(fmt::format("Arg::Local({}) /* {} */", bytes, name));
    }

    void addSampler(const SamplerMode& mode, const std::string& name) {
        constexpr std::array addressing{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
        before += fmt::format("    const cl_sampler sampler_{} = "
                              "clCreateSampler(static_cast<cl_context>(cv::ocl::Context::getDefault().ptr()),\n"
                              "        {}, CL_ADDRESS_{}, CL_FILTER_{}, nullptr);\n",
                              name, mode.isNormalised != 0 ? "CL_TRUE" : "CL_FALSE",
                              addressing.at(mode.addressing - CL_ADDRESS_NONE),
                              mode.filter == CL_FILTER_LINEAR ? "LINEAR" : "NEAREST");
        arguments.push_back("sampler_" + name);
        after += fmt::format("    clReleaseSampler(sampler_{});\n", name);
        callsOpenCl = true;
    }

    /// OpenCL has no images of three channels, so those get a fourth.
    void addImage(const std::string& mat, int channels, bool isNormalised, bool isWritten) {
        before +=
            channels == 3
                ? fmt::format("    cv::UMat pixels_{0};\n    cv::cvtColor({0}, pixels_{0}, cv::COLOR_RGB2RGBA);\n", mat)
                : fmt::format("    cv::UMat pixels_{0} = {0}.clone();\n", mat);
        before += fmt::format("    const cv::ocl::Image2D image_{0}(pixels_{0}, {1});\n", mat, isNormalised);
        arguments.push_back("image_" + mat);
        if (!isWritten)
            return;
        after += fmt::format(
            R"(    const size_t origin_{0}[3] = {{}}, region_{0}[] = {{size_t({0}.cols), size_t({0}.rows), 1}};
    CV_Assert(clEnqueueCopyImageToBuffer(static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr()),
        static_cast<cl_mem>(image_{0}.ptr()), static_cast<cl_mem>(pixels_{0}.handle(cv::ACCESS_WRITE)),
        origin_{0}, region_{0}, 0, 0, nullptr, nullptr) == CL_SUCCESS);
)",
            mat);
        after += fmt::format(channels == 3 ? fmt::runtime("    cv::cvtColor(pixels_{0}, {0}, cv::COLOR_RGBA2RGB);\n")
                                           : fmt::runtime("    pixels_{0}.copyTo({0});\n"),
                             mat);
        callsOpenCl = true;
    }
};

bool needsPadding(const KernelPlan& plan) {
    return plan.vectorWidth > 1 || plan.item.x > 1;
}

std::string imagesCode(const KernelPlan& plan) {
    const std::string type = fmt::format("    CV_Assert(image.type() == {});\n", matType(plan.input));
    if (!needsPadding(plan))
        return type + fmt::format("    const cv::UMat& src = image;\n    cv::UMat dst(image.size(), {});\n",
                                  matType(plan.result));
    return type + fmt::format(R"(    // The kernel may use whole vectors, so rows are padded to 16 pixels.
    const auto padded = [](const cv::UMat& plain) {{
        cv::UMat wide = cv::UMat(plain.rows, (plain.cols + 15) / 16 * 16, plain.type()).colRange(0, plain.cols);
        plain.copyTo(wide);
        return wide;
    }};
    cv::UMat src = padded(image);
    cv::UMat dst = padded(cv::UMat(image.size(), {}));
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

std::string numbersCode(const BoundArgument& argument) {
    const ValueType type = ValueType::of(argument.type);
    std::vector<std::string> lanes;
    for (const double lane : argument.lanes)
        lanes.push_back(numberLiteral(lane, *type.scalar));
    return fmt::format("{} /* {} */",
                       type.lanes == 1 ? lanes.front()
                                       : fmt::format("std::array<{}, {}>{{{}}}", type.scalar->cppName,
                                                     type.bytes() / type.scalar->bytes, join(lanes, ", ")),
                       argument.name);
}

/// A row for each entry. OpenCV has no depth for unsigned or long numbers, so those lie in ints.
void addBuffer(CodeParts& parts, const BoundArgument& buffer) {
    const ValueType type = ValueType::of(buffer.type);
    const auto* known = std::ranges::find(allDepths, type.scalar->name, [](Depth each) { return openClType(each); });
    const Depth depth = known != allDepths.end() ? *known : Depth::S32;
    parts.parameters.push_back("cv::UMat& buffer_" + buffer.name);
    parts.before += fmt::format("    buffer_{} = cv::UMat::zeros({}, {}, {});\n", buffer.name, buffer.entries,
                                type.bytes() / sampleBytes(depth), matType({.depth = depth}));
    parts.arguments.push_back(fmt::format("Arg::PtrReadWrite(buffer_{})", buffer.name));
}

void addImage(CodeParts& parts, const BoundArgument& image, const KernelPlan& plan) {
    const std::string mat = image.gets == Gets::Source   ? "src"
                            : image.gets == Gets::Result ? "dst"
                                                         : "src_" + image.name;
    if (image.gets == Gets::Further) {
        parts.parameters.push_back("const cv::UMat& input_" + image.name);
        parts.before +=
            fmt::format("    const cv::UMat {} = {}(input_{});\n", mat, needsPadding(plan) ? "padded" : "", image.name);
    }
    if (image.form != BoundArgument::Form::Pointer)
        parts.addImage(mat, image.shapeIn(plan).channels,
                       image.form == BoundArgument::Form::FloatImage && !isFloat(image.shapeIn(plan).depth),
                       image.gets == Gets::Result);
    else
        parts.arguments.push_back(
            fmt::format("Arg::{}OnlyNoSize({})", image.gets == Gets::Result ? "Write" : "Read", mat));
}

std::string columnsCode(const std::string& mat, const KernelPlan& plan) {
    return plan.vectorWidth > 0 ? dividedUp(fmt::format("{0}.cols * {0}.channels()", mat), plan.vectorWidth)
                                : mat + ".cols";
}

CodeParts partsOfBound(const UserKernelRun& userKernel) {
    const KernelPlan& plan = userKernel.plan;
    const std::vector<BoundArgument>& all = userKernel.found.arguments;
    CodeParts parts{{"const cv::UMat& image"},
                    imagesCode(plan) + fmt::format("    const int cols = {};\n", columnsCode("dst", plan))};
    for (const BoundArgument& argument : all) {
        const std::string further = all[argument.owner].gets == Gets::Further ? "src_" + all[argument.owner].name : "";
        if (argument.isImage()) {
            addImage(parts, argument, plan);
        } else if (argument.gets == Gets::Rows) {
            parts.arguments.push_back((further.empty() ? "dst" : further) + ".rows");
        } else if (argument.gets == Gets::Columns) {
            parts.arguments.push_back(further.empty() ? "cols" : columnsCode(further, plan));
        } else if (argument.gets == Gets::Table) {
            parts.before += tableCode(*std::ranges::find(plan.tables, argument.name, &KernelTable::name), plan);
            parts.arguments.push_back(fmt::format("Arg::PtrReadOnly(table_{})", argument.name));
        } else if (argument.gets == Gets::Numbers) {
            parts.arguments.push_back(numbersCode(argument));
        } else if (argument.gets == Gets::Buffer) {
            addBuffer(parts, argument);
        } else if (argument.gets == Gets::Local) {
            parts.addLocal(argument.localBytes(*userKernel.found.local), argument.name);
        } else if (argument.gets == Gets::Sampler) {
            parts.addSampler(plan.samplerFor(argument.name), argument.name);
        }
    }
    parts.after +=
        std::ranges::count(all, Gets::Result, &BoundArgument::gets) > 0 ? "    return dst;\n" : "    return image;\n";
    return parts;
}

/// As the number that the panel shows, in the first type that gives those bytes for it, or else as the bytes.
std::string capturedValueCode(const std::string& bytes, const Argument& shown) {
    const double number = numberIn(shown.value).value_or(NAN);
    for (const char* name : {"int", "float", "double", "uint", "uchar", "char", "ushort", "short", "long"}) {
        const ScalarType& type = *ScalarType::find(name);
        if (!std::isnan(number) && visitScalar(type, [&]<class Number>(Number) {
                                       return ByteWriter()(static_cast<Number>(type.held(number))).bytes();
                                   }) == bytes)
            return fmt::format("{} /* {} */", numberLiteral(number, type), shown.name);
    }
    std::vector<std::string> numbers;
    for (const unsigned char byte : bytes)
        numbers.push_back(std::to_string(byte));
    return fmt::format("std::array<std::uint8_t, {}>{{{}}} /* {} */", bytes.size(), join(numbers, ", "), shown.name);
}

CodeParts partsOfReplay(const Capture& capture, const Launch& launch) {
    using Kind = Capture::Passed::Kind;
    CodeParts parts;
    std::map<std::size_t, std::string> mats;
    for (const Capture::Passed& passed : capture.arguments) {
        const Argument& shown = launch.arguments.at(parts.arguments.size());
        if (passed.kind == Kind::Bytes) {
            parts.arguments.push_back(capturedValueCode(passed.bytes, shown));
        } else if (passed.kind == Kind::Local) {
            parts.addLocal(passed.number, shown.name);
        } else if (passed.kind == Kind::Sampler) {
            parts.addSampler(passed.samplerMode(), shown.name);
        } else {
            const auto [mat, isNew] = mats.emplace(passed.number, "mat_" + shown.name);
            const ImageForm* form = capture.formOf(passed.number);
            if (isNew)
                parts.parameters.push_back("cv::UMat& " + mat->second);
            if (form != nullptr && isNew)
                parts.addImage(mat->second, 1, form->channelType <= CL_UNORM_INT16,
                               !capture.buffers[passed.number].changed.empty());
            else
                parts.arguments.push_back(form != nullptr ? "image_" + mat->second
                                                          : "Arg::PtrReadWrite(" + mat->second + ')');
        }
    }
    for (const BufferView& view : guessViews(capture)) {
        if (view.followsConvention && capture.formOf(view.buffer) == nullptr)
            parts.before += fmt::format(
                "    CV_Assert({0}.u != nullptr && {0}.u->size >= {1} && ({0}.rows == 1 || {0}.step == {2}));\n",
                mats.at(view.buffer), view.offset + view.rows * view.step, view.step);
    }
    return parts;
}

std::string sizesCode(const NdRange::Sizes& sizes, std::size_t dimensions) {
    std::vector<std::string> numbers;
    for (const std::uint64_t size : std::span(sizes).first(dimensions))
        numbers.push_back(std::to_string(size));
    return join(numbers, ", ");
}

} // namespace

std::string kernelCode(const StepReport& done, const Capture* capture) {
    const KernelPlan& plan = UserKernelRun::of(done)->plan;
    const Launch& launch = done.kernels.back().launch;
    const CodeParts parts =
        capture != nullptr ? partsOfReplay(*capture, launch) : partsOfBound(*UserKernelRun::of(done));
    const NdRange range =
        capture != nullptr ? replayRange(plan, capture->range) : NdRange{2, {}, {launch.local->x, launch.local->y}};
    if (range.offset != NdRange::Sizes{})
        throw Error("cv::ocl::Kernel cannot launch with a global offset, which this capture has");
    return fmt::format(
        "#include <opencv2/core/ocl.hpp>\n#include <opencv2/imgproc.hpp>\n"
        R"({openCl}
#include <array>
#include <cstdint>
#include <limits>
#include <stdexcept>

{result} run_{entry}({parameters})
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

    // 2 Arguments.{remark}
{before}    kernel.args({arguments});

    // 3 Run. OpenCV rounds the global size up to whole work-groups.
    size_t global[] = {{{global}}};
{local}    CV_Assert(kernel.run({dimensions}, global, {localName}, true));
{after}}}
)",
        fmt::arg("openCl", parts.callsOpenCl
                               ? "\n// Link with -lOpenCL.\n#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>\n"
                               : ""),
        fmt::arg("result", capture != nullptr ? "void" : "cv::UMat"),
        fmt::arg("entry", UserKernelRun::of(done)->found.entry), fmt::arg("parameters", join(parts.parameters, ", ")),
        fmt::arg("source", rawLiteral(plan.source)), fmt::arg("options", stringLiteral(join(plan.options, " "))),
        fmt::arg("remark",
                 capture != nullptr
                     ? " Sizes, steps and offsets are the captured ones, so each UMat must be laid out as it was."
                 : plan.input.channels > 1 ? " The kernel was tried on RGB, where cv::imread gives BGR."
                                           : ""),
        fmt::arg("before", parts.before), fmt::arg("arguments", join(parts.arguments, ",\n                ")),
        fmt::arg("global", capture != nullptr ? sizesCode(range.global, range.dimensions)
                                              : fmt::format("size_t({}), size_t({})", dividedUp("cols", plan.item.x),
                                                            dividedUp("dst.rows", plan.item.y))),
        fmt::arg("local", range.hasLocal()
                              ? fmt::format("    size_t local[] = {{{}}};\n", sizesCode(range.local, range.dimensions))
                              : ""),
        fmt::arg("dimensions", range.dimensions), fmt::arg("localName", range.hasLocal() ? "local" : "nullptr"),
        fmt::arg("after", parts.after));
}

} // namespace umatscope
