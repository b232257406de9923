#include "engine/base/Files.h"

#include "engine/base/FileReader.h"
#include "engine/base/Text.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <fstream>
#include <sstream>
#include <utility>

namespace umatscope {
namespace {

void whileSaving(const Path& path, const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        throw Error(fmt::format("cannot save {}: {}", path.string(), error.what()),
                    {.optionHint = error.details().optionHint});
    }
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
        FileReader file(path);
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

bool isMissing(const Path& path) {
    std::error_code ignored;
    return !exists(path, ignored);
}

bool isSameFile(const Path& first, const Path& second) {
    std::error_code missing;
    return equivalent(first, second, missing);
}

PendingFiles::PendingFiles(std::vector<Path> paths) : m_paths(std::move(paths)) {
    for (const Path& path : m_paths)
        whileSaving(path, [&] { m_files.emplace_back(path); });
}

void PendingFiles::write(const std::function<void(std::size_t, PendingFile&)>& fill) {
    for (std::size_t i = 0; i < m_files.size(); ++i)
        whileSaving(m_paths[i], [&] { fill(i, m_files[i]); });
}

void PendingFiles::commit() {
    // A full disk can show as late as here.
    write([](std::size_t, PendingFile& file) { file.sync(); });
    write([](std::size_t, PendingFile& file) { file.commit(); });
}

void saveAtomically(const std::vector<Path>& paths, const std::function<void(std::size_t, std::ostream&)>& write) {
    PendingFiles files(paths);
    files.write([&](std::size_t i, PendingFile& file) {
        try {
            write(i, file.stream());
        } catch (const Error&) {
            // An encoder knows only that a write failed, and the flush gives the cause.
            if (file.stream())
                throw;
        }
        file.flush();
    });
    files.commit();
}

void saveAtomically(const Path& path, const std::function<void(std::ostream&)>& write) {
    saveAtomically(std::vector{path}, [&](std::size_t, std::ostream& output) { write(output); });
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
        PendingFile file(path);
        file.stream() << bytes;
        file.sync();
        file.commit();
    } catch (const Error& error) {
        throw Error(fmt::format("cannot write to {}: {}", path.parent_path().string(), error.what()));
    }
}

} // namespace umatscope
