#include "engine/files/tiff/ImageJ.h"

#include "engine/base/Text.h"
#include "engine/files/Decoded.h"
#include "engine/files/Endian.h"
#include <charconv>
#include <filesystem>
#include <fmt/format.h>
#include <numeric>

namespace umatscope {

namespace {

/// Labels name the channels if every plane of a channel has the same.
std::vector<std::string> channelNamesIn(std::vector<std::string> labels, std::size_t channels) {
    if (labels.size() < channels ||
        !std::equal(labels.begin() + static_cast<std::ptrdiff_t>(channels), labels.end(), labels.begin()))
        labels.clear();
    labels.resize(channels);
    return labels;
}

template <class From, class To>
Image evaluated(const Image& stored, Depth depth, const std::vector<double>& coefficients, double lowest) {
    Image shown(checkedShape(stored.width(), stored.height(), 1, depth));
    for (int y = 0; y < stored.height(); ++y) {
        std::ranges::transform(stored.row<From>(y), shown.row<To>(y).begin(), [&](From sample) {
            return saturate<To>(
                std::max(lowest, std::accumulate(coefficients.rbegin(), coefficients.rend(), 0.0,
                                                 [sample](double sum, double next) { return sum * sample + next; })));
        });
    }
    return shown;
}

/// Empty unless it is valid UTF-16.
std::string narrowed(const std::u16string& text) {
    try {
        return std::filesystem::path(text).string();
    } catch (const std::filesystem::filesystem_error&) {
        return {};
    }
}

std::string labelOf(std::string_view bytes, std::endian order) {
    std::u16string line;
    for (std::size_t at = 0; at + 1 < bytes.size() && numberAt<char16_t>(bytes, at, order) != u'\n'; at += 2)
        line += numberAt<char16_t>(bytes, at, order);
    return narrowed(line);
}

/// The description is a file of Java properties, where \u00C5 stands for Å.
std::string unescaped(std::string value) {
    for (std::size_t at = 0; (at = value.find("\\u", at)) != std::string::npos && at + 6 <= value.size(); ++at) {
        std::uint16_t code = 0;
        if (const char* end = &value[at + 6]; std::from_chars(&value[at + 2], end, code, 16).ptr == end)
            value.replace(at, 6, narrowed({static_cast<char16_t>(code)}));
    }
    return value;
}

std::string escaped(const std::string& unit) {
    if (unit == "µm")
        return "micron";
    try {
        std::string text;
        for (const char16_t code : std::filesystem::path(unit).u16string())
            text += code >= ' ' && code <= '~' && code != '\\' ? std::string(1, static_cast<char>(code))
                                                               : fmt::format("\\u{:04X}", static_cast<int>(code));
        return text;
    } catch (const std::filesystem::filesystem_error&) {
        // Bytes that are no UTF-8 are ImageJ's own, from one line of a description.
        return unit.substr(0, unit.find('\n'));
    }
}

} // namespace

std::optional<ImageJDescription> ImageJDescription::parse(std::string_view text) {
    if (!text.starts_with("ImageJ="))
        return std::nullopt;
    ImageJDescription description;
    for (const std::string& line : split(text, '\n'))
        description.m_values.emplace(line.substr(0, line.find('=')), unescaped(line.substr(line.find('=') + 1)));
    return description;
}

std::string ImageJDescription::textFor(const StackAxes& axes, const std::optional<PixelSize>& size,
                                       const StackSteps& steps, bool countsPages) {
    std::string text = "ImageJ=1.53t\n";
    const auto addCount = [&](const char* key, int count) {
        text += count > 1 ? fmt::format("{}={}\n", key, count) : "";
    };
    addCount("images", countsPages ? axes.channels * axes.slices * axes.frames : 1);
    addCount("channels", axes.channels);
    addCount("slices", axes.slices);
    addCount("frames", axes.frames);
    if (std::ranges::count(std::array{axes.channels, axes.slices, axes.frames}, 1) < 2)
        text += "hyperstack=true\n";
    if (size)
        text += "unit=" + escaped(size->unit) + '\n';
    if (steps.slices)
        text += fmt::format("spacing={}\nzunit={}\n", steps.slices->amount, escaped(steps.slices->unit));
    if (steps.frames)
        text += fmt::format("finterval={}\ntunit={}\n", steps.frames->amount, escaped(steps.frames->unit));
    return text;
}

std::string ImageJDescription::word(const std::string& key, const std::string& standard) const {
    const auto found = m_values.find(key);
    return found == m_values.end() ? standard : found->second;
}

int ImageJDescription::count(const std::string& key) const {
    const double number = numberIn(word(key)).value_or(1);
    return number >= 1 ? saturate<int>(number) : 1;
}

StackAxes ImageJDescription::axesOf(const ImageJPages& file) const {
    StackAxes axes{count("channels"), count("slices"), count("frames")};
    // ImageJ shows the colours of a deep RGB image as channels.
    if (axes.channels == file.samplesPerPixel && 1.0 * axes.slices * axes.frames == file.pages)
        axes.channels = 1;
    if (file.isCut && file.pages >= axes.channels) {
        axes.slices = std::min(axes.slices, file.pages / axes.channels);
        axes.frames = std::min(axes.frames, file.pages / axes.channels / axes.slices);
    }
    return axes;
}

StackDescription ImageJDescription::describe(const ImageJPages& file) const {
    StackDescription stack;
    const auto quantity = [&](double amount, const std::string& unit) {
        const bool isUnit = unit.find_first_not_of(' ') != std::string::npos && !unit.starts_with("pixel");
        return isUnit ? Quantity::of(amount, unit) : std::nullopt;
    };
    const std::string unit = word("unit");
    stack.pixelSize = PixelSize::of(quantity(1 / file.perUnit[0], unit),
                                    quantity(1 / file.perUnit[1], word("yunit", unit)), stack.notices);
    stack.steps = {quantity(numberIn(word("spacing")).value_or(0), word("zunit", unit)),
                   quantity(numberIn(word("finterval")).value_or(0), word("tunit", "sec"))};

    const StackAxes axes = axesOf(file);
    const double planes = 1.0 * axes.channels * axes.slices * axes.frames;
    const bool lacksImages = !file.isCut && images() > 1.0 * file.pages * file.samplesPerPixel;
    if (!lacksImages && (planes == file.pages || (file.isCut && planes > 1 && planes < file.pages))) {
        stack.axes = axes;
        stack.pageOf.resize(static_cast<std::size_t>(planes));
        std::iota(stack.pageOf.begin(), stack.pageOf.end(), 0);
        stack.channelNames = channelNamesIn(file.labels, axes.channels);
    } else if (planes > 1 || lacksImages) {
        stack.notices.push_back(
            fmt::format("ImageJ's description speaks of {} images, but the file has {}, so the pages count as stored.",
                        std::max<double>(planes, images()), file.pages));
    }
    return stack;
}

Image ImageJDescription::calibrated(const Image& stored, std::vector<std::string>& notices) const {
    if (word("cf").empty() || stored.channels() > 1 || (stored.depth() != Depth::U8 && stored.depth() != Depth::U16))
        return stored;
    // ImageJ's functions 0 to 3 are the polynomials of the degrees 1 to 4.
    const double function = numberIn(word("cf")).value_or(-1);
    std::vector<double> coefficients;
    for (int i = 0; function >= 0 && function <= 3 && i < function + 2; ++i)
        coefficients.push_back(numberIn(word(fmt::format("c{}", i))).value_or(NAN));
    if (coefficients.empty() || !std::ranges::all_of(coefficients, [](double each) { return std::isfinite(each); })) {
        notices.emplace_back("ImageJ's calibration of the values is no polynomial, so the stored values are used.");
        return stored;
    }
    if (coefficients == std::vector{0.0, 1.0})
        return stored;
    const double lowest = word("zeroclip") == "true" ? 0 : -HUGE_VAL;
    if (stored.depth() == Depth::U8)
        return evaluated<std::uint8_t, float>(stored, Depth::F32, coefficients, lowest);
    return coefficients == std::vector{-32768.0, 1.0}
               ? evaluated<std::uint16_t, std::int16_t>(stored, Depth::S16, coefficients, lowest)
               : evaluated<std::uint16_t, float>(stored, Depth::F32, coefficients, lowest);
}

std::vector<std::string> imageJLabels(std::string_view blocks, std::span<const std::uint32_t> lengths) {
    constexpr std::uint32_t labelType = 0x6c61626c;
    const std::endian order = blocks.starts_with("IJIJ") ? std::endian::big : std::endian::little;
    const auto take = [&] {
        const std::string_view block = blocks.substr(0, lengths.front());
        blocks.remove_prefix(block.size());
        lengths = lengths.subspan(1);
        return block;
    };
    // The first block lists the type and the number of those that follow.
    const std::string_view header = lengths.empty() ? "" : take();
    std::vector<std::string> labels;
    for (std::size_t at = 4; at + 8 <= header.size(); at += 8) {
        for (auto left = numberAt<std::uint32_t>(header, at + 4, order); left > 0 && !lengths.empty(); --left) {
            if (const std::string_view block = take(); numberAt<std::uint32_t>(header, at, order) == labelType)
                labels.push_back(labelOf(block, order));
        }
    }
    return labels;
}

} // namespace umatscope
