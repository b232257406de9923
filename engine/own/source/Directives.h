#pragma once

#include "engine/ops/Parameter.h"

namespace umatscope {

/// An array that is filled on the device before each run.
struct KernelTable {
    std::string name;
    std::string type;
    std::size_t count = 0;
    /// The sliders that its expression uses. Its kernel takes them as floats, after the array.
    std::vector<std::string> inputs;

    static constexpr std::string_view kernelPrefix = "umat_table_";
    std::string kernel() const { return std::string(kernelPrefix) + name; }

    static void fields(auto& self, auto& archive) { archive(self.name, self.type, self.count, self.inputs); }
    bool operator==(const KernelTable&) const = default;
};

/// What the comment lines that start with "umat:" declare. docs/editing-kernels.md lists them.
struct Directives {
    /// Sliders have the role Argument, and defines BuildOption.
    std::vector<Parameter> parameters;
    std::vector<KernelTable> tables;
    /// The kernels that fill them, to follow the source.
    std::string tableSource;
    std::optional<Depth> depth;
    std::optional<int> channels;
    std::optional<Range> range;
    /// Each is empty, or has two numbers or names of defines.
    std::vector<std::string> local;
    std::vector<std::string> item;

    /// Throws Error, with the line and a form that works, for one that is wrong.
    static Directives of(std::string_view source);
};

} // namespace umatscope
