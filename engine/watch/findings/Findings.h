#pragma once

#include "engine/watch/Summary.h"
#include "engine/watch/profile/Frames.h"

namespace umatscope {

/// Something that a watched program's author should change, or at least know.
struct Finding {
    enum class Kind : std::uint8_t {
        // These three are about wrong results, and come before all others.
        Failure,
        InPlace,
        DiffersFromMat,
        FirstCall,
        Recompile,
        CpuFallback,
        RoundTrip,
        HotKernel,
        QueueChurn,
        MemoryGrowth,
        SlowerThanMat,
        FasterCall,
        NotCompared,
    };

    Kind kind = Kind::Failure;
    /// It lies in the summary's profile.
    const Line* line = nullptr;
    /// How often it happened, what that cost in all, and a call that shows it.
    Occurrences occurrences;
    std::string text;
    std::string remedy;
    /// Null unless its remedy was tried. It lies in the summary, and an earlier finding may have it too.
    const TriedEdit* edit = nullptr;
    bool repeatsEdit = false;

    bool isAboutResults() const { return kind <= Kind::DiffersFromMat; }
    bool changesPixels() const { return edit != nullptr && edit->differingSamples > 0; }
    bool isAboutCompiling() const { return kind == Kind::FirstCall || kind == Kind::Recompile; }
};

/// As JSON has it, such as "cpu-fallback".
std::string_view name(Finding::Kind kind);

/// Each only where the record shows it, and the costliest first. Those whose remedy changes pixels follow the others.
std::vector<Finding> findingsOf(const Summary& summary, const Frames& frames);

} // namespace umatscope
