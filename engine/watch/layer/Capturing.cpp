#include "engine/watch/layer/Capturing.h"

#include "engine/base/Stopwatch.h"
#include "engine/platform/Guest.h"
#include "engine/watch/layer/LaunchDescription.h"
#include "engine/watch/layer/Objects.h"
#include "engine/watch/layer/Pictures.h"
#include "engine/watch/layer/Reporter.h"
#include "engine/watch/layer/Sources.h"
#include "engine/watch/layer/ThreadClock.h"

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <thread>
#include <tuple>
#include <utility>

namespace umatscope {
namespace {

std::string pathFor(std::string_view prefix, int place) {
    return spoolFolder() + std::string(prefix) + std::to_string(place);
}

/// Waits for a while only, since the queue may be waiting for something that this very thread is yet to do.
bool completes(cl_command_queue queue, cl_event event) {
    constexpr double patienceMs = 60'000;
    driver().clFlush(queue);
    const auto status = [event] {
        return queried<cl_int>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    };
    for (const Stopwatch waited; status() > CL_COMPLETE && waited.ms() < patienceMs;)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const bool isComplete = status() == CL_COMPLETE;
    driver().clReleaseEvent(event);
    return isComplete;
}

/// By way of a copy, since the host may have no access to the buffer itself.
bool readMemory(cl_command_queue queue, cl_mem memory, const ImageForm* form, std::string& bytes) {
    auto* context = queried<cl_context>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    cl_mem copy = driver().clCreateBuffer(context, CL_MEM_READ_WRITE, bytes.size(), nullptr, nullptr);
    if (copy == nullptr)
        return false;
    cl_event copied = nullptr;
    const std::array<std::size_t, 3> origin{};
    const cl_int status =
        form == nullptr ? driver().clEnqueueCopyBuffer(queue, memory, copy, 0, 0, bytes.size(), 0, nullptr, &copied)
                        : driver().clEnqueueCopyImageToBuffer(
                              queue, memory, copy, origin.data(),
                              std::array<std::size_t, 3>{form->region[0], form->region[1], form->region[2]}.data(), 0,
                              0, nullptr, &copied);
    const bool isRead = status == CL_SUCCESS && completes(queue, copied) &&
                        driver().clEnqueueReadBuffer(queue, copy, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr,
                                                     nullptr) == CL_SUCCESS;
    driver().clReleaseMemObject(copy);
    return isRead;
}

} // namespace

std::unique_ptr<Capturing> Capturing::claim(const std::string& kernel) {
    static const char* const list = std::getenv(captureVariable);
    if (list == nullptr)
        return nullptr;
    const std::string wanted = kernel + ':' + std::to_string(++LockedObjects()->launchCounts[kernel]) + ' ';
    auto capturing = std::make_unique<Capturing>();
    std::string_view rest = list;
    for (int place = 0; rest.find(' ') != std::string_view::npos; ++place, rest.remove_prefix(rest.find(' ') + 1)) {
        if (rest.starts_with(wanted) && claimFile(pathFor(claimedPrefix, place)))
            capturing->m_places.push_back(place);
    }
    return capturing->m_places.empty() ? nullptr : std::move(capturing);
}

void Capturing::describe(cl_program program, const LaunchBegun& launch) {
    auto* device = queried<cl_device_id>(driver().clGetCommandQueueInfo, m_queue, CL_QUEUE_DEVICE);
    const KnownProgram known = LockedObjects()->programs[program];
    m_launch = LaunchDescription(launch);
    m_launch.capture.device = queriedText(driver().clGetDeviceInfo, device, CL_DEVICE_NAME);
    m_launch.capture.source = sourceOf(program);
    m_launch.capture.options = known.options;
    const std::uint64_t bytes = std::accumulate(m_launch.sizes.begin(), m_launch.sizes.end(), std::uint64_t{0});
    if (m_launch.refusal.empty() && m_places.empty())
        m_launch.refusal = reservePictureBytes(2 * bytes) ? "" : "the snapshot is full";
    else if (m_launch.refusal.empty() && m_launch.capture.source.empty())
        m_launch.refusal =
            "its program was not built from source. The program may have a cache of its own, which must be off";
    else if (m_launch.refusal.empty() && m_launch.buffers.empty())
        m_launch.refusal = "it has no buffer, and so no result";
    else if (m_launch.refusal.empty() && bytes > Capture::mostBytes)
        m_launch.refusal = "its buffers have " + std::to_string(bytes >> 20) + " MiB, and may have " +
                           std::to_string(Capture::mostBytes >> 20) + " MiB";
}

bool Capturing::readAll(std::string Capture::Buffer::*into, std::span<const cl_event> waitList) {

    // A queue may run out of order, and the launch's own events may belong to another.
    cl_event ready = nullptr;
    if (driver().clEnqueueMarkerWithWaitList(m_queue, waitList.size(), waitList.empty() ? nullptr : waitList.data(),
                                             &ready) != CL_SUCCESS ||
        !completes(m_queue, ready))
        return false;
    m_launch.capture.buffers.resize(m_launch.buffers.size());
    for (std::size_t i = 0; i < m_launch.buffers.size(); ++i) {
        (m_launch.capture.buffers[i].*into).resize(m_launch.sizes[i]);
        if (!readMemory(m_queue, m_launch.buffers[i], m_launch.capture.formOf(i), m_launch.capture.buffers[i].*into))
            return false;
    }
    return true;
}

void Capturing::before(cl_command_queue queue, cl_program program, const LaunchBegun& launch,
                       std::span<const cl_event> waitList) {
    const UnseenWork unseen;
    m_queue = queue;
    describe(program, launch);
    try {
        if (m_launch.refusal.empty() && !readAll(&Capture::Buffer::before, waitList))
            m_launch.refusal = "its buffers could not be read before it";
    } catch (const std::bad_alloc&) {
        m_launch.refusal = "there is not enough memory";
    }
}

void Capturing::after(cl_int status, const std::string& function) {
    const UnseenWork unseen;
    try {
        if (m_launch.refusal.empty() && (status != CL_SUCCESS || !readAll(&Capture::Buffer::changed, {})))
            m_launch.refusal = "the launch failed, or did not end within a minute";
        for (Capture::Buffer& buffer : m_launch.capture.buffers) {
            if (buffer.changed == buffer.before)
                std::string().swap(buffer.changed);
        }
        m_launch.capture.function = function;
        if (m_launch.refusal.empty() && m_places.empty())
            leavePicture(threadMs(), ".launch", ByteWriter()(m_launch.capture).bytes());
        else if (m_launch.refusal.empty())
            leave(capturedPrefix, ByteWriter()(m_launch.capture).bytes());
    } catch (const std::bad_alloc&) {
        m_launch.refusal = "there is not enough memory";
    }
    if (!m_launch.refusal.empty())
        leave(refusedPrefix, m_launch.refusal);
}

void Capturing::leave(std::string_view prefix, std::string_view bytes) const {
    for (const int place : m_places)
        fillClaim(pathFor(claimedPrefix, place), pathFor(prefix, place), {bytes});
}

} // namespace umatscope
