#pragma once

#include "engine/files/StackDescription.h"
#include "engine/image/Image.h"
#include <bit>
#include <string_view>

namespace umatscope {

/// The lines of KEY=VALUE with which ImageJ describes a TIFF.
class ImageJDescription {
public:
    /// Nothing unless the text is ImageJ's.
    static std::optional<ImageJDescription> parse(std::string_view text);
    /// The text that makes ImageJ see these axes and this size.
    static std::string textFor(const StackAxes& axes, const std::optional<PixelSize>& size);

    int images() const { return count("images"); }
    /// `perUnit` are TIFF's two resolution tags, and `labels` those of the planes.
    StackDescription describe(int pages, std::array<double, 2> perUnit, const std::vector<std::string>& labels) const;
    /// The values that ImageJ shows for the stored ones.
    Image calibrated(const Image& stored, std::vector<std::string>& notices) const;

private:
    std::string word(const std::string& key) const;
    int count(const std::string& key) const;

    std::map<std::string, std::string> m_values;
};

/// The first line of each plane's label, from ImageJ's private tag and the lengths of its blocks.
std::vector<std::string> imageJLabels(std::string_view blocks, std::span<const std::uint32_t> lengths);

} // namespace umatscope
