#pragma once

#include "engine/watch/Messages.h"

namespace umatscope {

// What a thread has lately downloaded, to tell what it uploads from the same pixels and from new ones.

/// Call it once the pixels have arrived.
void noteDownload(const void* host, std::size_t bytes);

/// Whether a download has gone to that memory, which still holds most of it.
bool holdsDownload(const void* host, std::size_t bytes);

/// Compares all of an upload with the downloads of its size. Only some are checked, since that reads every byte.
HostChange changeSinceDownload(const void* host, std::size_t bytes);

} // namespace umatscope
