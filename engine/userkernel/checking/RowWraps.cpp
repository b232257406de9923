#include "engine/userkernel/checking/RowWraps.h"

#include <cmath>

namespace umatscope {
namespace {

/// How two neighbours' accesses differ, where they make equally many.
struct RowShift {
    /// The mean distance in memory, as a share of a row.
    double along = 0;
    bool changesRow = false;
};

/// Where two neighbours write. Both numbers are shares of a row.
struct Store {
    double distance = 0;
    /// That of the first work-item.
    double column = 0;
};

class WrapFinder {
public:
    explicit WrapFinder(const InstrumentedKernel& kernel)
        : m_kernel(kernel), m_sites(kernel.rewritten().sites), m_items(kernel.head().summedItems),
          m_sums(kernel.read<LogRowSum>(kernel.head().rowSumsAt, m_items * m_sites.size())) {}

    /// Compares each work-item with the one that lies `distance` places later.
    void compare(std::size_t distance, std::vector<RowWrap>& wraps) const {
        for (std::size_t first = 0; first + distance < m_items; ++first) {
            const std::optional<Store> store = storeOf(first, first + distance);
            if (!store)
                continue;
            const auto [written, column] = *store;
            if (std::abs(column - 0.5) < 0.25)
                continue;
            const std::size_t outer = (column > 0.5) == (written > 0) ? first + distance : first;
            for (std::size_t site = 0; site < m_sites.size(); ++site) {
                const std::optional<RowShift> read = shiftOf(site, first, first + distance);
                // A source with a border has somewhat longer rows than the result.
                if (read && read->changesRow && !m_sites[site].writes && extentOf(sumOf(site, first)).isPackedSource &&
                    std::abs(std::abs(read->along / written) - 1) < 0.3)
                    wraps.push_back({site, outer, sumOf(site, first).object});
            }
        }
    }

private:
    const LogRowSum& sumOf(std::size_t site, std::size_t item) const { return m_sums[item * m_sites.size() + site]; }
    const Extent& extentOf(const LogRowSum& sum) const { return *m_kernel.extentOf(sum.object); }

    std::optional<RowShift> shiftOf(std::size_t site, std::size_t first, std::size_t second) const {
        const LogRowSum& from = sumOf(site, first);
        const LogRowSum& to = sumOf(site, second);
        if (from.visits == 0 || from.visits != to.visits || from.object != to.object ||
            m_kernel.extentOf(from.object) == nullptr)
            return std::nullopt;
        const std::int64_t bytes = static_cast<std::int32_t>(to.offsets - from.offsets);
        // Otherwise the accesses have not all moved alike.
        if (bytes % from.visits != 0)
            return std::nullopt;
        return RowShift{static_cast<double>(bytes) / static_cast<double>(from.visits * extentOf(from).rowBytes),
                        to.rows != from.rows};
    }

    /// The mean column of the accesses, as a share of a row.
    double columnOf(const LogRowSum& sum) const {
        const Extent& extent = extentOf(sum);
        return static_cast<std::uint32_t>(sum.offsets - sum.rows * std::max(extent.step, extent.rowBytes)) /
               static_cast<double>(sum.visits * extent.rowBytes);
    }

    /// Of the first site at which both work-items write, close to each other in the same rows.
    std::optional<Store> storeOf(std::size_t first, std::size_t second) const {
        for (std::size_t site = 0; site < m_sites.size(); ++site) {
            const std::optional<RowShift> shift = m_sites[site].writes ? shiftOf(site, first, second) : std::nullopt;
            if (shift && !shift->changesRow && shift->along != 0 && std::abs(shift->along) < 0.25)
                return Store{shift->along, columnOf(sumOf(site, first))};
        }
        return std::nullopt;
    }

    const InstrumentedKernel& m_kernel;
    const std::vector<Site>& m_sites;
    std::size_t m_items;
    std::vector<LogRowSum> m_sums;
};

} // namespace

std::vector<RowWrap> rowWrapsOf(const InstrumentedKernel& kernel) {
    const WrapFinder finder(kernel);
    std::vector<RowWrap> wraps;
    finder.compare(1, wraps);
    // The second axis runs along the rows if the kernel swaps the two.
    if (kernel.sizes()[0] > 1)
        finder.compare(kernel.sizes()[0], wraps);
    // Scattered reads can follow each other by chance, but not in row after row.
    constexpr std::size_t fewestWraps = 4;
    std::vector<std::size_t> counts(kernel.rewritten().sites.size());
    for (const RowWrap& wrap : wraps)
        ++counts[wrap.site];
    std::erase_if(wraps, [&](const RowWrap& wrap) { return counts[wrap.site] < fewestWraps; });
    return wraps;
}

} // namespace umatscope
