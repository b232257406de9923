#pragma once

#include "engine/ops/Operation.h"

namespace umatscope {

/// In seconds, for one launch.
inline constexpr double defaultTimeLimit = 10;

/// The threshold, with a user's kernel in place of ours.
Operation editedOperation();

/// Any kernel of the user's own, bound by its signature: as the selection, or as a step before or after it.
Operation ownKernelOperation(Stage stage);

/// Makes a selection's `entry`, which is the trigger of the second, agree with its `kernel`. It is left unset for a
/// kernel that runs as the threshold, and is empty for the only kernel of any other source.
void settleEntry(Values& selection);

} // namespace umatscope
