#pragma once

#include "engine/chain/Chain.h"
#include "engine/chain/Report.h"

namespace umatscope {

/// The parameters of a user's kernel. Its text completes its operation at run time, with the values that `set` gives.

/// In seconds, for one launch.
inline constexpr double defaultTimeLimit = 10;

/// The threshold, with a user's kernel in place of ours.
const Operation& editedOperation();

/// The name of the source that holds the page before.
inline const std::string previousSource = "previous";

/// Any kernel of the user's own, bound by its signature: as the selection, or as a step before or after it.
const Operation& userKernelOperation(Stage stage);

/// Makes the option `entry`, which asks for the second, agree with `kernel`. It is left unset for a kernel that runs as
/// the threshold, and is empty for the only kernel of any other source.
void settleEntry(Values& options);

} // namespace umatscope
