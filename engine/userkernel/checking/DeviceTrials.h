#pragma once

#include "engine/userkernel/checking/TestImage.h"

namespace umatscope {

/// What launches on the real device can show of a kernel, which is never a line.
class DeviceTrials {
public:
    /// Rows and offsets stay aligned, since a GPU ends its context over a vector that is not.
    DeviceTrials(HelpedKernel& kernel, const TestImage& testImage);

    /// Whether two equal launches give the same. If not, comparing others tells nothing.
    bool isRepeatable() { return areAlike(outcomeOf({}), m_plain); }
    /// The steps and offsets on whose values the result depends.
    std::vector<BoundArgument> ignoredArguments();

    std::optional<KernelProblem> strayWrites() const;
    std::optional<KernelProblem> strayReads();
    /// Pixels that show what the result's buffer held before, because they are unwritten or made from it.
    std::optional<KernelProblem> leftovers(bool mayCompare);

private:
    /// A launch differs from the plain one in one of these.
    struct Change {
        /// A step or an offset.
        const BoundArgument* larger = nullptr;
        bool isPart = false;
        std::uint8_t aroundSources = 0x85;
        std::uint8_t inResult = 0x85;
    };

    struct Outcome {
        /// Empty for a kernel that only fills buffers.
        Image result;
        std::vector<std::string> buffers;
        std::optional<KernelProblem> strayWrites;
    };

    Outcome outcomeOf(const Change& change);
    std::optional<KernelProblem> findStrayWrites(const LaidOut& laid, const HelperReply& reply,
                                                 std::size_t buffer) const;
    /// For the pixels of the result that `isWrong`.
    std::optional<KernelProblem> problemAt(KernelProblem::Kind kind, const std::string& text,
                                           const std::function<bool(int, int)>& isWrong) const;
    static bool areAlike(const Outcome& first, const Outcome& second);

    HelpedKernel& m_kernel;
    const TestImage& m_testImage;
    Outcome m_plain;
};

} // namespace umatscope
