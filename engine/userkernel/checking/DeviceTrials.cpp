#include "engine/userkernel/checking/DeviceTrials.h"

#include "engine/base/Memory.h"
#include "engine/image/Channel.h"
#include "engine/userkernel/helper/Unwritten.h"

#include <fmt/format.h>

namespace umatscope {

namespace {

/// The first plane, and no alpha that the picture leaves out.
Image shownPartOf(const Image& result, const TestImage& testImage) {
    const Image plane = result.view({0, 0, result.width(), testImage.shape().height});
    return testImage.pass().shown.channels == 3 ? selectChannel(plane, Channel::All) : plane;
}

} // namespace

DeviceTrials::DeviceTrials(HelpedKernel& kernel, const TestImage& testImage)
    : m_kernel(kernel), m_testImage(testImage), m_plain(outcomeOf({})) {}

DeviceTrials::Outcome DeviceTrials::outcomeOf(const Change& change) {
    using Gets = BoundArgument::Gets;
    const auto place = [&](const BoundArgument& image, const Shape& shape) {
        const auto isLarger = [&](Gets gets) {
            return change.larger != nullptr && change.larger->gets == gets &&
                   m_testImage.arguments()[change.larger->owner].name == image.name;
        };
        constexpr std::size_t vector = 16;
        constexpr std::size_t marginRows = 4;
        const std::size_t step =
            (roundUp(shape.width, vector) + (isLarger(Gets::Step) ? 3 : 2) * vector) * shape.pixelBytes();
        const std::size_t offset =
            change.isPart || isLarger(Gets::Offset) ? marginRows * step + vector * shape.pixelBytes() : 0;
        return Placing{step, offset, offset + (shape.height + marginRows) * step};
    };
    const LaidOut laid = m_testImage.layOut({place, change.aroundSources, change.inResult});
    m_kernel.job.trial = laid.trial;
    const HelperReply reply = m_kernel.ask(HelperJob::Kind::Trial);
    Outcome outcome;
    for (std::size_t i = 0; i < laid.holdings.size(); ++i) {
        const BoundArgument& argument = laid.holdings[i].argument;
        if (argument.gets == Gets::Result && argument.name == m_testImage.pass().result()->name)
            outcome.result = shownPartOf(laid.holdings[i].unpack(reply.contents.at(i)), m_testImage);
        else if (argument.gets == Gets::Buffer)
            outcome.buffers.push_back(reply.contents.at(i));
        if (!outcome.strayWrites)
            outcome.strayWrites = findStrayWrites(laid, reply, i);
    }
    return outcome;
}

std::optional<KernelProblem> DeviceTrials::findStrayWrites(const LaidOut& laid, const HelperReply& reply,
                                                           std::size_t buffer) const {
    const Holding& holding = laid.holdings[buffer];
    const std::string& before = laid.trial.launch.buffers[buffer].before;
    const std::string& after = reply.contents.at(buffer);
    KernelProblem problem{.kind = KernelProblem::Kind::WriteOutside, .count = 1};
    if (holding.argument.gets < BoundArgument::Gets::Result && after != before) {
        problem.text = fmt::format("It writes to its source {}", holding.argument.name);
        return problem;
    }
    std::set<WorkItem> items;
    const bool isStepped = holding.argument.isImage() && holding.argument.form == BoundArgument::Form::Stepped;
    for (std::size_t at = 0; isStepped && at < before.size(); ++at) {
        const std::size_t inside = std::max(at, holding.offset) - holding.offset;
        const auto row = static_cast<int>(inside / holding.step);
        const bool isAround =
            at < holding.offset || row >= holding.shape.height || inside % holding.step >= holding.shape.rowBytes();
        if (isAround && after[at] != before[at])
            items.insert(
                m_testImage.grid().itemAt(static_cast<int>(inside % holding.step / holding.shape.pixelBytes()), row));
    }
    if (!items.empty())
        return KernelProblem{problem.kind,
                             0,
                             *items.begin(),
                             items.size(),
                             fmt::format("It writes outside an image of {}", m_testImage.sizeText()),
                             m_testImage.areasOf(items)};
    problem.text = fmt::format("It writes {} of {}", reply.damage.at(buffer), holding.argument.name);
    return reply.damage.at(buffer).empty() ? std::nullopt : std::optional(problem);
}

bool DeviceTrials::areAlike(const Outcome& first, const Outcome& second) {
    return first.buffers == second.buffers &&
           (first.result.empty() || countDifferences(first.result, second.result) == 0);
}

std::optional<KernelProblem> DeviceTrials::problemAt(KernelProblem::Kind kind, const std::string& text,
                                                     const std::function<bool(int, int)>& isWrong) const {
    std::set<WorkItem> items;
    for (int y = 0; y < m_plain.result.height(); ++y) {
        for (int x = 0; x < m_plain.result.width(); ++x) {
            if (isWrong(x, y))
                items.insert(m_testImage.grid().itemAt(x, y));
        }
    }
    return items.empty()
               ? std::nullopt
               : std::optional(KernelProblem{kind, 0, *items.begin(), items.size(), text, m_testImage.areasOf(items)});
}

std::vector<BoundArgument> DeviceTrials::ignoredArguments() {
    std::vector<BoundArgument> ignored;
    for (const BoundArgument& argument : m_testImage.arguments()) {
        if (argument.gets != BoundArgument::Gets::Step && argument.gets != BoundArgument::Gets::Offset)
            continue;
        // A race that has gone the other way would not give the same twice.
        if (const Outcome moved = outcomeOf({&argument});
            !areAlike(moved, m_plain) && areAlike(moved, outcomeOf({&argument})))
            ignored.push_back(argument);
    }
    return ignored;
}

std::optional<KernelProblem> DeviceTrials::strayWrites() const {
    return m_plain.strayWrites;
}

std::optional<KernelProblem> DeviceTrials::strayReads() {
    const Outcome dark = outcomeOf({.isPart = true, .aroundSources = 0});
    const Outcome bright = outcomeOf({.isPart = true, .aroundSources = 0xff});
    const std::string text =
        fmt::format("Its result depends on what lies outside an image of {}", m_testImage.sizeText());
    if (dark.buffers != bright.buffers)
        return KernelProblem{.kind = KernelProblem::Kind::ReadOutside, .count = 1, .text = text};
    return problemAt(KernelProblem::Kind::ReadOutside, text, [&](int x, int y) {
        return countDifferences(dark.result.view({x, y, 1, 1}), bright.result.view({x, y, 1, 1})) > 0;
    });
}

std::optional<KernelProblem> DeviceTrials::leftovers(bool mayCompare) {
    constexpr std::uint8_t otherFilling = 0x7a;
    if (const BoundArgument* result = m_testImage.pass().result();
        result != nullptr && (result->isInPlace || result->startsAsZeros))
        return std::nullopt;
    const Outcome other = outcomeOf({.inResult = otherFilling});
    const auto isUnwritten = [&](int x, int y) {
        return countUnwritten(std::array{FilledResult{m_plain.result.view({x, y, 1, 1}), Change().inResult},
                                         FilledResult{other.result.view({x, y, 1, 1}), otherFilling}}) > 0;
    };
    const auto isMadeOfFilling = [&](int x, int y) {
        return !isUnwritten(x, y) &&
               countDifferences(m_plain.result.view({x, y, 1, 1}), other.result.view({x, y, 1, 1})) > 0;
    };
    const std::optional<KernelProblem> unset =
        problemAt(KernelProblem::Kind::Uninitialised,
                  "It uses what its result held before, which a new UMat leaves unset", isMadeOfFilling);
    return unset && mayCompare
               ? unset
               : problemAt(KernelProblem::Kind::Unwritten,
                           fmt::format("It leaves pixels of an image of {} unwritten", m_testImage.sizeText()),
                           isUnwritten);
}

} // namespace umatscope
