#pragma once

#include "engine/ops/call/DeviceCall.h"
#include "engine/ops/objects/DeviceLabels.h"

namespace umatscope {

/// What cv::connectedComponentsWithStats tells beyond a table of objects.
struct OpenCvNumbering {
    /// For each row of the table. OpenCV numbers objects that hang together by corners in the order of their first
    /// blocks of 2 x 2 pixels.
    std::vector<std::uint32_t> ids;
    /// It is empty if every pixel is selected.
    Rect background;
};

/// It only queues its kernel. Call what it gives once the labels' counts are known, and Recorder::settle has returned.
std::function<OpenCvNumbering()> numberAsOpenCv(const DeviceCall& call, const DeviceLabels& labels,
                                                Connectivity connectivity);

/// Fills the call's result, which is of s32, with the id of each pixel's object. Without `ids`, that is its row plus 1.
void writeIds(const DeviceCall& call, const DeviceLabels& labels, std::span<const std::uint32_t> ids = {});

} // namespace umatscope
