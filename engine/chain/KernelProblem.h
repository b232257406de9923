#pragma once

#include "engine/base/Json.h"
#include "engine/image/Shape.h"
#include "engine/trace/Launch.h"

namespace umatscope {

/// One kind of mistake on one line of a kernel.
struct KernelProblem {
    enum class Kind : std::uint8_t {
        ReadOutside,
        WriteOutside,
        Race,
        Uninitialised,
        Barrier,
        Unwritten,
        IgnoresLayout
    };

    Kind kind = Kind::ReadOutside;
    /// From 1. It is 0 where only the device has shown the problem.
    int line = 0;
    /// The first that made the mistake, in the launch that showed it.
    std::optional<WorkItem> item;
    std::uint64_t count = 0;
    /// Without a full stop.
    std::string text;
    /// Where on the real picture such work-items lie.
    std::vector<Rect> areas;
};

struct CheckedKernel {
    /// By their lines.
    std::vector<KernelProblem> problems;
    /// In sentences: what was not looked for, and why.
    std::vector<std::string> leftOut;
    /// In sentences: what looks like a mistake, and does no harm here.
    std::vector<std::string> notices;
};

/// Such as "read-outside".
std::string_view name(KernelProblem::Kind kind);

/// Such as "19, 0".
std::string itemText(const WorkItem& item);

/// Its text, with its work-item and its count.
std::string describe(const KernelProblem& problem);

Json toJson(const KernelProblem& problem);

} // namespace umatscope
