#pragma once

#include "engine/files/ImageSource.h"

#include <mutex>

namespace umatscope {

/// The part of an image that is analysed. A pixel belongs to it if its centre, at whole coordinates, does.
class Area {
public:
    enum class Kind : std::uint8_t { Everywhere, Ellipse, Polygon, File };

    Area() = default;
    /// An ellipse has its centre and its radii, and a polygon its corners.
    Area(Kind kind, std::vector<double> numbers) : m_kind(kind), m_numbers(std::move(numbers)) {}
    explicit Area(Path file) : m_kind(Kind::File), m_file(std::move(file)) {}

    /// "ellipse:X,Y,RX,RY", "polygon:X,Y,..." or a file's name. Nothing if the numbers make no such shape.
    static std::optional<Area> parse(const std::string& text);
    std::string text() const;

    Kind kind() const { return m_kind; }
    const std::vector<double>& numbers() const { return m_numbers; }
    const Path& file() const { return m_file; }

    /// A mask's file must be read before it is used. Throws Error, naming it.
    void read(ImageOpener open);
    /// The no-data mask with all that lies outside. Throws Error if a mask has another size, or no pixel is left. One
    /// page of a stack `mayBeBlank`, so that its no-data can cover the whole area.
    Image addOutside(const Image& noDataMask, const Shape& shape, bool mayBeBlank) const;

    explicit operator bool() const { return m_kind != Kind::Everywhere; }
    bool operator==(const Area& other) const { return text() == other.text(); }

private:
    /// Pages of one size share the pixels that lie outside.
    struct Outside {
        std::mutex mutex;
        Image pixels;
    };

    Image outsideIn(const Shape& shape) const;

    Kind m_kind = Kind::Everywhere;
    std::vector<double> m_numbers;
    Path m_file;
    std::shared_ptr<Outside> m_outside = std::make_shared<Outside>();
};

} // namespace umatscope
