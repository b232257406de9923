#pragma once

#include "engine/trace/Lookup.h"
#include "engine/watch/record/Declarations.h"

#include <map>
#include <memory>
#include <set>

namespace umatscope {

/// An OpenCL program of a watched process, from its build on.
struct WatchedProgram {
    /// Counts the builds of a record, from 1. It is 0 for a program whose build was not seen.
    std::uint64_t number = 0;
    Origin origin = Origin::Memory;
    BuildOptions options;
    std::string optionsJson = "\"\"";
    std::string source;
    std::string device;
    /// Those of its first launch, once there has been one.
    std::string firstKernel;
    std::string reason;
    double binaryMs = 0;
    bool isGivingBinary = false;
    /// When the collector last heard of its build or its binary.
    double heardMs = 0;
    /// Each kernel with the size that a driver may compile it for.
    std::set<std::pair<std::string, std::array<std::uint64_t, 4>>> launched;
    std::map<std::string, std::vector<Declaration>> declarations;
};

/// Says how each build and launch of one process differs from the one before it.
class ReasonFinder {
public:
    /// Against the last build of the same source.
    std::string forBuild(const std::shared_ptr<const WatchedProgram>& program);
    /// Against the last launch of that kernel, by the same function if there was one.
    std::string forLaunch(const std::shared_ptr<const WatchedProgram>& program, const std::string& function,
                          const std::string& kernel);

private:
    using Latest = std::shared_ptr<const WatchedProgram>;

    std::map<std::size_t, Latest> m_bySource;
    std::map<std::string, Latest> m_byKernel;
    std::map<std::pair<std::string, std::string>, Latest> m_byFunction;
};

} // namespace umatscope
