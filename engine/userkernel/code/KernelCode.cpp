#include "engine/userkernel/code/KernelCode.h"

#include "engine/base/Memory.h"
#include "engine/base/Text.h"
#include "engine/ops/TypeNames.h"
#include "engine/userkernel/UserKernelRun.h"
#include "engine/userkernel/binding/PassSizes.h"
#include "engine/userkernel/code/PictureCode.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;
using Form = BoundArgument::Form;

/// OpenCV has no depth for unsigned or long numbers, so those lie in ints.
Depth depthOf(const ScalarType& type) {
    const auto* known = std::ranges::find(allDepths, type.name, [](Depth each) { return openClType(each); });
    return known != allDepths.end() ? *known : Depth::S32;
}

std::string asInt(const std::string& code) {
    return code == "width" || code == "height" || code.find_first_not_of("0123456789") == std::string::npos
               ? code
               : "int(" + code + ')';
}

class PassCoder {
public:
    explicit PassCoder(const StepReport& done)
        : m_done(done), m_run(*UserKernelRun::of(done)), m_plan(m_run.plan), m_function(m_plan) {}

    std::string code() {
        addInputs();
        addSliders();
        for (const BoundPass& pass : m_plan.passes) {
            m_pass = &pass;
            m_function.add("");
            CppFunction::Launch launch{
                pass.entry,      {}, formulasCode(pass.global), formulasCode(pass.local), pass.fit, pass.isLocalFixed,
                pass.mindsGroups};
            for (const BoundArgument& argument : pass.arguments) {
                if (argument.gets != Gets::Step && argument.gets != Gets::Offset)
                    launch.arguments.push_back(argumentCode(argument));
            }
            m_function.launch(launch);
        }
        PixelFormat shown = m_pass->shown;
        shown.range.reset();
        m_function.add(
            "return " +
            (m_pass->picture.empty() ? "image" : reformatted(m_function, m_pictures.at(m_pass->picture), shown)) + ';');
        const Shape& result = m_pass->picture.empty() ? m_plan.input() : m_plan.result;
        std::vector remarks{fmt::format("Takes a {} image of any size, and gives one of {}.",
                                        matType(m_plan.input().depth, m_plan.input().channels),
                                        matType(result.depth, result.channels))};
        if (m_plan.input().channels > 1 || result.channels > 1)
            remarks.emplace_back("Colours are RGB here, where cv::imread gives BGR.");
        return m_function.text("cv::UMat", functionNameOf(m_done), remarks);
    }

private:
    void addInputs() {
        m_function.addParameter("const cv::UMat& image");
        m_function.add(fmt::format("CV_Assert(image.type() == {});\nconst int width = image.cols, height = image.rows;",
                                   matType(m_plan.input().depth, m_plan.input().channels)));
        m_pictures[""] = {{"image", m_plan.formatOfInput("")}};
        for (const std::string& name : m_run.furtherSources()) {
            const PixelFormat format = m_plan.formatOfInput(name);
            const Shape& shape = m_plan.inputs.contains(name) ? m_plan.inputs.at(name) : m_plan.input();
            const std::string mat = "input_" + name;
            m_function.addParameter("const cv::UMat& " + mat);
            m_function.add(fmt::format("CV_Assert({}.type() == {}{});", mat, matType(format.depth, format.channels),
                                       shape.width == m_plan.input().width && shape.height == m_plan.input().height
                                           ? " && " + mat + ".size() == image.size()"
                                           : ""));
            m_pictures[name] = {{mat, format}};
        }
    }

    void addSliders() {

        const auto add = [&](const std::string& name, const ScalarType& type, double value) {
            if (m_sliders.emplace(name, &type).second)
                m_function.addParameter(fmt::format("{} {}", type.cppName, m_function.nameOf(name)),
                                        numberLiteral(value, type));
        };
        for (const BoundPass& pass : m_plan.passes) {
            for (const BoundArgument& argument : pass.arguments) {
                const NumberList lanes =
                    argument.gets == Gets::Sliders ? PassSizes(m_plan, pass).lanesOf(argument) : NumberList();
                for (std::size_t lane = 0; lane < lanes.size(); ++lane)
                    add(laneName(argument.name, lane, lanes.size()), *ValueType::of(argument.type).scalar, lanes[lane]);
            }
        }
        for (const Parameter& slider : m_run.parameters) {
            if (slider.role == Role::Argument)
                add(slider.name, *ScalarType::find("float"), m_run.values.at(slider.name));
        }
    }

