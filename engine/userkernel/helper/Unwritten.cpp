#include "engine/userkernel/helper/Unwritten.h"

#include <algorithm>
#include <string_view>

namespace umatscope {

bool holdsFilling(const Image& result, std::uint8_t filling) {
    const std::string sample(sampleBytes(result.depth()), static_cast<char>(filling));
    for (int y = 0; y < result.height(); ++y) {
        if (std::string_view(reinterpret_cast<const char*>(result.rowData(y)), result.shape().rowBytes())
                .find(sample) != std::string_view::npos)
            return true;
    }
    return false;
}

std::size_t countUnwritten(std::span<const FilledResult> runs) {
    const Image& first = runs.front().result;
    const std::size_t bytes = sampleBytes(first.depth());
    const auto isFilling = [&](int y, std::size_t at) {
        return std::ranges::all_of(runs, [&](const FilledResult& run) {
            const std::byte* sample = run.result.rowData(y) + at;
            return std::all_of(sample, sample + bytes, [&](std::byte byte) { return byte == std::byte{run.filling}; });
        });
    };
    const std::size_t pixelBytes = first.shape().pixelBytes();
    const std::size_t rowBytes = first.shape().rowBytes();
    std::size_t unwritten = 0;
    for (int y = 0; y < first.height(); ++y) {
        for (std::size_t pixel = 0; pixel < rowBytes; pixel += pixelBytes) {
            bool skipped = false;
            for (std::size_t at = pixel; at < pixel + pixelBytes; at += bytes)
                skipped = skipped || isFilling(y, at);
            unwritten += skipped ? 1 : 0;
        }
    }
    return unwritten;
}

} // namespace umatscope
