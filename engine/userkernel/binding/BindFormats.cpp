// The depths and channels in which a kernel takes and gives its images.

#include "engine/base/Text.h"
#include "engine/ops/TypeNames.h"
#include "engine/userkernel/binding/Binder.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;
using Form = BoundArgument::Form;

/// The depth that read_imagef, read_imageui or read_imagei can give, or its counterpart can write.
Depth depthFor(std::string_view function, Depth given) {
    const bool isUnsigned = given == Depth::U8 || given == Depth::U16;
    if (function.ends_with("ui"))
        return isUnsigned ? given : Depth::U8;
    if (function.ends_with('i'))
        return isUnsigned || isFloat(given) ? Depth::S32 : given;
    return given == Depth::S32 || given == Depth::F64 ? Depth::F32 : given;
}

class FormatBinder {
public:
    explicit FormatBinder(Binder& binder)
        : m_binder(binder), m_plan(binder.plan), m_bound(binder.pass.arguments), m_clues(binder.survey.trace().clues),
          m_latest(formatOf(binder.history.latest)), m_given(m_latest) {}

    void bind() {
        findInset();
        for (std::size_t i = 0; i < m_bound.size(); ++i) {
            if (m_bound[i].isImage() && m_bound[i].takesPixels())
                bindSource(i);
        }
        const BoundArgument* source = m_binder.pass.source();
        m_given = source != nullptr ? source->format : m_latest;
        for (const std::size_t index : m_binder.placesOf(Gets::Result))
            bindResult(index);
        for (const std::size_t index : m_binder.placesOf(Gets::Further))
            requireKnownSize(index);
        show();
    }

private:
    PixelFormat formatOf(const std::string& picture) const {
        const auto made = m_binder.history.formats.find(picture);
        return made != m_binder.history.formats.end() ? made->second : m_plan.formatOfInput(picture);
    }
    const Footprint& footprintOf(std::size_t index) const { return m_binder.survey.footprintOf(m_bound[index].name); }
    bool has(Meaning meaning) const { return std::ranges::count(m_binder.survey.meanings, meaning) > 0; }

    Depth depthOf(std::size_t index, Depth given) const {
        const ScalarType* scalar = m_binder.parameter(index).element().scalar;
        const std::string_view type = scalar == nullptr ? "" : scalar->name == "uint" ? "int" : scalar->name;
        // A pointer to bytes suits every depth where a step counts them.
        if (m_bound[index].form == Form::Stepped && (type.empty() || type.ends_with("char")))
            return given;
        // Hosts without unsigned bytes, such as Java, declare a picture as char.
        if (type == "char" && given != Depth::S8 && (m_bound[index].takesPixels() || !readsUnsignedBytes()))
            return Depth::U8;
        const auto* depth = std::ranges::find(allDepths, type, [](Depth each) { return openClType(each); });
        if (depth == allDepths.end())
            m_binder.refuse(index, "an image holds bytes, shorts, ints, floats or doubles",
                            "__global float* " + m_bound[index].name);
        return *depth;
    }

    bool readsUnsignedBytes() const {
        return m_binder.pass.source() != nullptr && m_binder.pass.source()->type.starts_with("uchar");
    }

    /// Whether a work-item in the last column still works, which it does not if each takes several pixels.
    bool takesOnePixel() const {
        return m_plan.vectorWidth == 0 && m_binder.declared.item.empty() &&
               Survey::works(m_binder.survey.traceWith([](DryLaunch& launch) { launch.item[0] = launch.size.x - 17; }));
    }

    /// It takes the picture's own channels, unless its types or its indices plainly want colours.
    int channelsOfStepped(std::size_t index, const PixelFormat& picture) const {
        const std::size_t lanes = m_binder.parameter(index).storedLanes();
        const std::optional<Indexing> indexing = m_binder.indexingOf(index);
        if ((lanes == 3 || lanes == 4) && takesOnePixel())
            return static_cast<int>(lanes);
        const bool countsBytes = indexing && footprintOf(index).widest == 1 && picture.depth == Depth::U8 &&
                                 m_binder.survey.trace().dimensions == 2 && picture.channels == 1;
        return countsBytes && indexing->channels > 1 && takesOnePixel() ? indexing->channels : picture.channels;
    }

