#pragma once

namespace umatscope {

// For a process of this program that something other than ChildProcess has started, as Qt does.

/// The same as Spawn::isHelper.
void treatAsHelper(int process);

/// It ends at once, or after it has cleaned up if it holds DeferredInterrupts.
void askToEnd(int process);

} // namespace umatscope
