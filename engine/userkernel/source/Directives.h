#pragma once

#include "engine/capture/Capture.h"
#include "engine/ops/Parameter.h"
#include "engine/trace/BuildOptions.h"

#include <set>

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

/// An array that starts as zeros and is read back, or the room behind a __local pointer.
struct KernelBuffer {
    static constexpr std::size_t mostEntries = 1 << 20;

    std::string type;
    /// Whole numbers and defines, joined by + - * / and brackets.
    std::string count;

    /// Throws Error unless that gives a number of entries that it can have.
    std::size_t entries(const BuildOptions& options) const;

    static void fields(auto& self, auto& archive) { archive(self.type, self.count); }
    bool operator==(const KernelBuffer&) const = default;
};

/// What a sampler is without a declaration: pixels are counted from 0, and the border is repeated.
SamplerMode plainSampler();

/// What the comment lines that start with "umat:" declare. docs/editing-kernels.md lists them.
struct Directives {
    /// Sliders have the role Argument, and defines BuildOption.
    std::vector<Parameter> parameters;
    /// The names of those whose line gives a default.
    std::set<std::string> withDefault;
    std::vector<KernelTable> tables;
    /// The kernels that fill them, to follow the source.
    std::string tableSource;
    std::map<std::string, KernelBuffer> buffers;
    std::map<std::string, SamplerMode> samplers;
    std::optional<Depth> depth;
    std::optional<int> channels;
    std::optional<Range> range;
    /// Each is empty, or has two numbers or names of defines.
    std::vector<std::string> local;
    std::vector<std::string> item;

    /// Throws Error, with the line and a form that works, for one that is wrong. A define that names no default starts
    /// at its value in `captured`, if it can have that.
    static Directives of(std::string_view source, const BuildOptions& captured = {});
};

} // namespace umatscope
