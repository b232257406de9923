#pragma once

#include "tests/support/Fixtures.h"

namespace umatscope::test {

/// Options of `umatscope run` whose time is worth knowing.
struct OptionJob {
    QString title;
    QStringList options;
    /// The title of an earlier job that lacks only what this one is about. It is empty for the first job.
    QString baseline;
    /// Null for a job about an output.
    const Operation* operation = nullptr;
    /// False for what only `run` does, such as printing JSON.
    bool suitsWindow = true;
};

/// A job for each operation in the table and for each of its methods, and then one for each output. `input` is the
/// image that they are for. The files that they name lie in `scratch`.
std::vector<OptionJob> optionJobs(const Scratch& scratch, const StepInput& input);

} // namespace umatscope::test
