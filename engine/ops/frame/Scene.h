#pragma once

#include "engine/image/Image.h"
#include "engine/ops/frame/FrameGeometry.h"

#include <array>
#include <optional>
#include <vector>

namespace umatscope {

enum class ViewMode : std::uint8_t { Result, Original, Tint, SideBySide, Difference, Objects, Overlay };

/// What the user looks at.
struct View {
    ViewMode mode = ViewMode::Result;
    FrameGeometry geometry;
    /// Where the original ends in SideBySide, as a share of the frame's width.
    double divider = 0.5;
    /// What runs from black to white in place of the source's whole range.
    std::optional<Range> contrast;

    bool operator==(const View&) const = default;
};

/// The images of a run that can be shown.
enum class Picture : std::uint8_t {
    /// As it was opened, which for grey taken from colour is the colour image.
    Original,
    Source,
    /// What the selection took.
    Prepared,
    Result,
    /// What the result should be: a given image, or for an edited threshold the host version's.
    Reference,
    /// The output of a step that is looked at alone.
    Step,
    /// The objects, painted over the source.
    Objects,
    Outlines,
    /// Where there is no data.
    NoDataMask,
};

/// One T for each Picture.
template <class T>
struct PerPicture {
    std::array<T, 9> all;

    T& operator[](Picture picture) { return all.at(static_cast<std::size_t>(picture)); }
    const T& operator[](Picture picture) const { return all.at(static_cast<std::size_t>(picture)); }
};

/// What has to be known of a run to show it.
struct Appearance {
    Range sourceRange;
    Range resultRange;
    /// The selected pixels are those that the result changes, rather than those that it leaves above zero.
    bool selectsChanged = false;
    bool hasReference = false;
    bool hasObjects = false;
    /// Set while a step is looked at alone. It then stands in for every view of the result.
    std::optional<Range> stepRange;
    bool hasNoData = false;
    /// From the tolerance up to the largest difference from the reference, which is 0 until it has been measured.
    Range differences;
    /// The result holds samples of the image and is no mask, so the tint lies over it and not over the source.
    bool keepsSamples = false;
    /// The tint's brightness, from 0 to 1. It follows maxval.
    double tintLevel = 1;
};

/// A picture as it is shown: `range` runs from black to white, and alpha is left out.
struct Layer {
    Picture picture = Picture::Result;
    Range range;
    /// If it is not 0, pixels are tinted where the result differs from `against`, or without that from zero.
    std::uint32_t tint = 0;
    std::optional<Picture> against;
    bool showsNoData = false;
    /// With these, pixels are coloured by the sign and the size of their difference from `against`. Only the host draws
    /// that.
    std::optional<Range> differences;
};

/// For the largest differences above and below the reference.
inline constexpr std::uint32_t higherColour = 0xffff6a3d;
inline constexpr std::uint32_t lowerColour = 0xff3db4ff;

/// A brown that neither grey nor a tint can be taken for.
inline constexpr std::uint32_t noDataColour = 0xff7a5528;

/// A layer with the part of the frame that shows it.
struct Side {
    Layer layer;
    Rect area;
};

/// One side, or two beside a divider.
using Scene = std::vector<Side>;

Scene sceneFor(const View& view, const Appearance& appearance);

/// Those that drawing the scene reads.
std::vector<Picture> picturesOf(const Scene& scene);

/// A drawn View.
struct Frame {
    /// From this scale on a pixel can have room for its value.
    static constexpr double valueScale = 16;

    View view;
    Scene scene;
    Image pixels;
    /// From `valueScale` on: the part of each picture that the geometry calls visible.
    PerPicture<Image> values;
};

} // namespace umatscope
