#include "engine/platform/SharedFile.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace umatscope {

std::shared_ptr<void> mapSharedFile(const std::string& path, std::size_t bytes) {
    const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        return nullptr;
    // Growing past the limit for files, or writing to a mapping on a full disk, would kill the process.
    rlimit fileSize{};
    const auto size = static_cast<off_t>(bytes);
    const bool hasRoom =
        lseek(file, 0, SEEK_END) >= size ||
        (getrlimit(RLIMIT_FSIZE, &fileSize) == 0 && fileSize.rlim_cur >= bytes && posix_fallocate(file, 0, size) == 0);
    void* memory = hasRoom ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    if (memory == MAP_FAILED)
        return nullptr;
    return {memory, [bytes](void* pages) { munmap(pages, bytes); }};
}

} // namespace umatscope
