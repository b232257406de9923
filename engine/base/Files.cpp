#include "engine/base/Files.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <fstream>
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

std::string readFile(const Path& path, std::uint64_t limit) {
    try {
        std::filebuf file = openForReading(path);
        if (std::error_code ignored; file_size(path, ignored) > limit)
            throw Error("it may have at most " + byteText(limit));
        return {std::istreambuf_iterator(&file), {}};
    } catch (const Error& error) {
        throw Error("cannot open " + path.string() + ": " + error.what());
    }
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

bool isMissing(const Path& path) {
    std::error_code ignored;
    return !exists(path, ignored);
}

bool isSameFile(const Path& first, const Path& second) {
    std::error_code missing;
    return equivalent(first, second, missing);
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
