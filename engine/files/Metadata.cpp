#include "engine/files/Metadata.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fmt/format.h>

#include "engine/base/Text.h"

namespace umatscope {

namespace {

bool isLength(double value) {
    return std::isnormal(value) && value > 0;
}

/// Those from which a fitting unit is chosen come first, from the largest down.
constexpr std::array<std::pair<std::string_view, double>, 10> metresOf{{{"km", 1e3},
                                                                        {"m", 1},
                                                                        {"mm", 1e-3},
                                                                        {"µm", 1e-6},
                                                                        {"nm", 1e-9},
                                                                        {"pm", 1e-12},
                                                                        {"fm", 1e-15},
                                                                        {"cm", 1e-2},
                                                                        {"Å", 1e-10},
                                                                        {"inch", 0.0254}}};

/// 0 for a unit that is no known length.
double metresIn(std::string_view unit) {
    const auto* found = std::ranges::find(metresOf, unit, &decltype(metresOf)::value_type::first);
    return found == metresOf.end() ? 0 : found->second;
}

std::string usualSpelling(const std::string& unit) {
    constexpr std::array microns{"micron", "microns", "um", "\xb5m", "\u03bcm"};
    constexpr std::array angstroms{"angstrom", "Angstrom", "\xc5", "\u212b"};
    return std::ranges::count(microns, unit) > 0 ? "µm" : std::ranges::count(angstroms, unit) > 0 ? "Å" : unit;
}

} // namespace

std::optional<Resolution> Resolution::of(double x, double y, double unitInches) {
    return isLength(x) && isLength(y) ? std::optional(Resolution{x / unitInches, y / unitInches}) : std::nullopt;
}

std::optional<Quantity> Quantity::of(double amount, const std::string& unit) {
    return isLength(amount) ? std::optional(Quantity{amount, usualSpelling(unit)}) : std::nullopt;
}

std::optional<double> Quantity::in(const std::string& other) const {
    if (other == unit)
        return amount;
    return metresIn(unit) > 0 && metresIn(other) > 0 ? std::optional(amount * (metresIn(unit) / metresIn(other)))
                                                     : std::nullopt;
}

std::optional<double> Quantity::seconds() const {
    static const std::map<std::string, double> secondsOf{
        {"ns", 1e-9}, {"µs", 1e-6},   {"us", 1e-6},  {"ms", 1e-3},  {"msec", 1e-3}, {"millisecond", 1e-3},
        {"s", 1},     {"sec", 1},     {"second", 1}, {"min", 60},   {"minute", 60}, {"h", 3600},
        {"hr", 3600}, {"hour", 3600}, {"d", 86400},  {"day", 86400}};
    const std::string name = lowered(unit);
    const auto known = secondsOf.find(name.size() > 3 && name.ends_with('s') ? name.substr(0, name.size() - 1) : name);
    return known != secondsOf.end() ? std::optional(amount * known->second) : std::nullopt;
}

std::optional<PixelSize> PixelSize::of(double width, double height, const std::string& unit) {
    if (!isLength(width) || !isLength(height))
        return std::nullopt;
    return PixelSize{width, height, usualSpelling(unit)};
}

std::optional<PixelSize> PixelSize::of(const std::optional<Quantity>& width, const std::optional<Quantity>& height,
                                       std::vector<std::string>& notices) {
    if (!width || !height)
        return std::nullopt;
    if (const std::optional<double> converted = height->in(width->unit))
        return of(width->amount, *converted, width->unit);
    notices.push_back(
        fmt::format("A pixel is {:.6g} {} by {:.6g} {}, which is no area, so its size is neither used nor kept.",
                    width->amount, width->unit, height->amount, height->unit));
    return std::nullopt;
}

PixelSize PixelSize::inFittingUnit() const {
    if (width > 1e-5 && width < 1e5)
        return *this;
    for (const auto& [name, metres] : metresOf) {
        if (const double factor = metresIn(unit) / metres; width * factor > 0.01 && width * factor < 1e5)
            return {width * factor, height * factor, std::string(name)};
    }
    const double power = std::pow(10, std::round(std::log10(width)));
    return {width / power, height / power, fmt::format("{:g} {}", power, unit)};
}

void Metadata::transpose() {
    if (resolution)
        std::swap(resolution->x, resolution->y);
    if (pixelSize)
        std::swap(pixelSize->width, pixelSize->height);
}

} // namespace umatscope
