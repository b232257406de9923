#include "engine/files/video/CameraMode.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fmt/format.h>

namespace umatscope {

std::string_view formatNameOf(const CameraMode& mode) {
    // Video4Linux and DirectShow have different codes for some of the same formats.
    using Name = std::pair<std::string_view, std::string_view>;
    static constexpr auto names = std::to_array<Name>({{"MJPG", "mjpeg"},
                                                       {"JPEG", "mjpeg"},
                                                       {"YUYV", "yuyv422"},
                                                       {"YUY2", "yuyv422"},
                                                       {"UYVY", "uyvy422"},
                                                       {"NV12", "nv12"},
                                                       {"YU12", "yuv420p"},
                                                       {"I420", "yuv420p"},
                                                       {"GREY", "gray"},
                                                       {"Y800", "gray"},
                                                       {"Y16 ", "gray16le"},
                                                       {"RGB3", "rgb24"},
                                                       {"BGR3", "bgr24"}});
    const auto* found = std::ranges::find(names, mode.fourcc, &Name::first);
    return found != names.end() ? found->second : "";
}

std::optional<CameraMode> chooseMode(const CameraModes& modes) {
    constexpr long smoothRate = 24;
    const CameraMode& current = modes.current;
    const auto rankOf = [&](const CameraMode& mode) {
        const long rate = std::lround(mode.rate);
        const std::int64_t surplus =
            std::int64_t{mode.width} * mode.height - std::int64_t{current.width} * current.height;
        return std::tuple(rate >= smoothRate, mode.width == current.width && mode.height == current.height,
                          surplus <= 0, -std::abs(surplus), rate, formatNameOf(mode) != "mjpeg",
                          mode.fourcc == current.fourcc);
    };
    std::optional<CameraMode> best;
    for (const CameraMode& mode : modes.offered) {
        if (!formatNameOf(mode).empty() && (!best || rankOf(mode) > rankOf(*best)))
            best = mode;
    }
    return best;
}

std::string cameraModeText(std::string_view format, double rate) {
    return fmt::format("{} at {:.4g} fps", format, rate);
}

} // namespace umatscope
