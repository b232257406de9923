#pragma once

#include "engine/files/tiff/StackDescription.h"
#include "engine/image/Image.h"
#include <bit>
#include <string_view>

namespace umatscope {

/// What a TIFF holds beside ImageJ's description.
struct ImageJPages {
    int pages = 1;
    int samplesPerPixel = 1;
    /// Whether further pages are lost.
    bool isCut = false;
    /// TIFF's two resolution tags.
    std::array<double, 2> perUnit{};
    /// Those of the planes.
    std::vector<std::string> labels;
};

/// The lines of KEY=VALUE with which ImageJ describes a TIFF.
class ImageJDescription {
public:
    /// Nothing unless the text is ImageJ's.
    static std::optional<ImageJDescription> parse(std::string_view text);
    /// The text that makes ImageJ see these axes and this scale. ImageJ takes uncompressed pages to lie in one piece if
    /// the text counts them, so `countsPages` is for compressed ones only.
    static std::string textFor(const StackAxes& axes, const std::optional<PixelSize>& size, const StackSteps& steps,
                               bool countsPages);

    int images() const { return count("images"); }
    StackDescription describe(const ImageJPages& file) const;
    /// The values that ImageJ shows for the stored ones.
    Image calibrated(const Image& stored, std::vector<std::string>& notices) const;

private:
    std::string word(const std::string& key, const std::string& standard = {}) const;
    StackAxes axesOf(const ImageJPages& file) const;
    int count(const std::string& key) const;

    std::map<std::string, std::string> m_values;
};

/// The first line of each plane's label, from ImageJ's private tag and the lengths of its blocks.
std::vector<std::string> imageJLabels(std::string_view blocks, std::span<const std::uint32_t> lengths);

} // namespace umatscope
