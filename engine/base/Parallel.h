#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <stop_token>
#include <vector>

namespace umatscope {

std::size_t coreCount();

/// Calls `work(index, worker)` for each index below `count`, on up to `coreCount()` threads, which `worker` numbers.
/// Once a call has thrown no more are started, and the exception of the lowest index is passed on.
void inParallel(std::size_t count, const std::function<void(std::size_t index, std::size_t worker)>& work);

/// Calls `work(first, end)` for bands of the rows, in parallel where `rowBytes` makes that worthwhile.
void inBands(int rows, std::size_t rowBytes, const std::function<void(int first, int end)>& work);

/// The sum of `count(y)` over the rows, worked out in such bands.
std::size_t sumOverRows(int rows, std::size_t rowBytes, const std::function<std::size_t(int y)>& count);

/// Like std::count_if. Its counts are as narrow as the samples, which lets the compiler fill its vectors.
template <class T, class Test>
std::size_t countWhere(std::span<const T> samples, const Test& test) {
    using Count = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                     std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint32_t>>;
    constexpr std::size_t atOnce = 240;
    std::size_t all = 0;
    for (std::size_t first = 0; first < samples.size(); first += atOnce) {
        Count count = 0;
        for (const T sample : samples.subspan(first, std::min(atOnce, samples.size() - first)))
            count += test(sample) ? 1 : 0;
        all += count;
    }
    return all;
}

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
