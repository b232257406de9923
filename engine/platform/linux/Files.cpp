#include "engine/platform/Files.h"

#include "engine/platform/Error.h"

#include <cstring>
#include <fcntl.h>
#include <fmt/format.h>
#include <random>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace umatscope {
namespace {

using FileLock = struct flock;

} // namespace

Handle openToRead(const Path& path) {
    return Handle(open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

std::size_t readSome(const Handle& file, std::uint64_t offset, std::span<char> to, std::error_code& failure) {
    const ssize_t got = TEMP_FAILURE_RETRY(pread(file.get(), to.data(), to.size(), static_cast<off_t>(offset)));
    if (got < 0)
        failure = {errno, std::generic_category()};
    return std::max<ssize_t>(got, 0);
}

std::uint64_t lengthOf(const Handle& file) {
    return std::max<off_t>(lseek(file.get(), 0, SEEK_END), 0);
}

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
    m_file = Handle(open((m_target.parent_path() / ".").c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
    m_isNamed = !m_file;
    if (m_isNamed)
        m_file = Handle(open(m_partialName.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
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
    // Only closing makes the stream forget what it could not write.
    m_stream.close();
    m_stream.open(reachedBy(), std::ios::in | std::ios::out | std::ios::binary);
    if (!m_stream.seekp(place) || ftruncate(m_file.get(), place) != 0)
        throw Error(systemErrorText());
}

void PendingFile::sync() {
    flush();
    if (fsync(m_file.get()) != 0)
        throw Error(systemErrorText());
}

void PendingFile::commit() {
    m_isNamed =
        m_isNamed || linkat(AT_FDCWD, reachedBy().c_str(), AT_FDCWD, m_partialName.c_str(), AT_SYMLINK_FOLLOW) == 0;
    if (!m_isNamed || rename(m_partialName.c_str(), m_target.c_str()) != 0)
        throw Error(systemErrorText());
}

Path linkTarget(Path path) {
    constexpr int mostLinks = 40;
    std::error_code status;
    for (int links = 0; links < mostLinks && is_symlink(path, status); ++links)
        path = path.parent_path() / read_symlink(path, status);
    return path;
}

Path wholePath(const Path& path) {
    std::error_code status;
    const Path whole = absolute(path, status);
    return status ? path : whole;
}

Path realPath(const Path& path) {
    std::error_code status;
    const Path real = weakly_canonical(wholePath(path), status);
    return status ? wholePath(path) : real;
}

Path nameToCompare(const Path& path) {
    return realPath(linkTarget(path));
}

std::vector<Path> expandWildcards(const Path& pattern) {
    return {pattern};
}

GrowingFile::GrowingFile(const Path& path)
    : m_file(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {}

bool GrowingFile::clear() {
    // A pipe has nothing to cut.
    return ftruncate(m_file.get(), 0) == 0 || errno == EINVAL;
}

bool GrowingFile::isRemoved() const {
    struct stat file {};
    return fstat(m_file.get(), &file) != 0 || file.st_nlink == 0;
}

Handle lockFolder(const Path& folder) {
    Handle opened(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
    flock(opened.get(), LOCK_EX);
    return opened;
}

Presence::Presence(const Path& file) : m_file(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)) {
    if (FileLock shared{.l_type = F_RDLCK}; fcntl(m_file.get(), F_OFD_SETLK, &shared) != 0)
        m_file = Handle();
}

bool Presence::isAlone() const {
    FileLock wanted{.l_type = F_WRLCK};
    return fcntl(m_file.get(), F_OFD_GETLK, &wanted) == 0 && wanted.l_type == F_UNLCK;
}

bool Presence::leave() {
    FileLock none{.l_type = F_UNLCK};
    fcntl(m_file.get(), F_OFD_SETLK, &none);
    return isAlone();
}

bool isWritable(const Path& path) {
    return access(path.c_str(), W_OK) == 0;
}

void touch(const Path& path) {
    utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
}

Path makeTemporaryFolder(std::string_view prefix) {
    std::error_code status;
    std::string name = absolute(std::filesystem::temp_directory_path(status) / (std::string(prefix) + "XXXXXX"));
    if (status || mkdtemp(name.data()) == nullptr)
        throw Error("cannot make a temporary folder: " + (status ? status.message() : systemErrorText()));
    return name;
}

int compareNaturally(const std::string& first, const std::string& second) {
    return strverscmp(first.c_str(), second.c_str());
}

} // namespace umatscope
