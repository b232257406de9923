#pragma once

#include "engine/capture/Capture.h"
#include "engine/ops/Parameter.h"
#include "engine/trace/BuildOptions.h"
#include "engine/userkernel/source/KernelTable.h"

#include <set>

namespace umatscope {

/// The most entries of a table or a buffer.
inline constexpr std::size_t mostEntries = 1 << 20;

/// An array that starts as zeros and is read back, or the room behind a __local pointer.
struct KernelBuffer {
    std::string type;
    /// A formula.
    std::string count;

    bool operator==(const KernelBuffer&) const = default;
};

/// What a sampler is without a declaration: pixels are counted from 0, and the border is repeated.
SamplerMode plainSampler();

/// What a line `source` or `result` says. The rest is guessed.
struct DeclaredFormat {
    std::optional<Depth> depth;
    std::optional<int> channels;
    std::optional<Range> range;
    std::optional<bool> isPlanar;
    std::optional<bool> isBgr;
    /// A formula for the pixels that a source has on each side, beyond the picture.
    std::string border;
};

/// The lines that hold for one kernel of a file.
struct KernelDirectives {
    DeclaredFormat source;
    DeclaredFormat result;
    /// Each is empty, or has two numbers or names of defines.
    std::vector<std::string> local;
    std::vector<std::string> item;
    /// Up to three formulas.
    std::vector<std::string> global;
    /// For each argument a formula for each lane, the name of a pass, or "source", "result", "image" or "slider".
    std::map<std::string, std::vector<std::string>> binds;
};

/// What the comment lines that start with "umat:" declare. docs/pasted-kernels.md lists them.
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
    std::vector<std::string> passes;
    /// By the names of the kernels in sight. The empty name stands for any other.
    std::map<std::string, KernelDirectives> ofKernels{{"", {}}};

    /// The empty name means the only kernel.
    const KernelDirectives& ofKernel(const std::string& name) const;

    /// Throws Error, with the line and a form that works, for one that is wrong. A define that names no default starts
    /// at its value in `captured`, if it can have that.
    static Directives of(std::string_view source, const BuildOptions& captured = {});
};

} // namespace umatscope
