#include "engine/userkernel/binding/Corrections.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"
#include "engine/userkernel/binding/PassSizes.h"
#include "engine/userkernel/source/DirectiveLines.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;
using Form = BoundArgument::Form;

std::string rangeText(const Range& range) {
    return fmt::format("{}..{}", range.lowest, range.highest);
}

std::string formatLine(const BoundArgument& image, const PixelFormat& format) {
    std::string line = fmt::format("{} {}", image.takesPixels() ? "source" : "result", name(format.depth));
    line += format.channels == 2 ? "" : fmt::format(" {}", format.channels);
    line += format.range ? ' ' + rangeText(*format.range) : "";
    line += format.isPlanar ? " planar" : image.format.isPlanar ? " interleaved" : "";
    line += format.isBgr ? " bgr" : image.format.isBgr ? " rgb" : "";
    return image.formulas.empty() ? line : line + " border " + image.formulas[0];
}

/// A result's line says 3 for four channels whose alpha is not shown.
PixelFormat declarableFormat(const BoundArgument& image, const BoundPass& pass) {
    PixelFormat format = image.format;
    const bool hasFourAnyway = image.isImageObject() || image.type.ends_with('4') || image.type.ends_with("int");
    if (!image.takesPixels() && format.channels == 4 && hasFourAnyway)
        format.channels = pass.shown.channels;
    return format;
}

std::string colourText(const PixelFormat& format) {
    constexpr std::array planes{"red", "green", "blue"};
    if (format.channels <= 2)
        return format.channels == 2 ? "pairs" : format.plane ? planes.at(*format.plane) : "grey";
    return fmt::format("{}{}{}", format.isPlanar ? "planar " : "", format.isBgr ? "BGR" : "RGB",
                       format.channels == 4 ? "A" : "");
}

std::vector<Correction> formatCorrections(const BoundArgument& image, const BoundPass& pass) {
    std::vector<Correction> all;
    const PixelFormat present = declarableFormat(image, pass);
    const auto offer = [&](const std::string& title, const std::function<void(PixelFormat&)>& change) {
        PixelFormat format = present;
        change(format);
        // With fewer channels than its indices reach, the kernel would leave its buffer.
        if (format != present && !format.plane && format.channels >= image.indexedChannels)
            all.push_back({title.empty() ? colourText(format) : title, {formatLine(image, format)}});
    };
    for (const int channels : {1, 3, 4}) {
        if (channels != 3 || !image.takesPixels() || (!image.isImageObject() && !image.type.ends_with('4')))
            offer("", [&](PixelFormat& format) {
                format = {format.depth, channels, false, format.isBgr && channels > 1, {}, format.range};
            });
    }
    if (image.form == Form::Packed && ValueType::of(image.type).lanes == 1)
        offer("", [](PixelFormat& format) {
            format = {format.depth, std::max(3, format.channels), true, format.isBgr, {}, format.range};
        });
    if (present.channels > 1)
        offer("", [](PixelFormat& format) { format.isBgr = !format.isBgr; });
    if (isFloat(present.depth)) {
        offer(image.takesPixels() ? "Scaled to 0..1" : "Shown from 0 to 1", [](PixelFormat& format) {
            format.range = {0, 1};
        });
        offer(image.takesPixels() ? "The stored values" : "Shown in its own range",
              [](PixelFormat& format) { format.range.reset(); });
    }
    return all;
}

std::string roleText(const BoundArgument& image, const BoundPass& pass, const KernelPlan& plan) {
    if (image.gets == Gets::Result)
        return image.isInPlace                 ? "the image in place"
               : image.picture == pass.picture ? "the result"
                                               : "a result that is not shown";
    const auto maker = std::ranges::find_if(plan.passes, [&](const BoundPass& each) {
        return std::ranges::any_of(each.arguments, [&](const BoundArgument& made) {
            return made.gets == Gets::Result && made.picture == image.picture;
        });
    });
    return image.gets == Gets::Further  ? "a further image"
           : maker == plan.passes.end() ? "the image"
                                        : "the result of " + maker->entry;
}

