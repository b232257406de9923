#include "engine/files/SavedPage.h"

#include "engine/base/Memory.h"
#include <cstring>

namespace umatscope {

std::size_t SavedPage::rowBytes() const {
    return isBilevel ? divideUp(image.width(), 8) : image.shape().rowBytes();
}

void SavedPage::packRow(int y, std::uint8_t* out, bool setsWhite) const {
    if (!isBilevel) {
        std::memcpy(out, image.rowData(y), rowBytes());
        return;
    }
    const auto row = image.row<std::uint8_t>(y);
    const auto packed = [&](std::size_t left, std::size_t count) {
        unsigned bits = 0;
        for (std::size_t bit = 0; bit < count; ++bit)
            bits |= static_cast<unsigned>((row[left + bit] != 0) == setsWhite) << (7 - bit);
        return static_cast<std::uint8_t>(bits);
    };
    for (std::size_t byte = 0; byte < row.size() / 8; ++byte)
        out[byte] = packed(8 * byte, 8);
    if (row.size() % 8 != 0)
        out[row.size() / 8] = packed(row.size() / 8 * 8, row.size() % 8);
}

} // namespace umatscope