    void guessPacked(std::size_t index, const PixelFormat& picture, bool packsBytes) {
        PixelFormat& format = m_bound[index].format;
        const std::size_t lanes = m_binder.parameter(index).storedLanes();
        std::optional<Indexing> indexing = m_binder.indexingOf(index);
        // Indices that turn or warp the picture tell nothing, so another image of the same type stands in.
        for (std::size_t other = 0; other < m_bound.size() && (!indexing || indexing->item.x > 4 * lanes); ++other) {
            if (m_bound[other].isImage() && m_bound[other].type == m_bound[index].type && m_binder.indexingOf(other))
                indexing = m_binder.indexingOf(other);
        }
        format.channels = indexing ? indexing->channels : lanes == 3 || lanes == 4 ? static_cast<int>(lanes) : 1;
        format.channels = lanes == 2 && picture.channels == 2 ? 2 : format.channels;
        format.isPlanar = indexing && indexing->isPlanar;
        m_bound[index].indexedChannels = has(Meaning::Channels) ? 1 : std::min(format.channels, lanes == 4 ? 3 : 4);
        const bool treatsAllAlike = m_binder.survey.trace().dimensions == 1 && !has(Meaning::Width) &&
                                    !has(Meaning::Size) && indexing && indexing->span == Indexing::Span::Pixels &&
                                    m_binder.declared.global.empty() && (m_bound[index].takesPixels() || m_isPointwise);
        if (format.depth == Depth::S32 && format.channels == 1 && packsBytes)
            std::tie(format.depth, format.channels) = std::tuple(Depth::U8, 4);
        else if (format.channels == 1 && treatsAllAlike && !format.plane && picture.channels != 2)
            std::tie(format.channels, m_isPointwise) = std::tuple(picture.channels, true);
        else if (format.channels == 3 && has(Meaning::Channels) && touchesAlpha(index))
            format.channels = 4;
    }

    bool touchesAlpha(std::size_t index) const {
        const Reach& reach = footprintOf(index).main();
        return reach.end - reach.first == 4 * static_cast<double>(sampleBytes(m_bound[index].format.depth));
    }

    void guess(std::size_t index, const PixelFormat& picture, const DeclaredFormat& declared, bool packsBytes) {
        BoundArgument& image = m_bound[index];
        PixelFormat& format = image.format;
        const KernelParameter& parameter = m_binder.parameter(index);
        if (parameter.isImageObject()) {
            const std::string function = imageFunctionOf(index);
            image.form = function.ends_with('i') ? Form::WholeImage : Form::FloatImage;
            format.depth =
                depthFor(function, declared.depth.value_or(image.takesPixels() ? picture.depth
                                                                               : depthToWrite(picture, function)));
            format.channels = picture.hasColours() || (image.takesPixels() && m_clues.mixesColours) ? 4 : 1;
        } else if (image.form == Form::Stepped) {
            format.channels = channelsOfStepped(index, picture);
            const bool isOfColours =
                format.channels > 1 && parameter.storedLanes() == static_cast<std::size_t>(format.channels);
            format.depth = depthOf(index, isOfColours ? Depth::U8 : declared.depth.value_or(picture.depth));
        } else {
            format.depth = depthOf(index, picture.depth);
            guessPacked(index, picture, packsBytes);
        }
        takeDeclared(index, declared);
    }

    /// Between passes write_imagef keeps its floats, which can be negative. The last pass returns to the image's depth.
    Depth depthToWrite(const PixelFormat& source, const std::string& function) const {
        if (function.ends_with('i'))
            return source.depth;
        const bool isOfImageFloats = !m_plan.passes.empty() && m_plan.passes.back().result() != nullptr &&
                                     m_plan.passes.back().result()->form == Form::FloatImage &&
                                     !m_binder.directives.ofKernel(m_plan.passes.back().entry).result.depth;
        if (!m_binder.history.isLastPass)
            return Depth::F32;
        const BoundArgument* first = isOfImageFloats ? m_plan.passes.front().source() : nullptr;
        return first != nullptr && first->form == Form::FloatImage ? first->format.depth : source.depth;
    }