ArgumentRow imageRow(const BoundArgument& image, const BoundPass& pass, const KernelPlan& plan) {
    const PixelFormat& format = image.format;
    std::vector<std::string> words{roleText(image, pass, plan), std::string(name(format.depth))};
    words.back() += format.channels > 1 || format.plane ? ' ' + colourText(format) : "";
    words.back() += format.range && image.takesPixels() ? ' ' + rangeText(*format.range) : "";
    words.emplace_back(image.isImageObject()        ? "image2d_t"
                       : image.form == Form::Packed ? "packed rows"
                                                    : "with a step");
    if (image.startsAsZeros)
        words.emplace_back("from zeros");
    if (!image.formulas.empty())
        words.push_back("border " + image.formulas[0]);
    ArgumentRow row{image.name, join(words, ", ")};
    const bool isHidden = image.gets == Gets::Result && image.picture != pass.picture;
    if (!isHidden) {
        row.corrections = formatCorrections(image, pass);
        row.line = formatLine(image, declarableFormat(image, pass));
    }
    for (const BoundPass* earlier = plan.passes.data(); image.gets == Gets::Source && earlier != &pass; ++earlier) {
        if (earlier == plan.passes.data())
            row.corrections.push_back({"The step's own image", {"bind " + image.name + " = image"}});
        if (earlier->result() != nullptr)
            row.corrections.push_back(
                {"The result of " + earlier->entry, {"bind " + image.name + " = " + earlier->entry}});
    }
    if (isHidden || image.gets == Gets::Further)
        row.corrections.push_back({isHidden ? "Show this result" : "The image itself",
                                   {fmt::format("bind {} = {}", image.name, isHidden ? "result" : "source")}});
    return row;
}

ArgumentRow numberRow(const BoundArgument& number, const PassSizes& sizes) {
    const bool isSlider = number.gets == Gets::Sliders;
    const std::string formula = isSlider ? "slider" : join(number.formulas, ", ");
    ArgumentRow row{number.name, isSlider ? "a slider" : fmt::format("{}", fmt::join(sizes.lanesOf(number), ", "))};
    row.isNumber = true;
    row.line = fmt::format("bind {} = {}", number.name, isSlider ? "width" : formula);
    const std::vector<std::string> formulas =
        ValueType::of(number.type).lanes == 2
            ? std::vector<std::string>{"width, height", "height, width", "slider"}
            : std::vector<std::string>{"width", "height", "width * height", "width * channels", "channels", "slider"};
    for (const std::string& other : formulas) {
        if (other != formula)
            row.corrections.push_back(
                {other == "slider" ? "A slider" : other, {fmt::format("bind {} = {}", number.name, other)}});
    }
    return row;
}

/// The sliders that give a filter its size would start at 1, which shows nothing.
std::vector<std::string> sliderLinesFor(const BoundArgument& weights, const KernelPlan& plan) {
    std::vector<std::string> lines;
    for (const std::string& side : weights.formulas) {
        renamed(side, [&](const std::string& lane) {
            const std::string name = lane.substr(0, lane.find('.'));
            const std::string line = "slider " + name + (side.starts_with("2 *") ? " 1..15 = 2" : " 1..31 = 5");
            if (!plan.values.contains(name) && !plan.values.contains(lane) && std::ranges::count(lines, line) == 0 &&
                weights.gets == Gets::Weights)
                lines.push_back(line);
            return lane;
        });
    }
    return lines;
}

ArgumentRow weightsRow(const BoundArgument& weights, const KernelPlan& plan, const PassSizes& sizes) {
    const auto [rows, columns] = sizes.sidesOf(weights);
    const std::string head =
        fmt::format("table {} {}[{}] = ", weights.name, weights.type, join(weights.formulas, "]["));
    ArgumentRow row{weights.name, rows > 1 ? fmt::format("a table of {} × {}", rows, columns)
                                           : fmt::format("a table of {}", columns)};
    if (row.isQuestion = weights.gets == Gets::Weights; row.isQuestion)
        row.text = "choose its values";
    using Preset = std::pair<const char*, const char*>;
    for (const auto& [title, value] :
         weights.isLookUp ? std::array<Preset, 2>{{{"Its index", "i"}, {"255 less its index", "255 - i"}}}
                          : std::array<Preset, 2>{{{"Gaussian", "gaussian"}, {"Box", "box"}}}) {
        row.corrections.push_back({title, sliderLinesFor(weights, plan)});
        row.corrections.back().lines.push_back(head + value);
    }
    // The numbers to start from leave the picture as it is.
    constexpr std::size_t mostTyped = 121;
    std::vector<int> numbers(rows * columns);
    numbers[numbers.size() / 2] = 1;
    row.line =
        head + (numbers.size() > mostTyped || weights.isLookUp ? "i" : fmt::format("{{{}}}", fmt::join(numbers, ", ")));
    return row;
}

