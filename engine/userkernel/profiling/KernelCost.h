#pragma once

#include "engine/base/Json.h"

#include <optional>
#include <set>

namespace umatscope {

/// What one line does, as the mean of a sample of work-items.
struct LineCost {
    int line = 0;
    double runs = 0;
    /// In global and constant memory, and in images.
    double readBytes = 0;
    double writtenBytes = 0;
    /// The largest of its accesses' median distances between neighbouring work-items.
    std::optional<double> strideBytes;
    /// For a condition: the share of the groups of 32 that reach it and do not agree on it.
    std::optional<double> splitShare;
};

/// One reason why a kernel takes its time.
struct CostFinding {
    enum class Kind : std::uint8_t {
        StridedAccess,
        Divergence,
        DoublePrecision,
        SameInAll,
        ContendedAtomic,
        ShortLoop,
        Spills,
        SmallLaunch,
        AtTheLimit
    };

    Kind kind = Kind::AtTheLimit;
    /// It is 0 for the kernel as a whole.
    int line = 0;
    /// A few words for the side of that line.
    std::string note;
    /// In sentences.
    std::string text;
    std::string remedy;
    /// A rough count of the instructions that it costs a work-item, which only orders the findings.
    double weight = 0;

    static void fields(auto& self, auto& archive) {
        archive(self.kind, self.line, self.note, self.text, self.remedy, self.weight);
    }
};

/// Why one launch takes as long as it does.
struct KernelCost {
    std::string kernel;
    double ms = 0;
    /// What it reads and writes of its buffers, with no byte counted twice.
    std::uint64_t bytes = 0;
    /// Of a device copy that reads and writes as many.
    double copyMs = 0;
    /// A copy of so few bytes takes hardly longer than one of none, so the device's limit is out of sight.
    bool isTooSmall = false;
    std::optional<std::uint64_t> registers;
    /// What a work-item keeps in memory because its registers are too few, or cannot be indexed.
    std::optional<std::uint64_t> spillBytes;
    std::uint64_t localBytes = 0;
    std::uint64_t items = 0;
    std::uint64_t sampledItems = 0;
    std::vector<LineCost> lines;
    /// The costliest comes first.
    std::vector<CostFinding> findings;
    /// The lines that the preprocessor has left out.
    std::vector<int> skippedLines;
    /// The lines on which a loop is asked to be unrolled. Only the findings need them.
    std::set<int> unrolledLines;
    /// In sentences.
    std::vector<std::string> leftOut;

    double copies() const { return copyMs > 0 ? ms / copyMs : 0; }
    /// Such as "is 96 times a copy of its 32 MiB. It has 18 registers and no spills."
    std::string summary() const;
    /// A sentence that says what the numbers of the lines stand for.
    std::string sampleText() const;
    /// The sentences for a kernel that has no finding.
    std::string withoutFindings() const;
    /// One for the kernel, and one for each line and each finding.
    std::vector<Json> rows() const;

    static void fields(auto& self, auto& archive) {
        archive(self.kernel, self.ms, self.bytes, self.copyMs, self.isTooSmall, self.registers, self.spillBytes,
                self.localBytes, self.items, self.sampledItems, self.lines, self.findings, self.skippedLines,
                self.leftOut);
    }
};

/// Such as "strided-access".
std::string_view name(CostFinding::Kind kind);
/// With two significant digits, or as a whole number if it is larger.
std::string meanText(double mean);

} // namespace umatscope
