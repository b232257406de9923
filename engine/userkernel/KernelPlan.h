#pragma once

#include "engine/ops/Operation.h"
#include "engine/trace/BuildOptions.h"
#include "engine/userkernel/source/Directives.h"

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
    /// Empty for the source's only kernel.
    std::string entry;
    std::string source;
    BuildOptions options;
    Shape input;
    Shape result;
    /// The further sources that have an image.
    std::map<std::string, Shape> further;
    /// How the result is shown, if the source says so.
    std::optional<Range> range;
    /// The samples that each of the `cols` stands for. With 0 they are pixels.
    int vectorWidth = 0;
    /// The columns and rows for each work-item.
    WorkSize item;
    /// Without one, a replay keeps its own.
    std::optional<WorkSize> local;
    /// It gives way to what the kernel allows or requires.
    bool isLocalAWish = false;
    /// The source sets it, so the tuner must not.
    bool isLocalFixed = false;
    std::vector<KernelTable> tables;
    std::map<std::string, KernelBuffer> buffers;
    std::map<std::string, SamplerMode> samplers;
    /// The names of the declared sliders.
    std::vector<std::string> sliders;
    /// Of scalars and defines.
    NamedNumbers values;

    SamplerMode samplerFor(const std::string& argument) const {
        return samplers.contains(argument) ? samplers.at(argument) : plainSampler();
    }
    std::size_t columns() const;
    WorkSize global() const;
    /// The samples of a row that each work-item stands for.
    std::size_t samplesPerItem() const { return item.x * (vectorWidth > 0 ? vectorWidth : result.channels); }
    /// The same, but any threshold may count on rows of whole vectors of 16.
    std::size_t samplesAtOnce() const { return kind == Kind::Threshold ? 16 : samplesPerItem(); }

    static void fields(auto& self, auto& archive) {
        archive(self.kind, self.name, self.entry, self.source, self.options, self.input, self.result, self.vectorWidth,
                self.item, self.local, self.isLocalAWish, self.further, self.tables, self.buffers, self.samplers,
                self.sliders, self.values);
    }
    bool operator==(const KernelPlan&) const = default;
};

/// The sizes of a replay: the captured ones, as far as the plan leaves them alone. Throws Error.
NdRange replayRange(const KernelPlan& plan, const NdRange& captured);

/// For a step that takes source text, or our threshold, which gets its source. Throws Error.
KernelPlan planOf(const Step& step, const StepInput& input);

} // namespace umatscope
