#include "engine/userkernel/Binding.h"

#include "engine/base/Text.h"
#include "engine/ops/TypeNames.h"
#include "engine/platform/Error.h"
#include "engine/userkernel/source/ScalarType.h"
#include "engine/userkernel/source/SourceText.h"

#include <fmt/format.h>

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
            m_bound.push_back({parameter.name, Gets::Numbers, parameter.type});
        for (std::size_t i = 0; i < m_signature.size(); ++i) {
            if (m_signature[i].type.starts_with("image"))
                bindImageObject(i);
            else if (m_signature[i].type == "sampler_t")
                m_bound[i].gets = Gets::Sampler;
            else if (m_signature[i].space != Space::Private)
                bindPointer(i);
        }
        if (!has(Gets::Result) && (!has(Gets::Buffer) || m_plan.result != m_plan.input))
            throw Error(fmt::format("the kernel has no result, which is a pointer that is not const, with its step and "
                                    "offset. This form works:\n{}",
                                    workingForm));
        bindAllSizes();
        for (std::size_t i = 0; i < m_bound.size(); ++i) {
            if (m_bound[i].gets == Gets::Numbers)
                bindNumbers(i);
            else if (m_bound[i].gets == Gets::Further)
                requireKnownSize(i);
        }
        return m_bound;
    }

