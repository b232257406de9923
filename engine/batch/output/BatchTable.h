#pragma once

#include "engine/base/Files.h"

#include <optional>

namespace umatscope {

/// A CSV file that describes the results of a batch, and takes the place of the old one when the batch ends.
/// With an empty path it does nothing.
class BatchTable {
public:
    /// Throws if the file cannot be made.
    BatchTable(Path path, std::string_view heading);

    /// A failure is kept for `commit`, so that the batch goes on.
    void add(std::string_view rows);
    /// What has been added so far stays, whatever follows.
    void keep();
    /// Drops the rows since `keep`, whose result was not saved.
    void takeBack();
    /// If the rows since `keep` could not be written, it drops them, so that those before can still be saved. Gives
    /// that failure, or else an empty text.
    std::string recover();

    /// For when a result has replaced an old one, which the old table may describe. That table is renamed, so that no
    /// failure or crash leaves it beside results that it does not describe.
    void retireOldFile();
    /// Throws with the cause of the first failure.
    void commit();

private:
    template <class Action>
    void attempt(const Action& action);

    Path m_path;
    std::optional<PendingFile> m_file;
    std::streampos m_kept;
    Path m_retired;
    std::string m_failure;
};

} // namespace umatscope
