#pragma once

#include "engine/base/Json.h"
#include "engine/watch/profile/Line.h"

#include <variant>

namespace umatscope {

// What the trials of a Python program have measured. docs/record.md describes each under its key in the record.

/// One function's calls from one line of the program.
struct TriedLine {
    std::string file;
    std::uint32_t number = 0;
    std::string function;
};

bool isListed(const Line& line, const std::vector<TriedLine>& lines);

/// One call on a UMat against the same call on a Mat.
struct MatComparison {
    double matMs = 0;
    std::uint64_t samples = 0;
    std::uint64_t differingSamples = 0;
    double largestDifference = 0;
};

/// An edit of the program that made its frames faster.
struct TriedEdit {
    enum class Change : std::uint8_t { Import, ToUMat, ToMat, NoTransfer, Isolated, Pool };
    struct NewLine {
        std::string file;
        std::uint32_t number = 0;
        std::string text;
    };

    std::vector<Change> changes;
    /// The calls that run in another way.
    std::vector<TriedLine> lines;
    /// The lines of source that it rewrites, without their indentation.
    std::vector<NewLine> newLines;
    /// The variable that it sets in the environment, as NAME=VALUE.
    std::string variable;
    /// Where UMatScope's own copy of its Python package lies, if the edit needs it and the program's Python lacks it.
    std::string packageFolder;
    /// For one frame. The saving is the median of the turns' savings.
    double beforeMs = 0;
    double savesMs = 0;
    /// The frames on which it was tried, and the result that differed most.
    std::uint64_t frames = 0;
    std::uint64_t samples = 0;
    std::uint64_t differingSamples = 0;
    double largestDifference = 0;

    /// Whether those frames had one value everywhere.
    bool wereFramesBlank = false;

    bool has(Change change) const;
    /// The new lines, or the variable.
    std::string code() const;
};

/// How the trials have ended.
struct TrialsEnd {
    enum class Outcome : std::uint8_t { Done, OutOfTime, Stopped, Failed };

    Outcome outcome = Outcome::Done;
    /// The calls whose other forms were timed.
    std::vector<TriedLine> lines;
    bool triedUMat = false;
    bool triedLibrary = false;
    /// Whether --against-mat was given.
    bool compares = false;
    /// Why they have failed, or why nothing was tried.
    std::string problem;
};

struct ProgramTrial {
    std::variant<MatComparison, TriedEdit, TrialsEnd> result;

    /// From a line of the record. Throws Error if a key is missing or has another type.
    static ProgramTrial of(const Json& line);
};

} // namespace umatscope
