#include "engine/files/ImageJ.h"

#include "engine/base/Text.h"
#include "engine/files/Decoded.h"
#include "engine/files/Endian.h"
#include <filesystem>
#include <fmt/core.h>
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
Image evaluated(const Image& stored, Depth depth, const std::vector<double>& coefficients) {
    Image shown(checkedShape(stored.width(), stored.height(), 1, depth));
    for (int y = 0; y < stored.height(); ++y) {
        std::ranges::transform(stored.row<From>(y), shown.row<To>(y).begin(), [&](From sample) {
            return saturate<To>(std::accumulate(coefficients.rbegin(), coefficients.rend(), 0.0,
                                                [sample](double sum, double next) { return sum * sample + next; }));
        });
    }
    return shown;
}

std::string labelOf(std::string_view bytes, std::endian order) {
    std::u16string line;
    for (std::size_t at = 0; at + 1 < bytes.size() && numberAt<char16_t>(bytes, at, order) != u'\n'; at += 2)
        line += numberAt<char16_t>(bytes, at, order);
    try {
        return std::filesystem::path(line).string();
    } catch (const std::filesystem::filesystem_error&) {
        return {};
    }
}

} // namespace

std::optional<ImageJDescription> ImageJDescription::parse(std::string_view text) {
    if (!text.starts_with("ImageJ="))
        return std::nullopt;
    ImageJDescription description;
    for (const std::string& line : split(text, '\n'))
        description.m_values.emplace(line.substr(0, line.find('=')), line.substr(line.find('=') + 1));
    return description;
}

std::string ImageJDescription::textFor(const StackAxes& axes, const std::optional<PixelSize>& size) {
    std::string text = "ImageJ=1.53t\n";
    const auto addCount = [&](const char* key, int count) {
        text += count > 1 ? fmt::format("{}={}\n", key, count) : "";
    };
    addCount("images", axes.channels * axes.slices * axes.frames);
    addCount("channels", axes.channels);
    addCount("slices", axes.slices);
    addCount("frames", axes.frames);
    if (std::ranges::count(std::array{axes.channels, axes.slices, axes.frames}, 1) < 2)
        text += "hyperstack=true\n";
    if (!size)
        return text;
    text += fmt::format("unit={}\n", size->unit == "µm" ? "micron" : size->unit.substr(0, size->unit.find('\n')));
    text += size->spacing > 0 ? fmt::format("spacing={}\n", size->spacing) : "";
    return text + (size->interval > 0 ? fmt::format("finterval={}\n", size->interval) : "");
}

std::string ImageJDescription::word(const std::string& key) const {
    const auto found = m_values.find(key);
    return found == m_values.end() ? "" : found->second;
}

int ImageJDescription::count(const std::string& key) const {
    const double number = numberIn(word(key)).value_or(1);
    return number >= 1 ? saturate<int>(number) : 1;
}

StackDescription ImageJDescription::describe(int pages, std::array<double, 2> perUnit,
                                             const std::vector<std::string>& labels) const {
    StackDescription stack;
    if (const std::string unit = word("unit");
        unit.find_first_not_of(' ') != std::string::npos && !unit.starts_with("pixel"))
        stack.pixelSize = PixelSize::of(1 / perUnit[0], 1 / perUnit[1], unit);
    if (stack.pixelSize) {
        stack.pixelSize->spacing = numberIn(word("spacing")).value_or(0);
        if (word("tunit").empty() || word("tunit").starts_with('s'))
            stack.pixelSize->interval = numberIn(word("finterval")).value_or(0);
    }
    const StackAxes axes{count("channels"), count("slices"), count("frames")};
    if (const double planes = 1.0 * axes.channels * axes.slices * axes.frames; planes == pages && images() <= pages) {
        stack.axes = axes;
        stack.pageOf.resize(pages);
        std::iota(stack.pageOf.begin(), stack.pageOf.end(), 0);
        stack.channelNames = channelNamesIn(labels, axes.channels);
    } else if (planes > 1 || images() > pages) {
        stack.notices.push_back(
            fmt::format("ImageJ's description speaks of {} images, but the file has {}, so the pages count as stored.",
                        std::max<double>(planes, images()), pages));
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
    if (stored.depth() == Depth::U8)
        return evaluated<std::uint8_t, float>(stored, Depth::F32, coefficients);
    return coefficients == std::vector{-32768.0, 1.0}
               ? evaluated<std::uint16_t, std::int16_t>(stored, Depth::S16, coefficients)
               : evaluated<std::uint16_t, float>(stored, Depth::F32, coefficients);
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
