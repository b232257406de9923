#include "engine/own/Binding.h"

#include "engine/base/Text.h"
#include "engine/ops/TypeNames.h"
#include "engine/own/source/ScalarType.h"
#include "engine/own/source/SourceText.h"
#include "engine/platform/Error.h"

#include <fmt/core.h>

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;
using Space = KernelParameter::Space;

constexpr const char* workingForm =
    "__kernel void name(__global const uchar* src, int src_step, int src_offset, __global uchar* dst, int dst_step, "
    "int dst_offset, int rows, int cols, float gain)";

/// Rows or Columns if the name says so.
std::optional<Gets> sizeByName(const std::string& name) {
    const std::string word = lowered(name);
    const auto has = [&](std::string_view part) { return word.find(part) != std::string::npos; };
    if (has("rows") || has("height") || word == "h" || word.ends_with("_h"))
        return Gets::Rows;
    if (has("cols") || has("columns") || has("width") || word == "w" || word.ends_with("_w"))
        return Gets::Columns;
    return std::nullopt;
}

class Binder {
public:
    Binder(const std::vector<KernelParameter>& signature, const KernelPlan& plan)
        : m_signature(signature), m_plan(plan) {}

    std::vector<BoundArgument> bind() {
        for (const KernelParameter& parameter : m_signature)
            m_bound.push_back({parameter.name, Gets::Scalar, parameter.type});
        for (std::size_t i = 0; i < m_signature.size(); ++i) {
            if (m_signature[i].space != Space::Private)
                bindPointer(i);
        }
        if (!has(Gets::Result))
            throw Error(fmt::format("the kernel has no result, which is a pointer that is not const, with its step and "
                                    "offset. This form works:\n{}",
                                    workingForm));
        // Where the names of one pair say so, two ints after the other image are parameters.
        for (const bool needsNames : {true, false}) {
            for (std::size_t i = 0; i < m_bound.size(); ++i) {
                if (m_bound[i].gets == Gets::Offset && (needsNames || !has(Gets::Rows)))
                    bindSizes(i + 1, needsNames);
            }
        }
        for (std::size_t i = 0; i < m_bound.size(); ++i) {
            if (m_bound[i].gets == Gets::Scalar)
                bindScalar(i);
        }
        return m_bound;
    }

private:
    [[noreturn]] void refuse(std::size_t index, const std::string& cause, const std::string& form = workingForm) const {
        const KernelParameter& parameter = m_signature[index];
        throw Error(fmt::format("cannot bind argument {}, \"{}{} {}\": {}. This form works:\n{}", index + 1,
                                parameter.type, parameter.space == Space::Private ? "" : "*", parameter.name, cause,
                                form));
    }

    bool has(Gets gets) const { return std::ranges::count(m_bound, gets, &BoundArgument::gets) > 0; }

    bool isFreeInt(std::size_t index) const {
        return index < m_signature.size() && m_signature[index].space == Space::Private &&
               (m_signature[index].type == "int" || m_signature[index].type == "uint") &&
               std::ranges::count(m_plan.sliders, m_signature[index].name) == 0;
    }

    void bindPointer(std::size_t index) {
        const KernelParameter& pointer = m_signature[index];
        if (pointer.type.starts_with("image"))
            refuse(index, "the image comes as a buffer");
        if (pointer.space == Space::Local)
            refuse(index, "local memory is declared inside the kernel",
                   fmt::format("__local {} {}[256];", pointer.type, pointer.name));
        if (const auto table = std::ranges::find(m_plan.tables, pointer.name, &KernelTable::name);
            table != m_plan.tables.end()) {
            if (table->type != pointer.type)
                refuse(index, "its table holds " + table->type,
                       fmt::format("__global const {}* {}", table->type, pointer.name));
            m_bound[index].gets = Gets::Table;
            return;
        }
        if (!isFreeInt(index + 1) || !isFreeInt(index + 2))
            refuse(index, "an image needs two ints after it, its step and its offset, and any other array a table",
                   fmt::format("{}\nand for a table: // umat: table {} {}[256] = i", workingForm, pointer.name,
                               pointer.type));
        const bool isSource =
            pointer.isConst || pointer.space == Space::Constant || lowered(pointer.name).starts_with("src");
        if (has(isSource ? Gets::Source : Gets::Result))
            refuse(index, isSource ? "a kernel has one source" : "a kernel has one result, and its source is const");
        requireDepth(index, isSource);
        m_bound[index].gets = isSource ? Gets::Source : Gets::Result;
        m_bound[index + 1].gets = Gets::Step;
        m_bound[index + 2].gets = Gets::Offset;
    }

    /// A pointer to bytes suits every depth. Any other would misread an image of another depth.
    void requireDepth(std::size_t index, bool isSource) const {
        const std::string& type = m_signature[index].type;
        const std::string element = type.substr(0, type.find_first_of("0123456789"));
        const Depth depth = (isSource ? m_plan.input : m_plan.result).depth;
        if (!isBuiltInType(type) || element == "uchar" || element == "char" || element == openClType(depth))
            return;
        const auto* meant = std::ranges::find(allDepths, element, [](Depth each) { return openClType(each); });
        refuse(index, fmt::format("the {} is {}", isSource ? "image" : "result", name(depth)),
               isSource || meant == allDepths.end() ? workingForm : fmt::format("// umat: result {}", name(*meant)));
    }

    void bindSizes(std::size_t index, bool needsNames) {
        if (!isFreeInt(index) || !isFreeInt(index + 1))
            return;
        const std::optional<Gets> first = sizeByName(m_bound[index].name);
        const std::optional<Gets> second = sizeByName(m_bound[index + 1].name);
        if (needsNames && (!first || !second || first == second))
            return;
        const bool isSwapped = first == Gets::Columns || second == Gets::Rows;
        m_bound[index].gets = isSwapped ? Gets::Columns : Gets::Rows;
        m_bound[index + 1].gets = isSwapped ? Gets::Rows : Gets::Columns;
    }

    void bindScalar(std::size_t index) {
        BoundArgument& scalar = m_bound[index];
        const ScalarType* type = ScalarType::find(scalar.type);
        if (type == nullptr)
            refuse(index, "a slider sets one number, such as an int or a float");
        const auto given = m_plan.values.find(scalar.name);
        scalar.value = type->held(given != m_plan.values.end() ? given->second : undeclaredScalar);
    }

    const std::vector<KernelParameter>& m_signature;
    const KernelPlan& m_plan;
    std::vector<BoundArgument> m_bound;
};

} // namespace

std::vector<BoundArgument> bindSignature(const std::vector<KernelParameter>& signature, const KernelPlan& plan) {
    return Binder(signature, plan).bind();
}

std::vector<KernelParameter> thresholdSignature(Depth depth) {
    std::vector<KernelParameter> signature;
    for (const std::string& name :
         split("src src_step src_offset dst dst_step dst_offset rows cols thresh maxval lowest", ' '))
        signature.push_back({name, signature.size() < 8 ? "int" : openClType(depth)});
    signature[0] = {"src", "uchar", Space::Global, true};
    signature[3] = {"dst", "uchar", Space::Global};
    return signature;
}

} // namespace umatscope
