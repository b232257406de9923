#pragma once

#include "engine/base/Files.h"

namespace umatscope {

// PoCL aborts the process if a file in its own cache is damaged, as one can be after a power cut.

Path poclCacheFolder();

/// Removes the empty libraries there, which PoCL then makes anew, and tells how many there were.
/// It spares those that any process is still linking.
int removeEmptyPoclLibraries();

/// From now on, a crash within a PoclCall names the remedy, leaves a mark in PoCL's cache and exits with status 1.
/// If an earlier process left the mark, it mends what it can and returns a notice.
std::string guardAgainstPoclCache();

/// Lives for a call in which PoCL loads a kernel from its cache.
class PoclCall {
public:
    PoclCall();
    PoclCall(const PoclCall&) = delete;
    PoclCall& operator=(const PoclCall&) = delete;
    ~PoclCall();
};

} // namespace umatscope
