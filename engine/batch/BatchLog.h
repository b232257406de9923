#pragma once

#include "engine/batch/BatchListener.h"
#include "engine/batch/BatchOrder.h"
#include "engine/batch/output/BatchTable.h"
#include "engine/batch/output/Spool.h"

#include <set>

namespace umatscope {

/// All that a batch tells and puts into its tables. It tells of a result only once that has been saved.
class BatchLog {
public:
    BatchLog(const BatchOrder& order, BatchListener& listener);

    /// For a result that has been saved, or needs no saving.
    void tell(const RunRow& row);
    /// For a camera's frame, which cannot be had again. If a table has no room for it, that table keeps its rows so
    /// far, and Error is thrown.
    void tellLive(const RunRow& row);
    /// For a page of a stack whose file is not whole yet. `release` tells of those, and `fail` or `drop` forgets them.
    void hold(const RunRow& row);
    void release();
    void drop();
    /// For what no row has said of that input.
    void notice(const Path& input, const std::string& text);
    void fail(const Path& input, const Error& error);

    /// Saves the tables. Gives false, after saying why, if that fails.
    bool saveTables();

    /// Those of the rows that have been told.
    const std::optional<std::size_t>& objects() const { return m_objectCount; }
    std::size_t failures() const { return m_failures; }

private:
    const BatchOrder& m_order;
    BatchListener& m_listener;
    bool m_hasTimes;
    BatchTable m_objects;
    BatchTable m_values;
    /// Each is a description and its notices.
    Spool m_held;
    std::optional<std::size_t> m_heldObjects;
    bool m_heldReplacesFile = false;
    std::set<std::pair<Path, std::string>> m_noticed;
    std::size_t m_failures = 0;
    std::optional<std::size_t> m_objectCount;
};

} // namespace umatscope
