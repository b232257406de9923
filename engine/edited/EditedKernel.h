#pragma once

#include <string>

namespace umatscope {

/// A user's version of the kernel `threshold`. It never runs in the calling process.
struct EditedKernel {
    static constexpr double defaultTimeLimit = 10;

    std::string source;
    /// Added to the usual build options.
    std::string options;
    /// In seconds, for one launch.
    double timeLimit = defaultTimeLimit;

    bool operator==(const EditedKernel&) const = default;
};

} // namespace umatscope
