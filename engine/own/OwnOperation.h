#pragma once

#include "engine/chain/Chain.h"
#include "engine/chain/Report.h"

namespace umatscope {

/// The parameters of a user's kernel. Its text completes its operation at run time, with the values that `set` gives.
namespace key {
inline constexpr Key<SourceFile> kernel{"kernel"};
inline constexpr Key<std::string> entry{"entry"}, buildOptions{"build-options"};
inline constexpr Key<double> timeLimit{"time-limit"};
inline constexpr Key<NamedNumbers> set{"set"};
inline constexpr Key<NamedImages> input{"input"};
} // namespace key

/// In seconds, for one launch.
inline constexpr double defaultTimeLimit = 10;

/// The threshold, with a user's kernel in place of ours.
const Operation& editedOperation();

/// The name of the source that holds the page before.
inline const std::string previousSource = "previous";

/// Any kernel of the user's own, bound by its signature: as the selection, or as a step before or after it.
const Operation& ownKernelOperation(Stage stage);

/// Makes the option `entry`, which asks for the second, agree with `kernel`. It is left unset for a kernel that runs as
/// the threshold, and is empty for the only kernel of any other source.
void settleEntry(Values& options);

/// The same chain with our threshold in place of a selector that is the user's.
Chain withBuiltIn(Chain chain);

/// Only a run tells which values a user's kernel has. Throws an Error of usage if it was given another or a wrong one,
/// or lacks an image.
void requireKnownValues(const Report& report);

} // namespace umatscope
