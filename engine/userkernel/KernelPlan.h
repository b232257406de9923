#pragma once

#include "engine/ops/Operation.h"
#include "engine/trace/BuildOptions.h"
#include "engine/userkernel/binding/BoundPass.h"
#include "engine/userkernel/source/Directives.h"
#include "engine/userkernel/source/Formula.h"

namespace umatscope {

/// All that a helper needs to run a user's kernel once.
struct KernelPlan {
    enum class Kind : std::uint8_t {
        /// The kernel `threshold` with our argument list.
        Threshold,
        /// Any other, bound by its signature.
        Bound,
        /// A captured launch, with the arguments that it had.
        Replay,
    };

    Kind kind = Kind::Bound;
    /// For the cache and the panel.
    std::string name;
    /// The kernels to launch in turn. The empty name stands for the source's only kernel.
    std::vector<std::string> entries;
    std::string source;
    BuildOptions options;
    /// The step's input under the empty name, and the further sources that have an image.
    std::map<std::string, Shape> inputs;
    Range inputRange;
    /// Those of the inputs that are the grey of a colour image, with that image's shape.
    std::map<std::string, Shape> colours;
    /// The samples that each of the `cols` stands for. With 0 they are pixels.
    int vectorWidth = 0;
    /// Of a threshold or a replay: the columns and rows for each work-item.
    WorkSize item;
    /// The user's. Without one, a replay keeps its own.
    std::optional<WorkSize> local;
    /// Of a threshold: it gives way to what the kernel allows or requires.
    bool isLocalAWish = false;
    /// The source sets it, so the tuner must not.
    bool isLocalFixed = false;
    std::vector<KernelTable> tables;
    std::map<std::string, SamplerMode> samplers;
    /// Of scalars and defines.
    NamedNumbers values;

    // Binding fills in the rest. A replay has only its result.

    std::vector<BoundPass> passes;
    /// The kernel gets those `colours`, whose shapes then stand in `inputs`.
    bool takesColours = false;
    Shape result;
    /// The result has another depth than the input only because of a pointer's type, so it may be shown in the same
    /// range.
    bool mayKeepRange = false;
    /// In sentences: which guesses may be wrong, and the lines that correct them.
    std::vector<std::string> doubts;

    const Shape& input() const { return inputs.at(""); }
    PixelFormat formatOfInput(const std::string& picture) const;
    SamplerMode samplerFor(const std::string& argument) const {
        return samplers.contains(argument) ? samplers.at(argument) : plainSampler();
    }
    /// The samples of a row that a pass may write at once. Any threshold may count on whole vectors of 16.
    std::size_t samplesAtOnce(const BoundPass& pass) const {
        return kind == Kind::Threshold ? 16 : std::max<std::size_t>(1, pass.item.x);
    }
    /// The same plan without the passes after that one.
    KernelPlan upTo(std::size_t pass) const;
    /// For an image of another size. A source of a size of its own, such as a template, stays as it is.
    KernelPlan resized(WorkSize size) const;

    static void fields(auto& self, auto& archive) {
        archive(self.kind, self.name, self.entries, self.source, self.options, self.inputs, self.inputRange, self.item,
                self.local, self.tables, self.samplers, self.values, self.passes, self.result);
    }
    bool operator==(const KernelPlan&) const = default;
};

/// The sizes of a replay: the captured ones, as far as the plan leaves them alone. Throws Error.
NdRange replayRange(const KernelPlan& plan, const NdRange& captured);

/// For a step that takes source text, or our threshold, which gets its source. It is not bound yet. Throws Error.
KernelPlan planOf(const Step& step, const StepInput& input);

} // namespace umatscope