    /// Where the dry run has not seen the call, any in the text stands in for it.
    std::string imageFunctionOf(std::size_t index) const {
        const Tokens tokens = tokensOf(m_plan.source);
        const auto call = std::ranges::find_if(tokens, [&](std::string_view word) {
            return word.starts_with(m_bound[index].gets == Gets::Result ? "write_image" : "read_image");
        });
        return !footprintOf(index).imageFunction.empty() ? footprintOf(index).imageFunction
                                                         : std::string(call != tokens.end() ? *call : "");
    }

    void takeDeclared(std::size_t index, const DeclaredFormat& declared) {
        const KernelParameter& parameter = m_binder.parameter(index);
        PixelFormat& format = m_bound[index].format;
        const bool isOfWords = parameter.isPointer() && parameter.type.ends_with("int");
        const bool isOfBytes =
            parameter.isPointer() && parameter.element().scalar != nullptr && parameter.element().scalar->bytes == 1;
        if (declared.depth && declared.depth != format.depth) {
            if (!isOfBytes && !(isOfWords && (declared.depth == Depth::S32 || declared.depth == Depth::U8)))
                m_binder.refuse(index, fmt::format("a line declares it as {}", name(*declared.depth)),
                                fmt::format("// umat: {} {}", m_bound[index].takesPixels() ? "source" : "result",
                                            name(format.depth)));
            format.channels = !isOfWords ? format.channels : declared.depth == Depth::U8 ? 4 : 1;
            format.depth = *declared.depth;
        }
        format.channels = format.plane ? 1 : declared.channels.value_or(format.channels);
        if (format.channels == 3 &&
            (parameter.isImageObject() || parameter.storedLanes() == 4 || (isOfWords && format.depth == Depth::U8)))
            format.channels = 4;
        format.isPlanar =
            format.channels > 1 && m_bound[index].form == Form::Packed && declared.isPlanar.value_or(format.isPlanar);
        format.isBgr = format.channels > 1 &&
                       declared.isBgr.value_or(m_bound[index].takesPixels() ? seemsBgr(index) : m_given.isBgr);
        format.range = declared.range;
    }

    bool seemsBgr(std::size_t index) const {
        return lowered(m_binder.parameter(index).firstMember).starts_with('b') ||
               (m_clues.redPlace && m_clues.bluePlace &&
                *m_clues.redPlace - *m_clues.bluePlace ==
                    2 * static_cast<double>(sampleBytes(m_bound[index].format.depth)));
    }

    void bindSource(std::size_t index) {
        BoundArgument& source = m_bound[index];
        const PixelFormat picture = formatOf(source.isInPlace ? source.original : source.picture);
        const DeclaredFormat& declared = m_binder.declared.source;
        guess(index, picture, declared,
              m_clues.unpacksBytes || (!m_clues.computes && picture.hasColours() && picture.depth == Depth::U8));
        bindBorder(index, declared);
        PixelFormat& format = source.format;
        if (picture.hasColours() && !format.hasColours() && !declared.channels)
            m_plan.doubts.push_back(fmt::format(
                "The kernel {} takes one sample for each pixel, so its source {} gets the grey of the colours.",
                m_binder.kernel.entry, source.name));
        if (format.range)
            return;
        if (sampleBytes(format.depth) < sampleBytes(picture.depth) && sampleBytes(format.depth) <= 2 &&
            picture.knownRange() && !declared.depth) {
            format.range = limits(format.depth);
            m_plan.doubts.push_back(fmt::format(
                "The image is {0}, but the kernel's source {2} holds {1}, so it is scaled to {3}..{4}. The line "
                "\"// umat: source {1}\" gives it the stored values, as far as they fit.",
                name(picture.depth), name(format.depth), source.name, format.range->lowest, format.range->highest));
        } else if (isFloat(format.depth) && !isFloat(picture.depth) && m_clues.expectsUnitRange && !declared.depth) {
            doubtRange(source);
        } else if (isFloat(format.depth) &&
                   m_binder.history.formats.contains(source.isInPlace ? source.original : source.picture)) {
            format.range = picture.range;
        }
    }

