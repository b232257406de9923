#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace umatscope {

struct BuildProblem {
    /// Both count from 1. The line is 0 if the problem lies outside the source, such as in an option.
    int line = 0;
    int column = 0;
    bool isError = true;
    std::string message;

    bool operator==(const BuildProblem&) const = default;
};

/// The errors and warnings in a build log, in PoCL's form or in that of NVIDIA and other Clang-based drivers.
std::vector<BuildProblem> parseBuildLog(std::string_view log);

} // namespace umatscope
