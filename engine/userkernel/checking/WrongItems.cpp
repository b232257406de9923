#include "engine/userkernel/checking/WrongItems.h"

#include "engine/base/Memory.h"

namespace umatscope {
namespace {

/// The runs of each row, of which equal ones below each other join. Nothing if they are more than `most`.
std::optional<std::vector<Rect>> rectanglesIn(const std::vector<bool>& cells, int columns, std::size_t most) {
    std::vector<Rect> found;
    std::map<std::pair<int, int>, std::size_t> latest;
    for (std::size_t at = 0; at < cells.size() && found.size() <= most; ++at) {
        if (!cells[at])
            continue;
        Rect run{static_cast<int>(at % columns), static_cast<int>(at / columns), 1, 1};
        for (; run.x + run.width < columns && cells[at + 1]; ++at)
            ++run.width;
        const auto [above, isNew] = latest.try_emplace({run.x, run.width}, found.size());
        if (!isNew && found[above->second].y + found[above->second].height == run.y) {
            ++found[above->second].height;
        } else {
            above->second = found.size();
            found.push_back(run);
        }
    }
    return found.size() <= most ? std::optional(found) : std::nullopt;
}

} // namespace

WrongItems::WrongItems(const SearchResult& result, const ItemGrid& grid, std::size_t pass)
    : m_marks(result.marks), m_sizes(result.sizes), m_first(result.first), m_grid(grid), m_pass(pass) {}

Rect WrongItems::areaOf(const WorkItem& item) const {
    const Shape& shape = m_grid.shape();
    Rect area = m_grid.areaOf(item);
    area.x = std::min(area.x, shape.width - 1);
    area.y = std::min(area.y, shape.height - 1);
    return {area.x, area.y, std::min(area.width, shape.width - area.x), std::min(area.height, shape.height - area.y)};
}

WorkItem WrongItems::next(const std::optional<WorkItem>& from, bool goesBack) const {
    const std::size_t start = from ? indexOfItem(*from, m_sizes, m_first) : std::string::npos;
    std::size_t found =
        goesBack ? m_marks.find_last_not_of('\0', start - 1) : m_marks.find_first_not_of('\0', start + 1);
    if (found == std::string::npos)
        found = goesBack ? m_marks.find_last_not_of('\0') : m_marks.find_first_not_of('\0');
    return itemAtIndex(found, m_sizes, m_first);
}

std::vector<Rect> WrongItems::areas() const {
    constexpr std::size_t mostAreas = 20'000;
    const Shape& shape = m_grid.shape();
    for (int side = 1;; side *= 2) {
        const int columns = static_cast<int>(divideUp(shape.width, side));
        std::vector<bool> cells(columns * divideUp(shape.height, side));
        for (std::size_t at = m_marks.find_first_not_of('\0'); at != std::string::npos;
             at = m_marks.find_first_not_of('\0', at + 1)) {
            const Rect area = areaOf(itemAtIndex(at, m_sizes, m_first));
            for (std::ptrdiff_t y = area.y / side; y <= (area.y + area.height - 1) / side; ++y)
                std::fill(cells.begin() + y * columns + area.x / side,
                          cells.begin() + y * columns + (area.x + area.width - 1) / side + 1, true);
        }
        if (std::optional<std::vector<Rect>> found = rectanglesIn(cells, columns, mostAreas)) {
            for (Rect& area : *found)
                area = {area.x * side, area.y * side, std::min(area.width * side, shape.width - area.x * side),
                        std::min(area.height * side, shape.height - area.y * side)};
            return *found;
        }
    }
}

} // namespace umatscope
