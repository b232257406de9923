#pragma once

namespace umatscope {

/// Every `main` that uses the engine calls this first. If the process was started as the helper for edited
/// kernels, it serves its parent and never returns.
void becomeHelperIfAsked(int argc, char** argv);

} // namespace umatscope
