#include "engine/trace/Lookup.h"

#include <array>

namespace umatscope {

std::string_view name(Origin origin) {
    constexpr std::array names{"memory", "disk", "compiled"};
    return names.at(static_cast<std::size_t>(origin));
}

void CacheCounts::add(Origin origin) {
    memoryHits += origin == Origin::Memory ? 1 : 0;
    diskHits += origin == Origin::Disk ? 1 : 0;
    compiles += origin == Origin::Compiled ? 1 : 0;
}

} // namespace umatscope
