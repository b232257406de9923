#pragma once

#include "engine/base/Json.h"
#include "engine/image/Shape.h"
#include "engine/trace/Launch.h"

namespace umatscope {

/// One kind of mistake on one line of a kernel.
struct KernelProblem {
    enum class Kind : std::uint8_t {
        ReadOutside,
        ReadBeyondRow,
        WriteOutside,
        Race,
        Uninitialised,
        Barrier,
        Unwritten,
        IgnoresLayout,
        Overflow,
        DivideByZero,
        Nan,
        Undefined
    };

    Kind kind = Kind::ReadOutside;
    /// From 1. It is 0 where only the kernel's result has shown the problem.
    int line = 0;
    /// The first that made the mistake, in the launch that showed it.
    std::optional<WorkItem> item;
    std::uint64_t count = 0;
    /// Without a full stop.
    std::string text;
    /// For a problem of the small image: where on the real picture such work-items would lie.
    std::vector<Rect> areas;
};

/// Such as "read-outside".
std::string_view name(KernelProblem::Kind kind);

/// Such as "19, 0".
std::string itemText(const WorkItem& item);

/// Between a work-item and its place in the reading order of a launch of those sizes, which starts at `first`.
WorkItem itemAtIndex(std::uint64_t index, const NdRange::Sizes& sizes, const WorkItem& first);
std::uint64_t indexOfItem(const WorkItem& item, const NdRange::Sizes& sizes, const WorkItem& first);
/// Its text, with its work-item and its count.
std::string describe(const KernelProblem& problem);

Json toJson(const KernelProblem& problem);

} // namespace umatscope
