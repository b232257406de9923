#pragma once

#include "gui/cli/BatchTable.h"
#include "gui/cli/Options.h"
#include "gui/cli/RunText.h"
#include "gui/core/Failure.h"

#include <set>

namespace umatscope {

/// A run that is still to be told of.
struct RunRow {
    RunSubject subject;
    Report report;
    /// As CSV.
    std::string objects;
    /// The command that repeats it, without its output.
    std::vector<std::string> command;
    Path output;
    bool replacesFile = false;
};

/// All that a batch prints and puts into its tables. It tells of a result only once that has been saved.
class BatchLog {
public:
    explicit BatchLog(const Options& options);

    /// For a result that has been saved, or needs no saving.
    void tell(const RunRow& row);
    /// For a page of a stack whose file is not whole yet. `release` tells of those, and `fail` or `drop` forgets them.
    void hold(const RunRow& row);
    void release();
    void drop();
    void fail(const Path& input, const Failure& failure);

    /// Saves the tables. Gives false, after saying why, if that fails.
    bool saveTables();

    std::size_t failures() const { return m_failures; }

private:
    struct Line {
        QString text;
        std::vector<std::string> notices;
    };

    const Options& m_options;
    BatchTable m_objects;
    BatchTable m_values;
    std::vector<Line> m_held;
    bool m_heldReplacesFile = false;
    std::set<std::pair<Path, std::string>> m_noticed;
    std::size_t m_failures = 0;
};

} // namespace umatscope
