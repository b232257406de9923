#pragma once

#include "engine/cache/ProgramKey.h"

#include <stop_token>

namespace umatscope {

/// A ProgramWriter::BinaryMaker. The helper finds the program in the driver's cache, with what its launches added.
std::string binaryFromHelper(const ProgramKey& key, const std::string& flags, const std::stop_token& stop);

} // namespace umatscope
