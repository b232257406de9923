#include "engine/watch/layer/Reporter.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace umatscope {
namespace {

Reporter*& currentReporter() {
    static auto* reporter = new Reporter;
    return reporter;
}

/// The space is reserved, since a write to a mapping on a full disk would kill the program.
Ring* mapRing(int file) {
    rlimit fileSize{};
    if (getrlimit(RLIMIT_FSIZE, &fileSize) != 0 || fileSize.rlim_cur < sizeof(Ring) ||
        posix_fallocate(file, 0, sizeof(Ring)) != 0)
        return nullptr;
    void* memory = mmap(nullptr, sizeof(Ring), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED)
        return nullptr;
    madvise(memory, sizeof(Ring), MADV_DONTFORK);
    return static_cast<Ring*>(memory);
}

} // namespace

Reporter& Reporter::instance() {
    return *currentReporter();
}

void Reporter::startAfresh() {
    currentReporter() = new Reporter;
}

void Reporter::open() {
    std::call_once(m_opened, [this] {
        const char* folder = std::getenv(spoolVariable);
        if (folder == nullptr)
            return;
        std::string path = std::string(folder) + '/' + std::to_string(getpid()) + "-XXXXXX";
        const int file = mkostemp(path.data(), O_CLOEXEC);
        if (file < 0)
            return;
        // The mapping holds this lock until the process ends, however that happens, and the collector tries it.
        flock(file, LOCK_EX);
        m_ring = mapRing(file);
        close(file);
        std::rename(path.c_str(), (path + (m_ring != nullptr ? ".spool" : ".failed")).c_str());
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
