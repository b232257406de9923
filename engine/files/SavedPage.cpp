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
    for (std::size_t left = 0; left < row.size(); left += 8) {
        unsigned bits = 0;
        for (std::size_t bit = 0; bit < std::min<std::size_t>(8, row.size() - left); ++bit)
            bits |= static_cast<unsigned>((row[left + bit] != 0) == setsWhite) << (7 - bit);
        *out++ = static_cast<std::uint8_t>(bits);
    }
}

} // namespace umatscope
