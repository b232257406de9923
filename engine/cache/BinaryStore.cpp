#include "engine/cache/BinaryStore.h"

#include "engine/base/Files.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <algorithm>

namespace umatscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".umsprogram";
constexpr std::size_t keyLength = 32;

std::optional<BinaryStore::File> recognise(const fs::directory_entry& entry) {
    const std::string name = entry.path().filename().string();
    if (name.find_first_not_of("0123456789abcdef") != keyLength || name.find(extension) != keyLength)
        return std::nullopt;
    const std::string_view rest = std::string_view(name).substr(keyLength + extension.size());
    const bool partial = rest.starts_with(partialSuffix) && rest.size() == partialSuffix.size() + 6;
    std::error_code status;
    if ((!rest.empty() && !partial) || !entry.is_regular_file(status))
        return std::nullopt;
    const std::uintmax_t bytes = entry.file_size(status);
    if (status)
        return std::nullopt;
    const auto lastUse = std::chrono::file_clock::to_sys(entry.last_write_time(status));
    if (status)
        return std::nullopt;
    return BinaryStore::File{name.substr(0, keyLength), entry.path(), bytes, lastUse, partial};
}

void removeFile(const fs::path& path) {
    std::error_code status;
    fs::remove(path, status);
    if (status && status != std::errc::not_a_directory)
        throw Error(fmt::format("cannot remove {}: {}", path.string(), status.message()));
}

} // namespace

fs::path BinaryStore::pathOf(const std::string& key) const {
    return m_folder / (key + std::string(extension));
}

std::optional<StoredProgram> BinaryStore::read(const std::string& key) const {
    const auto bytes = readFile(pathOf(key));
    return bytes ? std::optional(StoredProgram::decode(*bytes)) : std::nullopt;
}

std::vector<ProgramInfo> BinaryStore::list() const {
    std::vector<ProgramInfo> programs;
    for (const File& file : files()) {
        if (file.partial)
            continue;
        ProgramInfo& info = programs.emplace_back(
            ProgramInfo{.key = file.key, .bytes = file.bytes, .lastUse = file.lastUse, .onDisk = true});
        try {
            info.program = read(file.key).value_or(StoredProgram{});
            info.program.binary = std::string();
        } catch (const Error& error) {
            info.fault = error.what();
        }
    }
    return programs;
}

std::optional<StoredProgram> BinaryStore::load(const ProgramKey& key) const {
    const std::string hex = key.hex();
    std::optional<StoredProgram> entry = read(hex);
    if (!entry)
        return std::nullopt;
    if (entry->key != key)
        throw Error(entry->key.device != key.device ? "from another device or driver" : "from another program");
    // The modification time serves as the time of last use. A read-only folder merely keeps the old one.
    umatscope::touch(pathOf(hex));
    return entry;
}

void BinaryStore::store(const StoredProgram& entry) const {
    writeAtomically(pathOf(entry.key.hex()), entry.encode());
    trim();
}

std::vector<BinaryStore::File> BinaryStore::files() const {
    std::vector<File> found;
    std::error_code status;
    for (fs::directory_iterator entry(m_folder, status), end; !status && entry != end; entry.increment(status)) {
        if (auto file = recognise(*entry))
            found.push_back(std::move(*file));
    }
    std::ranges::sort(found, std::greater{}, &File::lastUse);
    return found;
}

void BinaryStore::remove(const std::string& key) const {
    removeFile(pathOf(key));
}

std::size_t BinaryStore::clear() const {
    std::size_t removed = 0;
    for (const File& file : files()) {
        removeFile(file.path);
        removed += file.partial ? 0 : 1;
    }
    return removed;
}

void BinaryStore::trim() const {
    const auto abandonedBefore = std::chrono::system_clock::now() - std::chrono::hours(1);
    std::uintmax_t total = 0;
    for (const File& file : files()) {
        total += file.partial ? 0 : file.bytes;
        std::error_code ignored;
        if (file.partial ? file.lastUse < abandonedBefore : total > m_capacityBytes)
            fs::remove(file.path, ignored);
    }
}

} // namespace umatscope