    /// A pointer to float always gets the stored values. Colours as floats mostly end at 1.
    void doubtRange(BoundArgument& source) {
        if (source.format.channels == 4)
            source.format.range = Range{0, 1};
        m_plan.doubts.push_back(fmt::format(
            source.format.range
                ? fmt::runtime("The kernel {} seems to take 1 for white, so its source {} is scaled to 0..1. The "
                               "line \"// umat: source f32\" gives it the stored values.")
                : fmt::runtime("The kernel {} seems to take 1 for white, but its source {} gets the stored "
                               "values. The line \"// umat: source f32 0..1\" scales them."),
            m_binder.kernel.entry, source.name));
    }

    /// The pixels by which an image's rows reach beyond the width on each side.
    double excessOf(const Survey& survey, std::size_t index) const {
        return (Indexing::of(survey, m_binder.kernel.signature, index).value_or(Indexing()).rowLength - Survey::width) /
               2;
    }

    /// Empty unless the excess is a few whole pixels.
    std::string excessFormula(std::size_t index) const {
        const double excess = excessOf(m_binder.survey, index);
        if (excess <= 0 || excess > 32 || excess != std::trunc(excess))
            return {};
        return m_binder.fitted([&](const Survey& survey) { return excessOf(survey, index); }, {"{0}", "{0} / 2"})
            .value_or(std::to_string(static_cast<int>(excess)));
    }

    /// A kernel whose result is wider than its range is launched on the inner pixels.
    void findInset() {
        for (const std::size_t index : m_binder.placesOf(Gets::Result)) {
            if (m_binder.survey.trace().calls.contains("get_global_size") && !has(Meaning::Width))
                m_binder.inset = excessFormula(index);
        }
    }

    /// Rows that are longer than the width have a border. Any other length is written into the kernel.
    void bindBorder(std::size_t index, const DeclaredFormat& declared) {
        BoundArgument& image = m_bound[index];
        const double border = m_binder.inset.empty() ? excessOf(m_binder.survey, index) : 0;
        if (!declared.border.empty() && !image.isInPlace) {
            image.formulas = {declared.border};
        } else if (border == 0 || image.form != Form::Packed || !m_binder.declared.global.empty() ||
                   footprintOf(index).followsPixels) {
            return;
        } else if (const std::string excess = excessFormula(index); image.gets != Gets::Result && !excess.empty()) {
            image.formulas = {excess};
        } else if (const double length = Survey::width + 2 * border;
                   length != m_plan.input().width && image.gets == Gets::Result) {
            refuseRows(index, length);
        }
    }

    void refuseRows(std::size_t index, double length) const {
        m_binder.refuse(index,
                        std::fmod(length, Survey::height) == 0 || length == Survey::width / 2 ||
                                length == Survey::width * 2
                            ? "the kernel gives it rows of another length than the source's, but a result has the size "
                              "of its source"
                            : fmt::format("the kernel takes its rows to be {} pixels long, but the image is {} wide",
                                          length, m_plan.input().width),
                        m_bound[index].name + "[y * width + x], with an argument \"int width\"");
    }

