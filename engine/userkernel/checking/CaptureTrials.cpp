#include "engine/userkernel/checking/CaptureTrials.h"

#include "engine/base/ScopeExit.h"
#include "engine/base/Text.h"
#include "engine/userkernel/instrument/Extents.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

/// The same rows with another step, behind more rows.
BufferView relaid(BufferView view, std::size_t step, std::size_t moreRows) {
    view.offset = (view.offset / view.step + moreRows) * step + view.offset % view.step;
    view.step = step;
    return view;
}

void relay(Capture& launch, const BufferView& from, const BufferView& to) {
    std::string& bytes = launch.buffers[from.buffer].before;
    std::string moved((to.offset / to.step - from.offset / from.step) * to.step, 0);
    for (std::size_t at = 0; at < bytes.size(); at += from.step)
        moved.append(bytes, at, from.step).append(to.step - from.step, 0);
    bytes = std::move(moved);
    launch.arguments[from.argument + 1].bytes = ByteWriter()(static_cast<std::int32_t>(to.step)).bytes();
    launch.arguments[from.argument + 2].bytes = ByteWriter()(static_cast<std::int32_t>(to.offset)).bytes();
}

void invertFrom(std::string& bytes, std::size_t first) {
    for (std::size_t at = first; at < bytes.size(); ++at)
        bytes[at] = static_cast<char>(~bytes[at]);
}

} // namespace

CaptureTrials::CaptureTrials(HelpedKernel& kernel)
    : m_kernel(kernel), m_capture(*kernel.call.stepInput.capture), m_edit(kernel.job.trial.launch),
      m_images(guessViews(m_capture)) {
    std::erase_if(m_images, [&](const BufferView& view) {
        return !view.followsConvention || m_capture.formOf(view.buffer) != nullptr;
    });
    if (m_images.empty())
        return;
    m_plain = {contentsAfter(false, {}), contentsAfter(true, {})};
    m_canTell = !m_plain[1].empty() && showTheSame(m_plain[0], contentsAfter(false, {}));
}

void CaptureTrials::choose(HelperJob& job, bool isEdit) const {
    Capture& launch = job.trial.launch = m_edit;
    if (!isEdit) {
        std::tie(launch.kernel, launch.range) = std::tie(m_capture.kernel, m_capture.range);
        job.plan.source = m_capture.source;
        job.plan.options = splitOptions(m_capture.options);
    }
}

CaptureTrials::Contents CaptureTrials::contentsAfter(bool isEdit, const Change& change) {
    HelperJob& job = m_kernel.job;
    const ScopeExit restore([&job, plan = job.plan] { job.plan = plan; });
    choose(job, isEdit);
    if (change)
        change(job.trial.launch);
    try {
        return m_kernel.ask(HelperJob::Kind::Trial).contents;
    } catch (const KernelCrash&) {
        return {};
    }
}

bool CaptureTrials::showTheSame(const Contents& first, const Contents& second, const BufferView* moved) const {
    return !first.empty() && !second.empty() && std::ranges::all_of(m_images, [&](const BufferView& view) {
        const BufferView& later = moved != nullptr && moved->buffer == view.buffer ? *moved : view;
        return countDifferences(view.imageOf(first[view.buffer]),
                                later.imageOf(second[view.buffer]).view({0, 0, view.shape().width, view.rows})) == 0;
    });
}

bool CaptureTrials::onlyEditMinds(const Change& change, const BufferView* moved) {
    return !showTheSame(m_plain[1], contentsAfter(true, change), moved) &&
           showTheSame(m_plain[0], contentsAfter(false, change), moved);
}

/// A byte is written if it ends the same whatever it held, and left alone if it keeps both fillings.
void CaptureTrials::addFootprintProblems(std::vector<KernelProblem>& problems, const BufferView& view) {
    const Change refill = [&](Capture& launch) { invertFrom(launch.buffers[view.buffer].before, 0); };
    const std::array refilled{contentsAfter(false, refill), contentsAfter(true, refill)};
    if (refilled[0].empty() || refilled[1].empty())
        return;
    const std::string& before = m_capture.buffers[view.buffer].before;
    for (const std::size_t writer : {0, 1}) {
        std::size_t count = 0;
        std::size_t first = 0;
        for (std::size_t at = 0; at < before.size(); ++at) {
            if (m_plain.at(writer)[view.buffer][at] == refilled.at(writer)[view.buffer][at] &&
                m_plain.at(1 - writer)[view.buffer][at] == before[at] &&
                refilled.at(1 - writer)[view.buffer][at] == static_cast<char>(~before[at]) && count++ == 0)
                first = at;
        }
        if (count > 0)
            problems.push_back(
                {.kind = writer == 0 ? KernelProblem::Kind::Unwritten : KernelProblem::Kind::WriteOutside,
                 .count = count,
                 .text = fmt::format("It {} {} of argument {} that the captured kernel {}, from row {} on",
                                     writer == 0 ? "skips" : "writes", counted(count, "byte"), view.argument + 1,
                                     writer == 0 ? "writes" : "leaves alone", first / view.step)});
    }
}

std::vector<KernelProblem> CaptureTrials::problems() {
    // A GPU ends its context over a vector that is not aligned.
    constexpr std::size_t alignedPixels = 64;
    std::vector<KernelProblem> found;
    std::vector<std::string> ignored;
    for (const BufferView& view : m_images) {
        for (const BufferView& moved :
             {relaid(view, view.step + alignedPixels * view.shape().pixelBytes(), 0), relaid(view, view.step, 1)}) {
            if (onlyEditMinds([&](Capture& launch) { relay(launch, view, moved); }, &moved))
                ignored.push_back(fmt::format("the {} of argument {}", moved.step != view.step ? "step" : "offset",
                                              view.argument + 1));
        }
        const auto spoilSpareRows = [&](Capture& launch) {
            invertFrom(launch.buffers[view.buffer].before, view.offset + view.rows * view.step);
        };
        if (!m_capture.buffers[view.buffer].changed.empty())
            addFootprintProblems(found, view);
        else if (onlyEditMinds(spoilSpareRows))
            found.push_back({.count = 1,
                             .text = fmt::format("Its result depends on what lies below the {} of argument {}",
                                                 counted(view.rows, "row"), view.argument + 1)});
    }
    if (!ignored.empty())
        found.push_back({.kind = KernelProblem::Kind::IgnoresLayout,
                         .count = ignored.size(),
                         .text = "It does not follow " + listText(ignored, "and") + ", as the captured kernel does"});
    return found;
}

void CaptureTrials::misalign(HelperJob& job, bool isEdit) const {
    choose(job, isEdit);
    for (const BufferView& view : m_images)
        relay(job.trial.launch, view, relaid(view, view.step + view.shape().pixelBytes(), 0));
    job.extents = extentsOf(job.plan, &job.trial.launch);
}

} // namespace umatscope
