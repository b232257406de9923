#include "engine/files/tiff/Ome.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <pugixml.hpp>
#include <set>
#include <utility>

namespace umatscope {

namespace {

/// By their name without a namespace's prefix.
std::vector<pugi::xml_node> childrenOf(const pugi::xml_node& parent, std::string_view name) {
    std::vector<pugi::xml_node> found;
    std::ranges::copy_if(parent.children(), std::back_inserter(found), [&](const pugi::xml_node& child) {
        const std::string_view whole = child.name();
        return whole.substr(whole.find(':') + 1) == name;
    });
    return found;
}

pugi::xml_node firstOf(const pugi::xml_node& parent, std::string_view name) {
    const std::vector<pugi::xml_node> all = childrenOf(parent, name);
    return all.empty() ? pugi::xml_node() : all.front();
}

void readScale(const pugi::xml_node& pixels, StackDescription& stack) {
    const auto quantity = [&](const std::string& name, const char* standardUnit) {
        const std::string unit = pixels.attribute((name + "Unit").c_str()).as_string(standardUnit);
        const double amount = numberIn(pixels.attribute(name.c_str()).value()).value_or(0);
        return unit == "pixel" ? std::nullopt : Quantity::of(amount, unit == "s" ? "sec" : unit);
    };
    stack.pixelSize = PixelSize::of(quantity("PhysicalSizeX", "µm"), quantity("PhysicalSizeY", "µm"), stack.notices);
    stack.steps = {quantity("PhysicalSizeZ", "µm"), quantity("TimeIncrement", "s")};
}

/// How the XML refers to the file that holds it.
struct OwnFile {
    std::string_view uuid;
    std::string_view name;

    /// The identifier goes before the name, which a user may have changed.
    bool holds(const pugi::xml_node& block) const {
        const pugi::xml_node mark = firstOf(block, "UUID");
        return !mark || (uuid.empty() ? mark.attribute("FileName").value() == name : mark.child_value() == uuid);
    }
};

/// The Pixels elements that have planes in this file. One that places none of its planes has them all here.
std::vector<pugi::xml_node> imagesIn(const pugi::xml_node& root, const OwnFile& file) {
    std::vector<pugi::xml_node> found;
    for (const pugi::xml_node& image : childrenOf(root, "Image")) {
        const pugi::xml_node pixels = firstOf(image, "Pixels");
        const std::vector<pugi::xml_node> blocks = childrenOf(pixels, "TiffData");
        if (blocks.empty() || std::ranges::any_of(blocks, [&](const auto& block) { return file.holds(block); }))
            found.push_back(pixels);
    }
    return found;
}

/// For channel, slice and frame: how many stored planes lie from one to the next.
std::array<int, 3> stridesOf(std::string_view order, const std::array<int, 3>& sizes) {
    constexpr std::string_view letters = "CZT";
    if (!order.starts_with("XY") || !std::ranges::is_permutation(order.substr(2), letters))
        throw Error("its order of axes is unknown");
    std::array<int, 3> strides{};
    int stride = 1;
    for (const char letter : order.substr(2))
        strides.at(letters.find(letter)) = std::exchange(stride, stride * sizes.at(letters.find(letter)));
    return strides;
}

/// The page of each plane, in the order in which the file lists planes.
std::vector<int> storedPages(const pugi::xml_node& pixels, const std::array<int, 3>& strides, int planes, int pages) {
    std::vector<pugi::xml_node> blocks = childrenOf(pixels, "TiffData");
    if (blocks.empty())
        blocks.emplace_back();
    std::vector<int> stored(planes, -1);
    std::set<std::int64_t> used;
    for (const pugi::xml_node& block : blocks) {
        const auto number = [&](const char* name, int standard = 0) -> std::int64_t {
            return block.attribute(name).as_int(standard);
        };
        const std::int64_t first =
            number("FirstC") * strides[0] + number("FirstZ") * strides[1] + number("FirstT") * strides[2];
        const std::int64_t count = number("PlaneCount", block.attribute("IFD").empty() ? planes : 1);
        for (std::int64_t i = 0; i < count && first + i < planes; ++i) {
            const std::int64_t page = number("IFD") + i;
            if (first < 0 || page < 0 || page >= pages || !used.insert(page).second)
                throw Error("its planes are not the file's pages");
            stored[first + i] = static_cast<int>(page);
        }
    }
    if (std::ranges::count(stored, -1) > 0)
        throw Error("it places only some of its planes");
    return stored;
}

void readAxes(const pugi::xml_node& pixels, int pages, StackDescription& stack) {
    const std::vector<pugi::xml_node> channels = childrenOf(pixels, "Channel");
    const int samples = std::max(1, firstOf(pixels, "Channel").attribute("SamplesPerPixel").as_int(1));
    const std::array sizes{pixels.attribute("SizeC").as_int() / samples, pixels.attribute("SizeZ").as_int(),
                           pixels.attribute("SizeT").as_int()};
    if (std::ranges::min(sizes) < 1 || 1.0 * sizes[0] * sizes[1] * sizes[2] > pages)
        throw Error("it describes other planes than the file has");
    const int planes = sizes[0] * sizes[1] * sizes[2];
    const std::array strides = stridesOf(pixels.attribute("DimensionOrder").value(), sizes);
    const std::vector<int> stored = storedPages(pixels, strides, planes, pages);
    for (int plane = 0; plane < planes; ++plane)
        stack.pageOf.push_back(stored[plane % sizes[0] * strides[0] + plane / sizes[0] % sizes[1] * strides[1] +
                                      plane / sizes[0] / sizes[1] * strides[2]]);
    stack.axes = {sizes[0], sizes[1], sizes[2]};
    stack.channelNames.resize(sizes[0]);
    for (std::size_t i = 0; i < std::min(channels.size(), stack.channelNames.size()); ++i)
        stack.channelNames[i] = channels[i].attribute("Name").value();
}

} // namespace

bool isOme(std::string_view description) {
    return description.starts_with('<') &&
           (description.find("<OME") != description.npos || description.find(":OME") != description.npos);
}

StackDescription describeOme(std::string_view xml, int pages, std::string_view fileName) {
    StackDescription stack;
    try {
        pugi::xml_document document;
        if (const pugi::xml_parse_result parsed = document.load_buffer(xml.data(), xml.size()); !parsed)
            throw Error(lowered(parsed.description()));
        const pugi::xml_node root = firstOf(document, "OME");
        if (!firstOf(root, "BinaryOnly").empty())
            throw Error("it lies in another file");
        std::vector<pugi::xml_node> images = imagesIn(root, {root.attribute("UUID").value(), fileName});
        // A file that stands alone can have been renamed, or written anew by another program.
        if (images.empty() && childrenOf(root, "Image").size() == 1)
            images = {firstOf(firstOf(root, "Image"), "Pixels")};
        if (images.empty())
            throw Error("none of its images names this file");
        readScale(images.front(), stack);
        readAxes(images.front(), pages, stack);
        if (images.size() > 1)
            stack.notices.emplace_back("The file holds several OME images. Only the first has channels and a pixel "
                                       "size here, and only pages without a channel reach the others.");
    } catch (const Error& error) {
        stack.notices.push_back(std::string("The OME description cannot be used (") + error.what() +
                                "), so the pages count as stored.");
    }
    return stack;
}

} // namespace umatscope
