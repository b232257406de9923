#pragma once

#include "engine/ops/histogram/Samples.h"

#include <optional>
#include <span>
#include <string>

namespace umatscope {

/// A histogram as the methods see it. At least two of its bins are occupied.
struct Bins {
    std::span<const std::uint64_t> counts;
    /// The lowest and the highest occupied bin.
    int first = 0;
    int last = 0;
    /// Whether a bin is an interval and not one value.
    bool binned = false;

    double at(int bin) const { return static_cast<double>(counts[bin]); }
};

/// A way to choose thresh from a histogram.
struct AutoMethod {
    /// As `--thresh` takes it.
    std::string_view name;
    std::string_view title;
    std::string_view idea;
    /// The last bin that is not above thresh, or nothing if the method has no answer.
    std::optional<int> (*choose)(const Bins&);
    /// Takes the place of `choose` on binned data, for a method that needs the samples' own values.
    double (*chooseFromSamples)(Samples&) = nullptr;
};

/// AutoMethods.cpp holds them. The command line, the window and the tests all follow this table.
std::span<const AutoMethod> autoMethods();

/// By name, in any case. Null if there is none.
const AutoMethod* findAutoMethod(std::string_view name);

struct AutoThresh {
    double value = 0;
    std::vector<std::string> notices;
};

/// What the method itself gives, which can lie beyond the bins. Nothing if fewer than two are occupied.
std::optional<int> binOf(const AutoMethod& method, const Histogram& histogram);
bool hasAnswer(const AutoMethod& method, const Histogram& histogram);

/// What every method gives for a histogram with fewer than two occupied bins. Nothing for any other.
std::optional<AutoThresh> trivialThresh(const Histogram& histogram);

/// Throws if the method has no answer.
AutoThresh chooseThresh(const AutoMethod& method, Samples& samples);

} // namespace umatscope