    void bindResult(std::size_t index) {
        BoundArgument& result = m_bound[index];
        const DeclaredFormat& declared = m_binder.declared.result;
        const BoundArgument* source = m_binder.pass.source();
        // A stepped result has no fourth channel just because an image2d_t needs one.
        PixelFormat like = m_given;
        if (result.form == Form::Stepped && source != nullptr && source->format.channels != m_latest.channels &&
            !m_binder.declared.source.channels)
            like.channels = m_latest.channels;
        if (!result.isInPlace)
            guess(index, like, result.picture == m_binder.pass.picture ? declared : DeclaredFormat(),
                  m_clues.packsBytes ||
                      (source != nullptr && source->type == result.type && m_given.depth == Depth::U8));
        bindBorder(index, {});
        const double stride = m_binder.survey.strideOf(result.name, 0) / std::max(1.0, footprintOf(index).widest);
        if (m_binder.survey.trace().dimensions == 1 && stride == Survey::height && m_binder.declared.global.empty() &&
            m_plan.input().width != m_plan.input().height)
            refuseRows(index, Survey::height);
        if (!result.isInPlace && !result.format.range && isFloat(result.format.depth))
            result.format.range =
                source != nullptr && source->form == Form::FloatImage && !isFloat(m_given.depth) && !declared.depth
                    ? Range{0, 1}
                    : m_given.range;
        PixelFormat& made = m_binder.history.formats[result.picture] = result.format;
        made.channels = made.plane ? 3 : made.channels;
        made.plane.reset();
    }

    /// The chain gets the colours in its own order, and their alpha only where a line asks for four channels.
    void show() {
        const DeclaredFormat& declared = m_binder.declared.result;
        const PixelFormat latest = formatOf(m_binder.history.latest = m_binder.pass.picture);
        if (m_binder.pass.result() == nullptr) {
            m_binder.pass.shown =
                m_plan.passes.empty() ? PixelFormat{latest.depth, latest.channels} : m_plan.passes.back().shown;
            return;
        }
        const bool keepsAlpha = declared.channels == 4 || (m_latest.channels == 4 && m_plan.passes.empty());
        m_binder.pass.shown = {.depth = latest.depth,
                               .channels = latest.channels == 4 && !keepsAlpha ? 3
                                           : latest.channels == 2              ? 1
                                                                               : latest.channels,
                               .range = declared.range ? declared.range : latest.range};
        if (latest.channels == 2 && m_binder.history.isLastPass)
            m_plan.doubts.push_back("The result of " + m_binder.pass.entry +
                                    " has two lanes, of which the picture shows the first.");
        m_plan.mayKeepRange = !declared.depth && latest.depth != Depth::U8 && m_plan.input().depth == Depth::U8;
    }

    /// A kernel that cannot know that a source has another size would misread it.
    void requireKnownSize(std::size_t index) {
        const BoundArgument& source = m_bound[index];
        const Shape& first = m_plan.input();
        const Shape& shape = m_plan.inputs.contains(source.name) ? m_plan.inputs.at(source.name) : first;
        const std::size_t size = index + (source.form == Form::Stepped ? 3 : 1);
        const bool hasOwnSize = size + 1 < m_bound.size() && m_bound[size].gets == Gets::Formula &&
                                m_bound[size + 1].gets == Gets::Formula &&
                                std::ranges::count(m_binder.survey.meanings, Meaning::Height) > 1;
        if (hasOwnSize)
            m_bound[size].owner = m_bound[size + 1].owner = index;
        const auto text = [](const Shape& each) {
            return fmt::format("{} x {} {} with {}", each.width, each.height, name(each.depth),
                               counted(each.channels, "channel"));
        };
        const bool isMisread = shape.width != first.width || shape.height != first.height ||
                               (shape != first && source.form == Form::Stepped && source.type.ends_with("char"));
        if (isMisread && !hasOwnSize && !source.isImageObject())
            m_binder.refuse(
                index, fmt::format("its image is {}, and the first is {}", text(shape), text(first)),
                fmt::format("__global const {1}* {0}, int {0}_step, int {0}_offset, int {0}_rows, int {0}_cols",
                            source.name, openClType(shape.depth)));
    }

    Binder& m_binder;
    KernelPlan& m_plan;
    std::vector<BoundArgument>& m_bound;
    PixelClues m_clues;
    PixelFormat m_latest;
    /// As the kernel gets its source.
    PixelFormat m_given;
    /// It goes through the samples of its source one by one, and knows nothing of rows or channels.
    bool m_isPointwise = false;
};

} // namespace

void Binder::bindFormats() {
    FormatBinder(*this).bind();
}

} // namespace umatscope
