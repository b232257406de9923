#pragma once

#include "engine/own/source/Directives.h"
#include "engine/trace/BuildOptions.h"

namespace umatscope {

/// All that the helper process needs to run a user's kernel once. It never runs in the calling process.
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
    /// The names of the declared sliders.
    std::vector<std::string> sliders;
    /// Of scalars and defines.
    NamedNumbers values;

    std::size_t columns() const;
    WorkSize global() const;

    static void fields(auto& self, auto& archive) {
        archive(self.kind, self.name, self.entry, self.source, self.options, self.input, self.result, self.vectorWidth,
                self.item, self.local, self.isLocalAWish, self.tables, self.sliders, self.values);
    }
    bool operator==(const KernelPlan&) const = default;
};

/// For the values of the operations in OwnOperation.h. Both throw Error.
KernelPlan thresholdPlan(const Values& values, const Subject& input);
KernelPlan ownPlan(const Values& values, const Subject& input);

} // namespace umatscope
