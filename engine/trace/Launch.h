#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace umatscope {

/// A number of work-items in two dimensions.
struct WorkSize {
    std::size_t x = 1;
    std::size_t y = 1;

    auto operator<=>(const WorkSize&) const = default;
};

/// The sizes of a launch in full, as OpenCL takes them.
struct NdRange {
    using Sizes = std::array<std::uint64_t, 3>;

    std::uint64_t dimensions = 0;
    Sizes global{};
    /// Zeros leave it to the driver.
    Sizes local{};
    Sizes offset{};

    bool hasLocal() const { return local[0] != 0; }
    bool operator==(const NdRange&) const = default;
};

/// A work-item's global id.
using WorkItem = NdRange::Sizes;

/// One kernel argument, as text for a report.
struct Argument {
    std::string name;
    std::string value;
    /// It holds one of the step's values, or follows from one. Only the launches of our own operations say so.
    bool isSetting = false;
    bool isBuffer = false;

    static void fields(auto& self, auto& archive) { archive(self.name, self.value); }
};

/// A launch costs some microseconds beyond its kernel, and a compile tens of milliseconds.
inline constexpr double hiddenCompileMs = 10;

/// What running a kernel did and cost.
struct Launch {
    std::string kernel;
    std::vector<Argument> arguments;
    /// As enqueued, so rounded up to the local size.
    WorkSize global;
    std::optional<WorkSize> local;
    /// The host's clock from enqueue, or from the end of the launch that was queued before it, to finish.
    double hostMs = 0;
    /// The device's own clock.
    double kernelMs = 0;
    /// A first launch that took far longer than its kernel: the driver finished compiling inside it.
    bool hidCompile = false;
    /// How many launches these figures add up, where long work was cut into several.
    int count = 1;
    /// The work-items that were asked for, before rounding.
    WorkSize items;
    /// The key of its program in the cache. Empty for a program that was built outside it.
    std::string program;
    /// It only converts a mask or marks no-data, before or after the real work of a step.
    bool isAuxiliary = false;
};

} // namespace umatscope