    /// `mat` is the image whose size the formula means, if that is not the first.
    std::string formulaCode(const std::string& formula, const std::string& mat = "") const {
        return renamed(formula, [&](const std::string& name) {
            if (name == "width" || name == "height")
                return mat.empty() ? name : mat + (name == "width" ? ".cols" : ".rows");
            return name == "channels" ? fmt::format("{}", PassSizes(m_plan, *m_pass).variables().at(name).value)
                                      : m_function.nameOf(name);
        });
    }
    std::vector<std::string> formulasCode(std::vector<std::string> formulas) const {
        std::ranges::transform(formulas, formulas.begin(),
                               [this](const std::string& each) { return formulaCode(each); });
        return formulas;
    }

    /// Passes can take one slider in different types.
    std::string sliderCode(const std::string& name, const ScalarType& type) const {
        return m_sliders.at(name) == &type ? m_function.nameOf(name)
                                           : fmt::format("{}({})", type.cppName, m_function.nameOf(name));
    }

    std::string numberCode(const BoundArgument& argument) {
        const ValueType type = ValueType::of(argument.type);
        const BoundArgument& owner = m_pass->arguments.at(argument.owner);
        std::vector<std::string> lanes;
        for (std::size_t lane = 0; lane < type.lanes; ++lane) {
            const std::string value = argument.gets == Gets::Sliders
                                          ? ""
                                          : formulaCode(argument.formulas.at(lane % argument.formulas.size()),
                                                        owner.gets == Gets::Further ? "input_" + owner.name : "");
            lanes.push_back(value.empty() ? sliderCode(laneName(argument.name, lane, type.lanes), *type.scalar)
                            : type.scalar->name == "int" ? asInt(value)
                                                         : fmt::format("{}({})", type.scalar->cppName, value));
        }
        if (!argument.isIndirect)
            return type.lanes == 1 ? lanes.front()
                                   : fmt::format("std::array<{}, {}>{{{}}}", type.scalar->cppName,
                                                 type.bytes() / type.scalar->bytes, join(lanes, ", "));
        const std::string mat = m_function.fresh(argument.name);
        m_function.add(fmt::format("const cv::UMat {}(1, 1, {}, cv::Scalar({}));", mat,
                                   matType(depthOf(*type.scalar), 4), join(lanes, ", ")));
        return "Arg::PtrReadOnly(" + mat + ')';
    }

