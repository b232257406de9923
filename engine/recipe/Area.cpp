#include "engine/recipe/Area.h"

#include "engine/base/Parallel.h"
#include "engine/base/Text.h"
#include "engine/image/Channel.h"
#include "engine/ops/Domain.h"
#include "engine/ops/mask/HostMask.h"
#include "engine/platform/Error.h"
#include "engine/recipe/Labels.h"

#include <fmt/format.h>

#include <cmath>

namespace umatscope {
namespace {

/// Where a row goes in and out, from left to right.
std::vector<double> crossingsOf(Area::Kind kind, const std::vector<double>& numbers, double y) {
    std::vector<double> crossings;
    if (kind == Area::Kind::Ellipse) {
        const double share = (y - numbers[1]) / numbers[3];
        const double half = numbers[2] * std::sqrt(1 - share * share) + 1e-9;
        return std::abs(share) <= 1 ? std::vector{numbers[0] - half, numbers[0] + half} : crossings;
    }
    for (std::size_t to = 0, from = numbers.size() - 2; to < numbers.size(); from = std::exchange(to, to + 2)) {
        if ((numbers[from + 1] <= y) != (numbers[to + 1] <= y))
            crossings.push_back(numbers[from] + (numbers[to] - numbers[from]) * (y - numbers[from + 1]) /
                                                    (numbers[to + 1] - numbers[from + 1]));
    }
    std::ranges::sort(crossings);
    return crossings;
}

bool hasValidPixel(const Image& noDataMask) {
    for (int y = 0; y < noDataMask.height(); ++y) {
        if (std::ranges::find(noDataMask.row<std::uint8_t>(y), 0) != noDataMask.row<std::uint8_t>(y).end())
            return true;
    }
    return false;
}

} // namespace

std::optional<Area> Area::parse(const std::string& text) {
    constexpr double farthest = 1e12;
    const bool isEllipse = text.starts_with("ellipse:");
    if (!isEllipse && !text.starts_with("polygon:"))
        return text.empty() ? std::nullopt : std::optional(Area(text));
    const Value value = parseValue(ChosenNumbers(), text.substr(text.find(':') + 1));
    const NumberList numbers = isSet(value) ? std::get<NumberList>(value) : NumberList();
    const bool isShape = isEllipse ? numbers.size() == 4 && numbers[2] > 0 && numbers[3] > 0
                                   : numbers.size() >= 6 && numbers.size() % 2 == 0;
    if (!isShape || !std::ranges::all_of(numbers, [](double number) { return std::abs(number) < farthest; }))
        return std::nullopt;
    return Area(isEllipse ? Kind::Ellipse : Kind::Polygon, numbers);
}

std::string Area::text() const {
    return m_numbers.empty() ? m_file.string()
                             : (m_kind == Kind::Ellipse ? "ellipse:" : "polygon:") + valueText(m_numbers);
}

void Area::read(ImageOpener open) {
    if (m_kind != Kind::File || !m_outside->pixels.empty())
        return;
    const Decoded decoded = open(m_file).read();
    if (decoded.pages > 1)
        throw Error(
            fmt::format("the mask {} has {} pages, and an area is one for all pages", m_file.string(), decoded.pages));
    const Image colours = labelsIn(decoded, m_file).values;
    HostMask outside = HostMask(colours.width(), colours.height()).inverted();
    for (int channel = 0; channel < colours.channels(); ++channel)
        outside = outside.without(HostMask::ofNonZero(oneChannel(colours, channel)));
    m_outside->pixels = outside.toImage(Depth::U8, 1);
}

Image Area::outsideIn(const Shape& shape) const {
    const std::scoped_lock lock(m_outside->mutex);
    Image& outside = m_outside->pixels;
    if (outside.width() == shape.width && outside.height() == shape.height)
        return outside;
    if (m_kind == Kind::File)
        throw Error(fmt::format("the mask {} is {} x {}, and the image {} x {}", m_file.string(), outside.width(),
                                outside.height(), shape.width, shape.height));
    outside = Image({shape.width, shape.height});
    const auto columnOf = [&](double x) {
        return static_cast<std::ptrdiff_t>(std::clamp<double>(std::ceil(x), 0, shape.width));
    };
    for (int y = 0; y < shape.height; ++y) {
        const auto row = outside.row<std::uint8_t>(y);
        std::ranges::fill(row, 1);
        const std::vector<double> crossings = crossingsOf(m_kind, m_numbers, y);
        for (std::size_t i = 0; i < crossings.size(); i += 2)
            std::fill(row.begin() + columnOf(crossings[i]), row.begin() + columnOf(crossings[i + 1]), 0);
    }
    return outside;
}

Image Area::addOutside(const Image& noDataMask, const Shape& shape, bool mayBeBlank) const {
    if (!*this)
        return noDataMask;
    const Image outside = outsideIn(shape);
    Image all = noDataMask.empty() ? outside : Image(outside.shape());
    if (!noDataMask.empty()) {
        shareRows(shape.height, shape.width, {}, [&](int y) {
            const auto missing = noDataMask.row<std::uint8_t>(y);
            std::transform(missing.begin(), missing.end(), outside.row<std::uint8_t>(y).begin(),
                           all.row<std::uint8_t>(y).begin(), std::bit_or());
        });
    }
    if (!hasValidPixel(mayBeBlank ? outside : all))
        throw Error(fmt::format("none of its {} x {} pixels holds data within {}", shape.width, shape.height, text()));
    return all;
}

} // namespace umatscope