ArgumentRow bufferRow(const BoundArgument& buffer, const PassSizes& sizes) {
    ArgumentRow row{buffer.name, fmt::format("{} {} of {}", sizes.entriesOf(buffer), buffer.type,
                                             buffer.gets == Gets::Local ? "local memory" : "zeros")};
    row.line = fmt::format("buffer {} {}[{}]", buffer.name, buffer.type, buffer.formulas[0]);
    if (buffer.gets == Gets::Buffer && buffer.isGuessed)
        row.corrections = {{"The image", {"bind " + buffer.name + " = source"}},
                           {"The result", {"bind " + buffer.name + " = result"}}};
    return row;
}

std::vector<Correction> rangeCorrections(const BoundPass& pass) {
    std::vector<Correction> all;
    const bool hasColours = pass.source() != nullptr && pass.source()->format.channels > 1;
    for (const std::string range : {"width, height", "width * height", "width * height * channels",
                                    "width * channels, height", "height, width", "height", "width"}) {
        if (range != join(pass.global, ", ") && (hasColours || range.find("channels") == std::string::npos))
            all.push_back({range, {"global " + range}});
    }
    return all;
}

ArgumentRow rangeRow(const BoundPass& pass, const PassSizes& sizes) {
    std::vector<std::string> sides;
    sides.reserve(pass.global.size());
    for (const std::string& formula : pass.global)
        sides.push_back(fmt::format("{}", evaluate(formula, sizes.variables()).value_or(Number{NAN}).value));
    return {"global size", join(sides, " × ") + (pass.fit == BoundPass::Fit::RoundsUp ? ", rounded up" : ""), false,
            rangeCorrections(pass), "global " + join(pass.global, ", ")};
}

ArgumentRow rowOf(const BoundArgument& argument, const BoundPass& pass, const KernelPlan& plan,
                  const PassSizes& sizes) {
    try {
        return argument.isImage()                                                 ? imageRow(argument, pass, plan)
               : argument.gets == Gets::Formula || argument.gets == Gets::Sliders ? numberRow(argument, sizes)
               : argument.gets == Gets::Table || argument.gets == Gets::Weights   ? weightsRow(argument, plan, sizes)
               : argument.gets == Gets::Sampler                                   ? ArgumentRow{.names = argument.name,
                                                                                                .text = "a sampler",
                                                                                                .line = "sampler " + argument.name + " nearest edge"}
                                                                                  : bufferRow(argument, sizes);
    } catch (const Error& error) {
        return {argument.name, error.what()};
    }
}

/// Of the layouts that work, the one with the fewest channels has the least that the kernel leaves unused.
std::vector<Correction> otherChannelCounts(const BoundPass& pass) {
    std::vector<Correction> all;
    for (const int channels : {1, 3, 4}) {
        Correction both;
        for (const BoundArgument* image : {pass.source(), pass.result() != pass.source() ? pass.result() : nullptr}) {
            if (image != nullptr && image->form == Form::Packed && image->format.channels != channels)
                both.lines.push_back(fmt::format("{} {} {}", image->takesPixels() ? "source" : "result",
                                                 name(image->format.depth), channels));
        }
        if (both.lines.size() > 1)
            all.push_back({"", {both.lines.at(channels > 1 ? 0 : 1)}});
        if (!both.lines.empty())
            all.push_back(both);
    }
    return all;
}

