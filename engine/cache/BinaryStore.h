#pragma once

#include "engine/cache/ProgramInfo.h"

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace umatscope {

/// The disk level of the program cache: one file for each program. Any number of processes may share the folder,
/// since files are replaced atomically. Files that are not named like ours are never touched.
class BinaryStore {
public:
    static constexpr std::uintmax_t defaultCapacity = 128 << 20;

    struct File {
        /// ProgramKey::hex().
        std::string key;
        std::filesystem::path path;
        std::uintmax_t bytes = 0;
        std::chrono::system_clock::time_point lastUse;
        /// Left by a write that is still under way or was killed.
        bool partial = false;
    };

    explicit BinaryStore(std::filesystem::path folder, std::uintmax_t capacityBytes = defaultCapacity)
        : m_folder(std::move(folder)), m_capacityBytes(capacityBytes) {}

    const std::filesystem::path& folder() const { return m_folder; }
    std::filesystem::path pathOf(const std::string& key) const;

    /// Nothing if there is no entry. Throws, naming the fault, if there is a damaged or foreign one.
    std::optional<StoredProgram> load(const ProgramKey& key) const;

    /// Like `load`, but it neither checks whose entry it is nor counts as a use.
    std::optional<StoredProgram> read(const std::string& key) const;

    /// Every entry, damaged ones included, the most recently used first.
    std::vector<ProgramInfo> list() const;

    /// Writes an entry, then drops the least recently used ones beyond the capacity. Throws if it cannot write.
    void store(const StoredProgram& entry) const;

    /// Our files, the most recently used first.
    std::vector<File> files() const;

    /// Both throw if a file cannot be removed. `clear` returns the number of entries that it removed.
    void remove(const std::string& key) const;
    std::size_t clear() const;

private:
    void trim() const;

    std::filesystem::path m_folder;
    std::uintmax_t m_capacityBytes;
};

} // namespace umatscope
