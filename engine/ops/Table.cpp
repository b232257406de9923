#include "engine/ops/Table.h"

#include "engine/base/Parallel.h"

namespace umatscope {

std::vector<double> Table::column(std::size_t index) const {
    constexpr std::size_t rowsAtOnce = 64;
    std::vector<double> all(size);
    inParallel((size + rowsAtOnce - 1) / rowsAtOnce, [&](std::size_t band, std::size_t /*worker*/) {
        std::vector<double> values(columns.size());
        for (std::size_t each = band * rowsAtOnce; each < std::min(size, (band + 1) * rowsAtOnce); ++each) {
            read(each, values);
            all[each] = values[index];
        }
    });
    return all;
}

} // namespace umatscope
