#include "engine/cache/ProgramKey.h"

#include <fmt/format.h>
#include <xxhash.h>

namespace umatscope {

std::string ProgramKey::hex() const {
    const XXH64_hash_t deviceHash = XXH3_64bits(device.data(), device.size());
    return fmt::format("{:016x}{:016x}", XXH3_64bits(source.data(), source.size()),
                       XXH3_64bits_withSeed(options.data(), options.size(), deviceHash));
}

} // namespace umatscope
