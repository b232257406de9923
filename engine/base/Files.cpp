#include "engine/base/Files.h"

#include "engine/base/Error.h"
#include "engine/base/ScopeExit.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <random>
#include <sstream>
#include <utility>

namespace umatscope {
namespace {

/// A new, empty file beside `target`. Its name leaves room for the suffix within the system's limit.
std::pair<Path, Descriptor> createBeside(const Path& target) {
    for (std::random_device entropy;;) {
        Path partial = target.parent_path() / fmt::format("{}{}{:06x}", target.filename().string().substr(0, 200),
                                                          partialSuffix, entropy() & 0xffffffU);
        Descriptor file(open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (file)
            return {std::move(partial), std::move(file)};
        if (errno != EEXIST)
            throw Error(errno == ENOENT ? "its folder does not exist" : systemErrorText());
    }
}

/// Throws with the cause alone.
void replaceFile(const Path& path, const std::function<void(std::ostream&)>& write) {
    const Path target = linkTarget(path);
    struct stat old {};
    const bool existed = stat(target.c_str(), &old) == 0;
    if (existed && !S_ISREG(old.st_mode))
        throw Error("it is not a regular file");
    if (existed && access(target.c_str(), W_OK) != 0)
        throw Error(systemErrorText());

    const auto [partial, file] = createBeside(target);
    const ScopeExit cleanUp([&name = partial] { unlink(name.c_str()); });
    std::ofstream stream(partial, std::ios::binary);
    try {
        write(stream);
    } catch (const Error&) {
        // An encoder knows only that a write failed.
        if (stream)
            throw;
    }
    if (existed)
        fchmod(file.get(), old.st_mode & ACCESSPERMS);
    if (!stream.flush() || fsync(file.get()) != 0 || rename(partial.c_str(), target.c_str()) != 0)
        throw Error(systemErrorText());
}

} // namespace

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

void setAsideDamaged(const std::filesystem::path& path) {
    std::error_code status;
    std::filesystem::path aside = path.string() + ".damaged";
    for (int number = 2; exists(aside, status); ++number)
        aside = fmt::format("{}.{}.damaged", path.string(), number);
    std::filesystem::rename(path, aside, status);
    if (status && status != std::errc::no_such_file_or_directory)
        throw Error(fmt::format("cannot rename {}: {}", path.string(), status.message()));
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
    for (int links = 0; is_symlink(path, status); ++links) {
        if (links == mostLinks)
            throw Error(std::generic_category().message(ELOOP));
        path = path.parent_path() / read_symlink(path, status);
    }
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
