#pragma once

#include "engine/image/Shape.h"
#include "engine/userkernel/source/KernelParameter.h"

namespace umatscope {

/// How the pixels of a picture lie in one buffer.
struct PixelFormat {
    Depth depth = Depth::U8;
    int channels = 1;
    bool isPlanar = false;
    bool isBgr = false;
    /// The buffer holds only this one of a picture's three colours.
    std::optional<int> plane;
    /// From black to white. A source that has one is scaled to it, and any other gets the stored values.
    std::optional<Range> range;

    bool hasColours() const { return channels >= 3 || plane; }
    /// `range`, or else all that 8 or 16 bits can hold.
    std::optional<Range> knownRange() const { return range || sampleBytes(depth) > 2 ? range : limits(depth); }
    /// The factor and the summand that turn these samples into the other's.
    std::pair<double, double> scaleTo(const PixelFormat& other) const;
    /// Whether the other can take these bytes as they are.
    bool serves(const PixelFormat& other) const;

    bool operator==(const PixelFormat&) const = default;
};

/// What one argument gets.
struct BoundArgument {
    enum class Gets : std::uint8_t {
        Source,
        /// A source beside the chain's image.
        Further,
        Result,
        Step,
        Offset,
        Formula,
        Sliders,
        Table,
        /// An array that the kernel reads, and for which no line gives values yet.
        Weights,
        Buffer,
        Local,
        Sampler
    };
    /// An image has a step and an offset, or packed rows, or is an image2d_t for read_imagef or for read_imageui.
    enum class Form : std::uint8_t { Stepped, Packed, FloatImage, WholeImage };

    std::string name;
    Gets gets = Gets::Sliders;
    std::string type;
    /// One for each lane of a Formula, for each side of an array, or for an image's border.
    std::vector<std::string> formulas;
    /// The place of the image that a step, an offset or a size describes.
    std::size_t owner = 0;
    /// A pointer to a single number or vector.
    bool isIndirect = false;
    /// No line declares it.
    bool isGuessed = true;
    /// Pixels are the indices of this array.
    bool isLookUp = false;

    // The rest is for an image.

    Form form = Form::Packed;
    PixelFormat format;
    /// The channels that the kernel's indices reach.
    int indexedChannels = 1;
    /// The one that it reads or makes. That is empty for the step's input, and a further source's is its name.
    std::string picture;
    /// A result that is worked on in place starts as a copy of the picture `original`.
    bool isInPlace = false;
    std::string original;
    /// The kernel adds to this result.
    bool startsAsZeros = false;

    bool isImage() const { return gets <= Gets::Result; }
    bool isImageObject() const { return form >= Form::FloatImage; }
    bool takesPixels() const { return gets < Gets::Result || isInPlace; }

    static void fields(auto& self, auto& archive) {
        archive(self.name, self.gets, self.type, self.formulas, self.owner, self.isIndirect, self.form, self.format,
                self.picture, self.isInPlace, self.original, self.startsAsZeros);
    }
    bool operator==(const BoundArgument&) const = default;
};

/// One launch of a user's kernel, for images of any size.
struct BoundPass {
    /// What gives way if the groups do not divide the global size.
    enum class Fit : std::uint8_t {
        /// The global size does, since the kernel checks its bounds.
        RoundsUp,
        /// A wished-for local size does. A fixed one rounds the global size up, which padded rows and image2d_t bear.
        PrefersExact,
        /// A wished-for local size does, and a fixed one is refused.
        Exact,
    };
    /// How the work-items lie on the picture. With Swapped the first axis counts rows, and Flat has only one axis.
    enum class Order : std::uint8_t { Grid, Swapped, Flat };

    std::string entry;
    std::vector<BoundArgument> arguments;
    KernelLimits limits;
    /// Formulas, one for each axis.
    std::vector<std::string> global;
    std::vector<std::string> local;
    bool isLocalFixed = false;
    /// It asks about its groups, so the driver must not choose them.
    bool mindsGroups = false;
    Fit fit = Fit::RoundsUp;
    Order order = Order::Grid;
    /// The samples across and the rows down for each work-item. With 0 they grow with the image.
    WorkSize item;
    /// The latest picture after this pass, and its format for the chain.
    std::string picture;
    PixelFormat shown;

    /// Null if it has none.
    const BoundArgument* source() const;
    const BoundArgument* result() const;
    bool lacksWeights() const {
        return std::ranges::count(arguments, BoundArgument::Gets::Weights, &BoundArgument::gets) > 0;
    }

    static void fields(auto& self, auto& archive) {
        archive(self.entry, self.arguments, self.limits, self.global, self.local, self.isLocalFixed, self.mindsGroups,
                self.fit, self.order, self.item, self.picture, self.shown);
    }
    bool operator==(const BoundPass&) const = default;
};

/// What a buffer gets at least that has no declaration.
inline constexpr std::size_t undeclaredEntries = 256;

/// What a scalar gets that has neither a value nor a declared default.
inline constexpr double undeclaredScalar = 1;

} // namespace umatscope
