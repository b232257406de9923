#include "engine/watch/layer/Reporter.h"
#include "engine/platform/Guest.h"
#include "engine/watch/live/CallNote.h"

namespace umatscope {
namespace {

Reporter*& currentReporter() {
    static auto* reporter = new Reporter;
    return reporter;
}

} // namespace

const std::string& spoolFolder() {
    static const auto* const folder = new std::string(environmentText(spoolVariable).value_or(""));
    return *folder;
}

Reporter& Reporter::instance() {
    return *currentReporter();
}

void Reporter::startAfresh() {
    currentReporter() = new Reporter;
}

void Reporter::open() {
    std::call_once(m_opened, [this] {
        if (!spoolFolder().empty() && !environmentText(repeatsVariable))
            m_ring =
                static_cast<Ring*>(createSpool(spoolFolder() + '/' + std::to_string(currentProcessId()), sizeof(Ring)));
    });
}

ByteWriter Reporter::opening(MessageKind kind, std::uint64_t number) {
    ByteWriter writer;
    // Enough for most launches, and within the sizes that malloc serves fastest.
    writer.reserve(1000);
    writer(kind, number);
    return writer;
}

bool Reporter::push(std::string_view message, std::size_t spare) {
    if (hasExitEndedThreads())
        return false;
    open();
    const std::lock_guard lock(m_mutex);
    if (m_ring == nullptr)
        return false;
    const bool isPushed = m_ring->push(message, spare);
    if (!isPushed && spare > 0)
        m_ring->noteLostCall();
    return isPushed;
}

} // namespace umatscope
