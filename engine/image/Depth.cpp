#include "engine/image/Depth.h"

namespace umatscope {

std::string_view name(Depth depth) {
    constexpr std::array names{"u8", "s8", "u16", "s16", "s32", "f32", "f64"};
    return names.at(static_cast<std::size_t>(depth));
}

std::size_t sampleBytes(Depth depth) {
    return visitDepth(depth, []<class T>(T) { return sizeof(T); });
}

bool isFloat(Depth depth) {
    return depth == Depth::F32 || depth == Depth::F64;
}

Range limits(Depth depth) {
    return visitDepth(depth, []<class T>(T) {
        return Range{static_cast<double>(std::numeric_limits<T>::lowest()),
                     static_cast<double>(std::numeric_limits<T>::max())};
    });
}

} // namespace umatscope
