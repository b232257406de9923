#include "engine/base/Memory.h"
#include "engine/base/StopCheck.h"
#include "engine/ops/split/Split.h"

#include <cmath>
#include <ranges>

namespace umatscope {
namespace {

/// Puts in place of each square the lowest sum of any square and its squared distance.
void takeLowestParabolas(std::vector<std::int64_t>& squares) {
    std::vector<std::pair<std::int64_t, std::int64_t>> lowest;
    for (std::int64_t y = 0; y < std::ssize(squares); ++y) {
        for (; lowest.size() >= 2; lowest.pop_back()) {
            const auto [top, topSquare] = lowest.back();
            const auto [below, belowSquare] = *(lowest.end() - 2);
            if ((squares[y] - topSquare + (y - top) * (y - below)) * (top - below) >
                (topSquare - belowSquare) * (y - top))
                break;
        }
        lowest.emplace_back(y, squares[y]);
    }
    auto parabola = lowest.begin();
    for (std::int64_t y = 0; y < std::ssize(squares); ++y) {
        const auto valueOf = [y](auto each) { return each->second + (y - each->first) * (y - each->first); };
        while (parabola + 1 != lowest.end() && valueOf(parabola + 1) <= valueOf(parabola))
            ++parabola;
        squares[y] = valueOf(parabola);
    }
}

/// Takes the pixels from the highest down.
class Flooding {
public:
    Flooding(const HostMask& mask, std::uint32_t tolerance)
        : m_width(mask.width()), m_height(mask.height()), m_tolerance(tolerance), m_squares(squaredDistances(mask)),
          m_partOf(m_squares.size()) {}

    std::vector<std::uint32_t> highestFirst() const {
        std::vector<std::uint32_t> pixels;
        std::ranges::copy_if(std::views::iota(0U, static_cast<std::uint32_t>(m_squares.size())),
                             std::back_inserter(pixels), [this](std::uint32_t pixel) { return m_squares[pixel] != 0; });
        std::ranges::stable_sort(pixels, std::greater(), [this](std::uint32_t pixel) { return m_squares[pixel]; });
        return pixels;
    }

    void add(std::uint32_t pixel) {
        const std::vector<std::uint32_t>& higher = takenAround(pixel);
        if (higher.empty()) {
            m_partOf[pixel] = static_cast<std::uint32_t>(m_parts.size());
            m_parts.push_back({m_partOf[pixel], m_squares[pixel], pixel});
            return;
        }
        m_partOf[pixel] =
            m_partOf[*std::ranges::max_element(higher, {}, [this](auto each) { return m_squares[each]; })];
        for (const std::uint32_t neighbour : higher) {
            Part& own = partAt(pixel);
            Part& other = partAt(neighbour);
            if (&own != &other &&
                distanceOf(std::min(own.peakSquare, other.peakSquare)) - distanceOf(m_squares[pixel]) < m_tolerance)
                own = other = {other.parent, std::max(own.peakSquare, other.peakSquare),
                               std::min(own.firstPeak, other.firstPeak)};
        }
    }

    bool touchesEarlierPart(std::uint32_t pixel) {
        return std::ranges::any_of(takenAround(pixel), [&](std::uint32_t neighbour) {
            return partAt(neighbour).firstPeak < partAt(pixel).firstPeak;
        });
    }

private:
    struct Part {
        std::uint32_t parent = 0;
        std::uint32_t peakSquare = 0;
        std::uint32_t firstPeak = 0;
    };

    static std::int64_t distanceOf(std::uint32_t square) { return static_cast<std::int64_t>(256 * std::sqrt(square)); }

    Part& partAt(std::uint32_t pixel) {
        std::uint32_t part = m_partOf[pixel];
        while (m_parts[part].parent != part)
            part = m_parts[part].parent = m_parts[m_parts[part].parent].parent;
        return m_parts[part];
    }

    /// In reading order. The next call overwrites it.
    const std::vector<std::uint32_t>& takenAround(std::uint32_t pixel) {
        m_around.clear();
        const auto [y, x] = std::pair<int, int>(pixel / m_width, pixel % m_width);
        for (int row = std::max(0, y - 1); row <= std::min(m_height - 1, y + 1); ++row) {
            for (int column = std::max(0, x - 1); column <= std::min(m_width - 1, x + 1); ++column) {
                if (m_partOf[row * m_width + column] != 0)
                    m_around.push_back(row * m_width + column);
            }
        }
        return m_around;
    }

    int m_width;
    int m_height;
    std::int64_t m_tolerance;
    std::vector<std::uint32_t> m_squares;
    /// It is 0 for a pixel that has not been taken.
    std::vector<std::uint32_t> m_partOf;
    std::vector<Part> m_parts{{}};
    std::vector<std::uint32_t> m_around;
};

} // namespace

std::vector<std::uint32_t> squaredDistances(const HostMask& mask) {
    constexpr std::uint32_t farthest = 65535;
    std::vector<std::uint32_t> squares(mask.pixels().size());
    const std::size_t width = mask.width();
    for (int y = 0; y < mask.height(); ++y) {
        const std::span row = std::span(squares).subspan(y * width, width);
        std::uint32_t reach = farthest;
        for (std::size_t x = 0; x < width; ++x)
            row[x] = reach = mask.row(y)[x] != 0 ? std::min(farthest, reach + 1) : 0;
        for (std::uint32_t& distance : std::views::reverse(row)) {
            reach = std::min(distance, reach + 1);
            distance = reach * reach;
        }
    }
    std::vector<std::int64_t> column(mask.height());
    for (std::size_t x = 0; x < width; ++x) {
        for (std::size_t y = 0; y < column.size(); ++y)
            column[y] = squares[y * width + x];
        takeLowestParabolas(column);
        for (std::size_t y = 0; y < column.size(); ++y)
            squares[y * width + x] = static_cast<std::uint32_t>(column[y]);
    }
    return squares;
}

HostMask hostSplit(const HostMask& mask, std::uint32_t tolerance, const std::stop_token& stop) {
    requireMemory(mask.pixels().size() * 4 * sizeof(std::uint32_t));
    Flooding flooding(mask, tolerance);
    StopCheck check(stop);
    const std::vector<std::uint32_t> pixels = flooding.highestFirst();
    for (const std::uint32_t pixel : pixels) {
        check.throwIfStopped(50);
        flooding.add(pixel);
    }
    HostMask parted(mask.width(), mask.height());
    for (const std::uint32_t pixel : pixels)
        parted.pixels()[pixel] = flooding.touchesEarlierPart(pixel) ? 0 : 1;
    return parted;
}

} // namespace umatscope