/// What a pass has now, as a line with that key. Empty if no line would say it.
std::string presentLine(const BoundPass& pass, const std::string& key) {
    const BoundArgument* image = key == "source" ? pass.source() : key == "result" ? pass.result() : nullptr;
    if (image != nullptr && image->takesPixels() == (key == "source"))
        return formatLine(*image, declarableFormat(*image, pass));
    const auto number =
        std::ranges::find_if(pass.arguments, [&](const BoundArgument& each) { return "bind " + each.name == key; });
    if (number != pass.arguments.end() && (number->gets == Gets::Formula || number->gets == Gets::Sliders))
        return key + " = " + (number->gets == Gets::Formula ? join(number->formulas, ", ") : "slider");
    if (number != pass.arguments.end() && number->isImage())
        return key + (number->gets == Gets::Result ? " = result" : " = source");
    return key == "global" ? "global " + join(pass.global, ", ") : "";
}

} // namespace

std::vector<ArgumentRow> argumentRowsOf(const KernelPlan& plan, const BoundPass& pass) {
    const PassSizes sizes(plan, pass);
    std::vector<ArgumentRow> rows;
    for (const BoundArgument& argument : pass.arguments) {
        if (argument.gets != Gets::Step && argument.gets != Gets::Offset)
            rows.push_back(rowOf(argument, pass, plan, sizes));
    }
    rows.push_back(rangeRow(pass, sizes));
    return rows;
}

std::string corrected(std::string text, const KernelPlan& plan, const BoundPass& pass,
                      const std::vector<std::string>& lines) {
    for (const std::string& line : lines) {
        const std::vector<DirectiveLine> present = directiveLinesIn(text);
        const DirectiveLine wanted = directiveLinesIn("// umat: " + line).front();
        // A single line can hold for all passes, so the others get what they have now.
        const bool isOrBecomesSingle =
            wanted.isForOneKernel() && std::ranges::count(present, wanted.key(), &DirectiveLine::key) < 2;
        for (const BoundPass& other : plan.passes) {
            if (const std::string own = presentLine(other, wanted.key());
                isOrBecomesSingle && other.entry != pass.entry && !own.empty())
                text = withDirective(text, other.entry, own);
        }
        text = withDirective(text, pass.entry, line);
    }
    return text;
}

std::vector<Correction> suspectsOf(const BoundPass& pass) {
    std::vector<Correction> all = otherChannelCounts(pass);
    const BoundArgument* source = pass.source();
    std::ranges::copy(rangeCorrections(pass), std::back_inserter(all));
    for (const int channels : {3, 4}) {
        if (source != nullptr && source->format.channels == 1 && pass.order == BoundPass::Order::Flat)
            all.push_back({"",
                           {fmt::format("source {} {}", name(source->format.depth), channels),
                            "global width * height * channels"}});
    }
    // A filter without a border test is often launched on the inner pixels only. Its rows must not follow the range.
    const bool isToldTheWidth = std::ranges::count(pass.arguments, Gets::Formula, &BoundArgument::gets) > 0;
    if (pass.order == BoundPass::Order::Grid && pass.global.size() == 2 && isToldTheWidth)
        all.insert(all.begin(),
                   {"",
                    {fmt::format("global {}, {} - 2", pass.global[0] == "width" ? "width - 2" : pass.global[0],
                                 pass.global[1])}});
    return all;
}

void requireWeights(const KernelPlan& plan) {
    for (const BoundPass& pass : plan.passes) {
        const auto weights = std::ranges::find(pass.arguments, Gets::Weights, &BoundArgument::gets);
        if (weights == pass.arguments.end())
            continue;
        const ArgumentRow row = weightsRow(*weights, plan, PassSizes(plan, pass));
        throw Error(fmt::format("the kernel {} needs values for its array {}. Add this to its text:\n// umat: {}\n"
                                "Instead of \"{}\" you can write \"{}\", an expression of i, or a list in braces",
                                pass.entry, weights->name, join(row.corrections[0].lines, "\n// umat: "),
                                weights->isLookUp ? "i" : "gaussian", weights->isLookUp ? "255 - i" : "box"));
    }
}

} // namespace umatscope
