#include "engine/base/Files.h"

#include "engine/base/Error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <random>
#include <sstream>
#include <utility>

namespace umatscope {
namespace {

/// Throws with the cause alone.
void replaceFile(const Path& path, const std::function<void(std::ostream&)>& write) {
    PendingFile file(path);
    try {
        write(file.stream());
    } catch (const Error&) {
        // An encoder knows only that a write failed.
        if (file.stream())
            throw;
    }
    file.commit();
}

} // namespace

PendingFile::PendingFile(const Path& path) : m_target(linkTarget(path)) {
    struct stat old {};
    const bool existed = stat(m_target.c_str(), &old) == 0;
    if (!existed && errno == ELOOP)
        throw Error(systemErrorText());
    if (existed && !S_ISREG(old.st_mode))
        throw Error("it is not a regular file");
    if (existed && access(m_target.c_str(), W_OK) != 0)
        throw Error(systemErrorText());

    // The name leaves room for the suffix within the system's limit.
    m_partialName = m_target.parent_path() / fmt::format("{}{}{:06x}", m_target.filename().string().substr(0, 200),
                                                         partialSuffix, std::random_device()() & 0xffffffU);
    m_file = Descriptor(open((m_target.parent_path() / ".").c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
    m_isNamed = !m_file;
    if (m_isNamed)
        m_file = Descriptor(open(m_partialName.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!m_file)
        throw Error(errno == ENOENT ? "its folder does not exist" : systemErrorText());
    m_stream.open(reachedBy(), std::ios::in | std::ios::out | std::ios::binary);
    if (existed)
        fchmod(m_file.get(), old.st_mode & ACCESSPERMS);
}

PendingFile::~PendingFile() {
    if (m_isNamed)
        unlink(m_partialName.c_str());
}

Path PendingFile::reachedBy() const {
    return m_isNamed ? m_partialName : Path("/proc/self/fd") / std::to_string(m_file.get());
}

void PendingFile::flush() {
    if (!m_stream.flush())
        throw Error(systemErrorText());
}

void PendingFile::cutAt(std::streampos place) {
    if (!m_stream.seekp(place) || ftruncate(m_file.get(), place) != 0)
        throw Error(systemErrorText());
}

void PendingFile::commit() {
    flush();
    if (fsync(m_file.get()) != 0)
        throw Error(systemErrorText());
    m_isNamed =
        m_isNamed || linkat(AT_FDCWD, reachedBy().c_str(), AT_FDCWD, m_partialName.c_str(), AT_SYMLINK_FOLLOW) == 0;
    if (!m_isNamed || rename(m_partialName.c_str(), m_target.c_str()) != 0)
        throw Error(systemErrorText());
}

Descriptor::Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
    std::swap(m_number, other.m_number);
    return *this;
}

Descriptor::~Descriptor() {
    if (m_number >= 0)
        close(m_number);
}

std::string systemErrorText() {
    return std::generic_category().message(errno);
}

bool writeAll(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR && errno != EAGAIN)
            return false;
        if (pollfd watched{descriptor, POLLOUT, 0}; written < 0)
            poll(&watched, 1, -1);
        else
            bytes.remove_prefix(written);
    }
    return true;
}

std::optional<std::string> readFile(const std::filesystem::path& path) {
    std::error_code ignored;
    if (!is_regular_file(path, ignored))
        return std::nullopt;
    const std::ifstream stream(path, std::ios::binary);
    if (!stream)
        return std::nullopt;
    std::ostringstream bytes;
    bytes << stream.rdbuf();
    return std::move(bytes).str();
}

Path setAside(const Path& path, std::string_view ending) {
    std::error_code status;
    Path aside = Path(path) += fmt::format(".{}", ending);
    for (int number = 2; exists(aside, status); ++number)
        aside = Path(path) += fmt::format(".{}.{}", number, ending);
    std::filesystem::rename(path, aside, status);
    if (status && status != std::errc::no_such_file_or_directory)
        throw Error(fmt::format("cannot rename {}: {}", path.string(), status.message()));
    return aside;
}

std::filebuf openForReading(const Path& path) {
    // Opening a pipe would block, and decoders need to seek.
    std::error_code ignored;
    if (const auto kind = status(path, ignored); exists(kind) && !is_regular_file(kind))
        throw Error(is_directory(kind) ? "it is a folder" : "it is not a regular file");
    std::filebuf file;
    if (file.open(path, std::ios::in | std::ios::binary) == nullptr)
        throw Error(systemErrorText());
    return file;
}

bool isSameFile(const Path& first, const Path& second) {
    std::error_code missing;
    return equivalent(first, second, missing);
}

Path linkTarget(Path path) {
    constexpr int mostLinks = 40;
    std::error_code status;
    for (int links = 0; links < mostLinks && is_symlink(path, status); ++links)
        path = path.parent_path() / read_symlink(path, status);
    return path;
}

void saveAtomically(const Path& path, const std::function<void(std::ostream&)>& write) {
    try {
        replaceFile(path, write);
    } catch (const Error& error) {
        throw Error(fmt::format("cannot save {}: {}", path.string(), error.what()));
    }
}

void saveAtomically(const Path& path, std::string_view bytes) {
    saveAtomically(path, [&](std::ostream& output) { output << bytes; });
}

void writeAtomically(const Path& path, std::string_view bytes) {
    try {
        std::error_code status;
        create_directories(path.parent_path(), status);
        if (status)
            throw Error(status.message());
        replaceFile(path, [&](std::ostream& output) { output << bytes; });
    } catch (const Error& error) {
        throw Error(fmt::format("cannot write to {}: {}", path.parent_path().string(), error.what()));
    }
}

} // namespace umatscope
