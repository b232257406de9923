#include "engine/ocl/SelfTest.h"

#include "engine/ocl/Kernel.h"
#include "engine/ocl/ScratchBuffer.h"
#include "engine/platform/Error.h"
#include "kernels/Sources.h"

#include <fmt/format.h>

#include <bit>
#include <random>

namespace umatscope {
namespace {

constexpr std::uint32_t manyRounds = 200'000;

using Vector = std::array<std::uint8_t, 16>;

/// Each work-item's word, and then the total.
std::vector<std::uint32_t> expectedOf(const std::vector<Vector>& input) {
    std::vector<std::uint32_t> expected;
    std::uint32_t total = 0;
    for (Vector bytes : input) {
        std::ranges::replace_if(
            bytes, [](std::uint8_t byte) { return byte <= 100; }, 0);
        const auto [x, y, z, w] = std::bit_cast<std::array<std::uint32_t, 4>>(bytes);
        expected.push_back(static_cast<std::uint32_t>(std::uint64_t{x ^ y} * (z | w) >> 29U) + (x & 0xffffU) / 2);
        total += y & 0xffU;
    }
    expected.push_back(total);
    return expected;
}

DeviceTraits examine(const Device& device) {
    Program program = Program::compile(device, kernels::self_test, "");
    Kernel kernel(program, "self_test", "");
    std::vector<Vector> input(std::min<std::size_t>(64, kernel.groupLimit()));
    std::minstd_rand dice(input.size());
    for (Vector& bytes : input)
        std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(dice() >> 8U); });

    ScratchBuffer in;
    ScratchBuffer out;
    const std::size_t words = input.size() + 3;
    const auto run = [&](std::uint32_t rounds) {
        kernel.args(in.filled(device, std::as_bytes(std::span(input))),
                    out.zeroed(device, words * sizeof(std::uint32_t)), rounds);
        return kernel.run({input.size(), 1}, WorkSize{input.size(), 1});
    };
    run(1);
    const Stopwatch stopwatch;
    const double longMs = run(manyRounds);
    const double hostMs = stopwatch.ms();
    const std::vector<std::uint32_t> found = out.read<std::uint32_t>(device, words);
    if (!std::ranges::equal(expectedOf(input), std::span(found).first(input.size() + 1)))
        throw Error("it gives wrong answers");
    // No device makes 65,535 dependent rounds in 10 µs.
    return {.capsLoops = found[input.size() + 1] != manyRounds, .hasFalseClock = longMs < 0.01 || longMs > 2 * hostMs};
}

} // namespace

DeviceTraits runSelfTest(const Device& device) {
    try {
        return examine(device);
    } catch (const Error& error) {
        throw Error(fmt::format("{} fails its self-test: {}", device.info().name, error.what()), error.details());
    }
}

} // namespace umatscope
