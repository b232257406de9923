#pragma once

#include "engine/cache/BinaryStore.h"
#include "engine/cache/Lookup.h"
#include "engine/cache/ProgramInfo.h"
#include "engine/ocl/Program.h"

#include <functional>
#include <list>
#include <memory>

namespace umatscope {

struct KernelSource {
    std::string_view name;
    std::string_view text;
    /// Compile with -cl-kernel-arg-info. It changes no code, so it is no part of the key.
    bool describesArguments = false;
};

/// Who asks. Each purpose has its own counts and reasons, so that helpers and sweeps do not blur the threshold's.
enum class Purpose : std::uint8_t { Threshold, Helper, Background };

/// Finds a program in memory, then on disk, and compiles it only if both miss. A failed build is never kept.
class ProgramCache {
public:
    static constexpr std::size_t defaultCapacity = 400;

    using CompileCallback = std::function<void(const Lookup&)>;

    struct Found {
        std::shared_ptr<Program> program;
        Lookup lookup;
    };

    /// `onCompile` is called just before the driver starts to compile.
    explicit ProgramCache(BinaryStore store, CompileCallback onCompile = {}, std::size_t capacity = defaultCapacity);

    Found get(const Device& device, const KernelSource& source, const BuildOptions& options, Purpose purpose);

    /// Gives a threshold look-up that the helper process made its reason, and counts it with ours.
    void adopt(Lookup& lookup, const Device& device, const KernelSource& source);

    /// Drops what was compiled since the last `storeCompiled`, because it has proved unusable.
    void discardCompiled();

    /// Writes what was compiled since the last call to disk. Call it after the launch: see Program::binary().
    /// Tells whether there was anything.
    bool storeCompiled();

    /// The troubles with the disk since the last call. None of them stopped a look-up.
    std::vector<std::string> takeNotices();

    CacheCounts counts(Purpose purpose) const { return m_counts.at(static_cast<std::size_t>(purpose)); }

    void setPolicy(const CachePolicy& policy) { m_policy = policy; }
    const CachePolicy& policy() const { return m_policy; }
    const BinaryStore& store() const { return m_store; }

    /// Whether a look-up would find the program at a level that is switched on.
    bool holds(const Device& device, const KernelSource& source, const BuildOptions& options) const;

    /// Both levels, the most recently used first.
    std::vector<ProgramInfo> list() const;

    /// A listed program with its binary, if it can still be read.
    std::optional<StoredProgram> inspect(const std::string& key) const;

    /// Removes a program from both levels.
    void evict(const std::string& key);
    void clearMemory();

    /// Changes whenever programs are removed from memory, so that the helper process can follow.
    int generation() const { return m_generation; }

private:
    struct Entry {
        std::string hex;
        /// Its binary stays empty until it has been loaded or stored.
        StoredProgram stored;
        std::shared_ptr<Program> program;
        std::chrono::system_clock::time_point lastUse;
    };

    struct Previous {
        ProgramKey key;
        BuildOptions options;
    };

    void explain(Lookup& lookup, const ProgramKey& key, Purpose purpose);
    std::shared_ptr<Entry> fromMemory(const Device& device, const ProgramKey& key, const std::string& hex);
    std::shared_ptr<Entry> fromDisk(const Device& device, const ProgramKey& key, const std::string& hex);
    std::shared_ptr<Entry> compile(const Device& device, const ProgramKey& key, const Lookup& lookup,
                                   bool describesArguments);

    BinaryStore m_store;
    CompileCallback m_onCompile;
    std::size_t m_capacity;
    CachePolicy m_policy;
    int m_generation = 0;
    std::map<std::string, int> m_hits;
    /// The most recently used first.
    std::list<std::shared_ptr<Entry>> m_memory;
    std::vector<std::shared_ptr<Entry>> m_unstored;
    std::map<std::pair<Purpose, std::string>, Previous> m_previous;
    std::array<CacheCounts, 3> m_counts;
    std::vector<std::string> m_notices;
};

} // namespace umatscope
