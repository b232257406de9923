#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <stop_token>
#include <vector>

namespace umatscope {

std::size_t coreCount();

/// Calls `work(index, worker)` for each index below `count`, on up to `coreCount()` threads, which `worker` numbers.
/// Once a call has thrown no more are started, and the exception of the lowest index is passed on.
void inParallel(std::size_t count, const std::function<void(std::size_t index, std::size_t worker)>& work);

/// Calls `work(first, end)` for bands of the rows, in parallel where `rowBytes` makes that worthwhile.
void inBands(int rows, std::size_t rowBytes, const std::function<void(int first, int end)>& work);

/// For a plain host version: calls `work(y)` for each row of `rowBytes`, on all cores, and ends if it is asked to stop.
void shareRows(int rows, std::size_t rowBytes, const std::stop_token& stop, const std::function<void(int y)>& work);

/// Makes `count` pieces in parallel, a few for each core at a time, and has this thread `use` them in order.
template <class Make, class Use>
void makeInOrder(std::size_t count, const Make& make, const Use& use) {
    for (std::size_t first = 0; first < count;) {
        std::vector<decltype(make(first))> pieces(std::min(count - first, 8 * coreCount()));
        inParallel(pieces.size(), [&](std::size_t index, std::size_t) { pieces[index] = make(first + index); });
        for (auto& piece : pieces)
            use(first++, piece);
    }
}

} // namespace umatscope
