#pragma once

#include "engine/batch/RunRow.h"
#include "engine/chain/Race.h"
#include "engine/platform/Error.h"

namespace umatscope {

/// Whoever shows what a batch does. It is called on the batch's own thread, in the order of the inputs.
class BatchListener {
public:
    /// Where a batch stands. Both count from 1, and `page` is 0 unless it goes through a stack. A camera has 0 `pages`
    /// if it has no end.
    struct Place {
        Path path;
        std::size_t image = 1;
        int page = 0;
        int pages = 1;
    };

    virtual ~BatchListener() = default;

    virtual void reach(const Place& place) = 0;
    /// Whether it shows the selected share, which costs a pass over the result.
    virtual bool wantsShares() const = 0;
    /// For each run, as soon as it has ended.
    virtual void hearKernels(const Report& report) = 0;
    /// A row is put into words at once, and told only once its result is saved, which for a stack is much later.
    virtual std::string describe(const RunRow& row) = 0;
    /// `notices` are those of the row that its file has not had before.
    virtual void tell(const std::string& description, const std::vector<std::string>& notices) = 0;
    virtual void tellRace(const RunRow& row, const std::vector<Lap>& laps) = 0;
    virtual void notice(const std::string& text) = 0;
    /// `input` is empty for a table that is not saved.
    virtual void fail(const Path& input, const Error& error) = 0;
};

} // namespace umatscope
