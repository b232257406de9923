#include "engine/watch/Detours.h"

#include "engine/watch/Messages.h"

#include <algorithm>

namespace umatscope {
namespace {

/// Whether moving pixels is all that the function is for, as with cv::UMat::copyTo or cv::imwrite.
bool onlyMoves(std::string_view function) {
    const std::string_view member = function.substr(function.rfind(':') + 1);
    return function.starts_with("cv::_") || member.starts_with('~') || member.starts_with("getMat") ||
           std::ranges::count(std::array{"copyTo", "clone", "getUMat", "release", "deallocate", "operator=", "imwrite",
                                         "imencode", "imshow"},
                              member) > 0;
}

} // namespace

void Detours::Transfers::add(const Event& transfer) {
    const bool isDownload = transfer.kind == Event::Kind::Download;
    // A detour starts with a download.
    if (bytesDown == 0 && !isDownload)
        return;
    // Not from the call, which also waits for the kernels before it.
    startMs = bytesDown == 0 ? transfer.startMs + transfer.deviceDelayMs : startMs;
    endMs = std::max(startMs, transfer.hostEndMs());
    (isDownload ? bytesDown : bytesUp) += transfer.bytes;
    hasReturned = hasReturned || transfer.isReturn;
}

void Detours::Transfers::addTo(Total& total) const {
    total = {total.count + 1, total.bytesDown + bytesDown, total.bytesUp + bytesUp, total.ms + endMs - startMs};
}

void Detours::add(const Event& event) {
    Thread& thread = m_threads[{event.process, event.thread}];
    if (event.facts->function != thread.function || event.call != thread.call) {
        endCall(thread);
        thread.function = event.facts->function;
        thread.call = event.call;
    }
    if (event.hasFailed())
        return;
    if (event.kind == Event::Kind::Launch)
        noteLaunch(thread, event.facts->name);
    else if (event.isTransfer() && !event.facts->function.empty() && !onlyMoves(event.facts->function))
        thread.ofCall.add(event);
    else if (event.isTransfer() && event.bytes >= smallestImageBytes)
        thread.sinceLaunch.add(event);
}

void Detours::endCall(Thread& thread) {
    if (!thread.hasLaunched && thread.ofCall.bytesDown >= smallestImageBytes)
        thread.ofCall.addTo(m_fallbacks[thread.function]);
    thread.hasLaunched = false;
    thread.ofCall = {};
}

void Detours::noteLaunch(Thread& thread, std::string_view kernel) {
    m_rank.try_emplace(kernel, m_rank.size());
    const Transfers& between = thread.sinceLaunch;
    // Where a loop starts over, a result goes down and the next frame comes up. That is no round trip.
    if (!thread.lastKernel.empty() && between.bytesUp > 0 &&
        (between.hasReturned || m_rank[kernel] > m_rank[thread.lastKernel]))
        between.addTo(m_roundTrips[{thread.lastKernel, kernel}]);
    thread.hasLaunched = true;
    thread.lastKernel = kernel;
    thread.sinceLaunch = {};
}

void Detours::finish() {
    for (auto& [key, thread] : m_threads)
        endCall(thread);
}

} // namespace umatscope
