#pragma once

#include "engine/watch/WatchFolder.h"
#include "engine/watch/profile/Frames.h"

#include <QString>

namespace umatscope {

/// The frames of a program into which a kernel has been swapped. Those that compile, or lie across a swap, are left
/// out.
struct SwapTimes {
    struct Bar {
        double ms = 0;
        bool isSwapped = false;
    };

    /// The latest frames.
    std::vector<Bar> bars;
    /// Of the latest stretch with the program's own kernel, and of the latest with a text of ours.
    std::vector<double> original;
    std::vector<double> swapped;
    /// Whether a text of ours runs now.
    bool isSwapped = false;
    /// Why the latest text does not run, or empty.
    QString problem;

    SwapTimes(const Frames& frames, const Profile& profile, const std::vector<KernelSwapped>& swaps);
    SwapTimes() = default;

    /// Such as "12.1 ms → 8.02 ms a frame, 1.51 times as fast".
    QString text() const;
};

} // namespace umatscope