    /// A table is kept from call to call, and filled again only when something that it depends on has changed.
    std::string tableCode(const BoundArgument& argument) {
        const KernelTable& table = *std::ranges::find(m_plan.tables, argument.name, &KernelTable::name);
        const auto [mat, isNew] = m_arrays.try_emplace(argument.name);
        if (!isNew)
            return "Arg::PtrReadOnly(" + mat->second + ')';
        mat->second = m_function.fresh(argument.name);
        std::vector inputs{table.sides.size() > 1 ? asInt(formulaCode(table.sides.front())) : "1",
                           asInt(formulaCode(table.sides.back()))};
        const std::string count = table.sides.size() > 1 ? inputs[0] + " * " + inputs[1] : inputs[1];
        for (const std::string& size : table.sizes)
            inputs.push_back(formulaCode(size));
        for (const std::string& slider : table.sliders)
            inputs.push_back(sliderCode(slider, *ScalarType::find("float")));
        m_function.add(
            fmt::format(R"(static thread_local cv::UMat {0};
static thread_local std::pair<cv::String, std::vector<double>> {0}_inputs;
const decltype({0}_inputs) {0}_wanted(options, {{double({1})}});
if ({0}_wanted != {0}_inputs) {{
    size_t global[] = {{size_t({2})}};{3}
    {0}.create(1, int(global[0] * {4}), CV_8U);
    CV_Assert(build("{5}").args(Arg::PtrWriteOnly({0}), {6}).run(1, global, nullptr, false));
    {0}_inputs = {0}_wanted;
}})",
                        mat->second, join(inputs, "), double("), count,
                        table.listed > 0 ? fmt::format("\n    CV_Assert(global[0] == {});", table.listed) : "",
                        ScalarType::find(table.type)->bytes, table.kernel(), join(inputs, ", ")));
        return "Arg::PtrReadOnly(" + mat->second + ')';
    }

    /// A row for each entry.
    std::string bufferCode(const BoundArgument& buffer) {
        const ValueType type = ValueType::of(buffer.type);
        const Depth depth = depthOf(*type.scalar);
        const auto [mat, isNew] = m_arrays.try_emplace(buffer.name, "buffer_" + buffer.name);
        if (isNew) {
            m_function.addParameter("cv::UMat& " + mat->second);
            m_function.add(fmt::format("{} = cv::UMat::zeros({}, {}, {});", mat->second,
                                       asInt(formulaCode(buffer.formulas[0])), type.bytes() / sampleBytes(depth),
                                       matType(depth, 1)));
        }
        return "Arg::PtrReadWrite(" + mat->second + ')';
    }

    /// A new UMat with the room that the kernel's vectors may take, at the end of each row or of the last.
    std::string allocated(const BoundArgument& image, const std::string& rows, const std::string& columns) {
        const std::size_t atOnce =
            image.isImageObject() ? 1 : divideUp(m_plan.samplesAtOnce(*m_pass), m_pass->shown.channels);
        const bool isPadded = image.form == Form::Stepped && (atOnce > 1 || m_plan.vectorWidth > 1);
        const std::string type = matType(image.format.depth, image.format.isPlanar ? 1 : image.format.channels);
        std::string mat = m_function.fresh(image.name);
        m_function.add(
            isPadded ? fmt::format("cv::UMat {0} = cv::UMat({1}, ({2} + 15) / 16 * 16, {3}).colRange(0, {2});", mat,
                                   rows, columns, type)
            : needsRoom(image) ? fmt::format("cv::UMat {0} = cv::UMat({1} + {4} / {2} + 1, {2}, {3}).rowRange(0, {1});",
                                             mat, rows, columns, type, atOnce)
                               : fmt::format("cv::UMat {}({}, {}, {});", mat, rows, columns, type));
        return mat;
    }
    bool needsRoom(const BoundArgument& image) const {
        const bool takesSeveral = m_plan.samplesAtOnce(*m_pass) > static_cast<std::size_t>(m_pass->shown.channels);
        return image.form == Form::Stepped
                   ? takesSeveral || m_plan.vectorWidth > 1
                   : image.form == Form::Packed && takesSeveral && m_pass->order == BoundPass::Order::Flat;
    }

    std::string imageCode(const BoundArgument& image) {
        std::string mat;
        if (image.takesPixels())
            mat = reformatted(m_function, m_pictures.at(image.isInPlace ? image.original : image.picture), image.format,
                              image.formulas.empty() ? "" : asInt(formulaCode(image.formulas[0])));
        if (image.takesPixels() && (image.isInPlace || needsRoom(image))) {
            const std::string copy = allocated(image, mat + ".rows", mat + ".cols");
            m_function.add(fmt::format("{}.copyTo({});", std::exchange(mat, copy), copy));
        } else if (!image.takesPixels()) {
            mat = allocated(image, scaled("height", image.format.isPlanar ? image.format.channels : 1), "width");
            if (m_run.found.unwrittenPixels > 0 || image.startsAsZeros)
                m_function.add(mat + ".setTo(cv::Scalar::all(0));");
        }
        const bool isResult = image.gets == Gets::Result;
        if (isResult)
            m_pictures[image.picture].push_back({mat, image.format});
        if (!image.isImageObject())
            return fmt::format(image.form == Form::Stepped ? fmt::runtime("Arg::{}NoSize({})")
                               : isResult                  ? fmt::runtime("Arg::Ptr{}({})")
                                                           : fmt::runtime("Arg::Ptr{}(packed({}))"),
                               isResult ? "ReadWrite" : "ReadOnly", mat);
        std::string object =
            m_function.imageObject(mat, image.form == Form::FloatImage && !isFloat(image.format.depth));
        if (isResult)
            m_function.readBack(object, mat);
        return object;
    }

    std::string argumentCode(const BoundArgument& argument) {
        switch (argument.gets) {
        case Gets::Formula:
        case Gets::Sliders:
            return numberCode(argument);
        case Gets::Table:
            return tableCode(argument);
        case Gets::Buffer:
            return bufferCode(argument);
        case Gets::Local:
            return fmt::format("Arg::Local(size_t({}) * {})", formulaCode(argument.formulas[0]),
                               ValueType::of(argument.type).bytes());
        case Gets::Sampler:
            return m_function.sampler(m_plan.samplerFor(argument.name));
        default:
            return imageCode(argument);
        }
    }

    const StepReport& m_done;
    const UserKernelRun& m_run;
    const KernelPlan& m_plan;
    CppFunction m_function;
    const BoundPass* m_pass = nullptr;
    std::map<std::string, std::vector<CodedPicture>> m_pictures;
    /// The type of each one's parameter.
    std::map<std::string, const ScalarType*> m_sliders;
    /// The UMats of the tables and buffers, by their names.
    std::map<std::string, std::string> m_arrays;
};

} // namespace

std::string kernelCode(const StepReport& done) {
    return PassCoder(done).code();
}

std::string functionNameOf(const StepReport& done) {
    const UserKernelRun& run = *UserKernelRun::of(done);
    std::string name = "run";
    for (const BoundPass& pass : run.plan.passes)
        name += name.ends_with('_' + pass.entry) ? "" : '_' + pass.entry;
    return run.plan.passes.empty() ? "run_" + run.found.entry : name;
}

} // namespace umatscope
