#pragma once

#include "engine/trace/BuildOptions.h"
#include "engine/watch/Messages.h"

namespace umatscope {

/// One of a kernel's parameters, as its source declares it.
struct Declaration {
    std::string name;
    /// With the options' defines put in. It is "*" for any pointer.
    std::string type;

    /// What a pointer points to.
    std::string element;

    bool operator==(const Declaration&) const = default;
    static void fields(auto& self, auto& archive) { archive(self.name, self.type, self.element); }
};

/// Finds the declarations that fit a launch. Asking the driver would take another build option, and so make its own
/// cache miss. Macros can hide the answer, and then it is empty.
std::vector<Declaration> declarationsOf(const LaunchBegun& launch, std::string_view source,
                                        const BuildOptions& options);

} // namespace umatscope
