#pragma once

#include "engine/trace/BuildOptions.h"
#include "engine/watch/Messages.h"

namespace umatscope {

/// One of a kernel's parameters, as its source declares it.
struct Declaration {
    std::string name;
    /// With the options' defines put in. It is "*" for any pointer.
    std::string type;

    bool operator==(const Declaration&) const = default;
};

/// Finds the declarations that fit a launch. Asking the driver would take another build option, and so make its own
/// cache miss. Macros can hide the answer, and then it is empty.
std::vector<Declaration> declarationsOf(const LaunchBegun& launch, std::string_view source,
                                        const BuildOptions& options);

} // namespace umatscope