private:
    [[noreturn]] void refuse(std::size_t index, const std::string& cause, const std::string& form = workingForm) const {
        const KernelParameter& parameter = m_signature[index];
        throw Error(fmt::format("cannot bind argument {}, \"{}{} {}\": {}. This form works:\n{}", index + 1,
                                parameter.type,
                                parameter.space == Space::Private || parameter.type.starts_with("image") ? "" : "*",
                                parameter.name, cause, form));
    }

    bool has(Gets gets) const { return std::ranges::count(m_bound, gets, &BoundArgument::gets) > 0; }

    bool isFreeInt(std::size_t index) const {
        return index < m_signature.size() && m_signature[index].space == Space::Private &&
               (m_signature[index].type == "int" || m_signature[index].type == "uint") &&
               std::ranges::count(m_plan.sliders, m_signature[index].name) == 0;
    }

    void bindImage(std::size_t index, bool isSource) {
        if (!isSource && has(Gets::Result))
            refuse(index, "a kernel has one result, and its source is const");
        const bool isFurther = has(Gets::Source) || m_plan.further.contains(m_bound[index].name);
        m_bound[index].gets = !isSource ? Gets::Result : isFurther ? Gets::Further : Gets::Source;
    }

    /// The functions that the source calls on an image tell which format it expects.
    void bindImageObject(std::size_t index) {
        const KernelParameter& image = m_signature[index];
        if (image.type != "image2d_t")
            refuse(index, "an image has two dimensions", "read_only image2d_t " + image.name);
        bindImage(index, image.isConst);
        const std::string verb = image.isConst ? "read_image" : "write_image";
        const Tokens tokens = tokensOf(m_plan.source);
        std::string_view call;
        for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
            if (tokens[i].starts_with(verb) && (call.empty() || tokens[i + 2] == image.name))
                call = tokens[i];
        }
        const Depth depth = m_bound[index].shapeIn(m_plan).depth;
        const std::string whole = verb + (depth == Depth::U8 || depth == Depth::U16 ? "ui" : "i");
        const bool takesFloats = call.empty() || call == verb + 'f';
        if (depth == Depth::F64 || (takesFloats ? depth == Depth::S32 : isFloat(depth) || call != whole))
            refuse(index, fmt::format("the image is {}", name(depth)),
                   depth == Depth::F64 ? workingForm
                   : isFloat(depth)    ? verb + 'f'
                                       : whole);
        m_bound[index].form = takesFloats ? BoundArgument::Form::FloatImage : BoundArgument::Form::WholeImage;
    }

    void bindArray(std::size_t index, Gets gets, const std::string& type, std::size_t entries) {
        const KernelParameter& pointer = m_signature[index];
        if (ValueType::of(type).scalar == nullptr)
            refuse(index, "an array holds numbers, such as ints or floats");
        if (type != pointer.type)
            refuse(index, (gets == Gets::Table ? "its table holds " : "its buffer holds ") + type,
                   fmt::format("{} {}* {}",
                               gets == Gets::Table   ? "__global const"
                               : gets == Gets::Local ? "__local"
                                                     : "__global",
                               type, pointer.name));
        m_bound[index].gets = gets;
        m_bound[index].entries = entries;
    }

    /// Bytes and the usual names of a result rather mean an image whose step has been forgotten.
    static bool mayHoldResults(const KernelParameter& pointer) {
        const ScalarType* scalar = ValueType::of(pointer.type).scalar;
        const std::string name = lowered(pointer.name);
        return scalar != nullptr && scalar->bytes >= 4 && !name.starts_with("dst") && !name.starts_with("out");
    }

    void bindPointer(std::size_t index) {
        const KernelParameter& pointer = m_signature[index];
        const auto table = std::ranges::find(m_plan.tables, pointer.name, &KernelTable::name);
        const auto buffer = m_plan.buffers.find(pointer.name);
        const bool isLocal = pointer.space == Space::Local;
        const bool isSource =
            pointer.isConst || pointer.space == Space::Constant || lowered(pointer.name).starts_with("src");
        if (buffer != m_plan.buffers.end()) {
            bindArray(index, isLocal ? Gets::Local : Gets::Buffer, buffer->second.type,
                      buffer->second.entries(m_plan.options));
        } else if (isLocal) {
            bindArray(index, Gets::Local, pointer.type, 0);
        } else if (table != m_plan.tables.end()) {
            bindArray(index, Gets::Table, table->type, table->count);
        } else if (isFreeInt(index + 1) && isFreeInt(index + 2)) {
            bindImage(index, isSource);
            requireDepth(index, isSource);
            m_bound[index + 1].gets = Gets::Step;
            m_bound[index + 2].gets = Gets::Offset;
            m_bound[index + 1].owner = m_bound[index + 2].owner = index;
        } else if (!isSource && mayHoldResults(pointer)) {
            bindArray(index, Gets::Buffer, pointer.type, undeclaredEntries);
        } else {
            refuse(index,
                   "an image needs two ints after it, its step and its offset, and any other array a declaration",
                   fmt::format(isSource ? fmt::runtime("{}\nand for a table: // umat: table {} {}[256] = i")
                                        : fmt::runtime("{}\nand for results: // umat: buffer {} {}[256]"),
                               workingForm, pointer.name, pointer.type));
        }
    }

    /// A pointer to bytes suits every depth. Any other would misread an image of another depth.
    void requireDepth(std::size_t index, bool isSource) const {
        const std::string& type = m_signature[index].type;
        const std::string element = type.substr(0, type.find_first_of("0123456789"));
        const Depth depth = m_bound[index].shapeIn(m_plan).depth;
        if (!isBuiltInType(type) || element == "uchar" || element == "char" || element == openClType(depth))
            return;
        const auto* meant = std::ranges::find(allDepths, element, [](Depth each) { return openClType(each); });
        refuse(index, fmt::format("the {} is {}", isSource ? "image" : "result", name(depth)),
               isSource || meant == allDepths.end() ? workingForm : fmt::format("// umat: result {}", name(*meant)));
    }

    void bindAllSizes() {
        // Where the names of one pair say so, two ints after the other image are parameters.
        for (const bool needsNames : {true, false}) {
            for (std::size_t i = 0; i < m_bound.size(); ++i) {
                if (m_bound[i].gets == Gets::Offset && (needsNames || !has(Gets::Rows)))
                    bindSizes(i + 1, m_bound[i].owner, needsNames);
            }
        }
        // After an image2d_t or a buffer no offset marks their place, so their names must.
        const auto image = std::ranges::find_if(
            m_bound, [](const BoundArgument& each) { return each.gets == Gets::Source || each.gets == Gets::Result; });
        const bool lacksPlace = has(Gets::Buffer) || std::ranges::any_of(m_bound, [](const BoundArgument& each) {
                                    return each.form != BoundArgument::Form::Pointer;
                                });
        for (std::size_t i = 0; lacksPlace && i < m_bound.size() && !has(Gets::Rows); ++i)
            bindSizes(i, image != m_bound.end() ? image - m_bound.begin() : i, true);
    }

    void bindSizes(std::size_t index, std::size_t owner, bool needsNames) {
        if (!isFreeInt(index) || !isFreeInt(index + 1) || m_bound[index].gets != Gets::Numbers)
            return;
        const std::optional<Gets> first = sizeByName(m_bound[index].name);
        const std::optional<Gets> second = sizeByName(m_bound[index + 1].name);
        if (needsNames && (!first || !second || first == second))
            return;
        const bool isSwapped = first == Gets::Columns || second == Gets::Rows;
        m_bound[index].gets = isSwapped ? Gets::Columns : Gets::Rows;
        m_bound[index + 1].gets = isSwapped ? Gets::Rows : Gets::Columns;
        m_bound[index].owner = m_bound[index + 1].owner = owner;
    }

    /// A kernel that cannot know that a source has another size would misread it.
    void requireKnownSize(std::size_t index) const {
        const BoundArgument& source = m_bound[index];
        const Shape shape = source.shapeIn(m_plan);
        const bool hasOwnSize = source.form != BoundArgument::Form::Pointer ||
                                (index + 3 < m_bound.size() && m_bound[index + 3].owner == index &&
                                 std::ranges::count(m_bound, Gets::Rows, &BoundArgument::gets) > 1);
        const auto text = [](const Shape& each) {
            return fmt::format("{} x {} {} with {}", each.width, each.height, name(each.depth),
                               counted(each.channels, "channel"));
        };
        if (shape != m_plan.input && !hasOwnSize &&
            (shape.width != m_plan.input.width || shape.height != m_plan.input.height ||
             m_signature[index].type.ends_with("char")))
            refuse(index, fmt::format("its image is {}, and the first is {}", text(shape), text(m_plan.input)),
                   fmt::format("__global const {1}* {0}, int {0}_step, int {0}_offset, int {0}_rows, int {0}_cols",
                               source.name, openClType(shape.depth)));
    }

    /// A lane takes the value for its own name, or else that for the vector's.
    void bindNumbers(std::size_t index) {
        BoundArgument& argument = m_bound[index];
        const ValueType type = ValueType::of(argument.type);
        if (type.scalar == nullptr)
            refuse(index, "sliders set numbers, such as an int, a float or a float4");
        for (std::size_t lane = 0; lane < type.lanes; ++lane) {
            auto given = m_plan.values.find(laneName(argument.name, lane, type.lanes));
            given = given != m_plan.values.end() ? given : m_plan.values.find(argument.name);
            argument.lanes.push_back(
                type.scalar->held(given != m_plan.values.end() ? given->second : undeclaredScalar));
        }
    }

    const std::vector<KernelParameter>& m_signature;
    const KernelPlan& m_plan;
    std::vector<BoundArgument> m_bound;
};

} // namespace

Shape BoundArgument::shapeIn(const KernelPlan& plan) const {
    const auto further = plan.further.find(name);
    return gets == Gets::Result                                     ? plan.result
           : gets == Gets::Further && further != plan.further.end() ? further->second
                                                                    : plan.input;
}

std::size_t BoundArgument::localBytes(WorkSize group) const {
    return (entries > 0 ? entries : group.x * group.y) * ValueType::of(type).bytes();
}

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
