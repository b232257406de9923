#pragma once

#include "engine/userkernel/binding/Arrangement.h"
#include "engine/userkernel/instrument/Extent.h"

namespace umatscope {

/// The number of which the last pass may take an image's width to be a multiple. A packed image has whole vectors in
/// each row, and with `bearsPadding` an item of a stepped one may rely on the padding of its rows.
std::size_t granuleOf(const KernelPlan& plan, bool bearsPadding);

std::vector<Extent> extentsOf(const std::vector<Holding>& holdings, std::size_t granule);
/// For the real launch of the plan's last pass, or of a capture. OpenCV's kernels read around a part of a UMat on
/// purpose, so a capture has the bounds of its buffers.
std::vector<Extent> extentsOf(const KernelPlan& plan, const Capture* capture);

} // namespace umatscope
