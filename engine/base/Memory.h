#pragma once

#include "engine/platform/Memory.h"

#include <cstddef>
#include <cstdint>
#include <memory>

namespace umatscope {

/// Throws if `bytes` exceed the available memory. Linux would grant them and kill the process later.
void requireMemory(std::uint64_t bytes);

/// Page-aligned, zeroed memory for pixels, in huge pages where the system offers them.
std::shared_ptr<std::byte> allocatePages(std::size_t bytes);
/// The same for memory that need not start on a page.
std::shared_ptr<std::byte> allocateZeroed(std::size_t bytes);

constexpr std::size_t divideUp(std::size_t value, std::size_t divisor) {
    return (value + divisor - 1) / divisor;
}

constexpr std::size_t roundUp(std::size_t value, std::size_t multiple) {
    return divideUp(value, multiple) * multiple;
}

} // namespace umatscope
