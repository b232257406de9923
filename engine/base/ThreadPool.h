#pragma once

#include <cstddef>
#include <functional>

namespace umatscope {

/// Calls `serve(0)` on this thread and `serve(1)` to `serve(helpers)` on others, and returns once all calls have ended.
/// A helper that comes after `serve(0)` has ended is not called. `serve` must not throw.
/// Helpers wait a moment for further work, since starting a thread can take as long as reading a page.
void serveOnPool(std::size_t helpers, const std::function<void(std::size_t worker)>& serve);

} // namespace umatscope
