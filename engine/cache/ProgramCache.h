#pragma once

#include "engine/cache/BinaryStore.h"
#include "engine/cache/ProgramInfo.h"
#include "engine/cache/ProgramWriter.h"
#include "engine/ocl/Program.h"
#include "engine/trace/Lookup.h"

#include <functional>
#include <list>
#include <memory>
#include <set>

namespace umatscope {

struct KernelSource {
    std::string_view name;
    std::string_view text;
    /// Compile with -cl-kernel-arg-info. It changes no code, so it is no part of the key.
    bool describesArguments = false;
};

/// How a ProgramCache reaches out. Each part may be empty.
struct CacheHooks {
    /// Called just before the driver starts to compile.
    std::function<void(const Lookup&)> onCompile;
    /// Spares this process PoCL's making of a binary, during which it can launch nothing.
    ProgramWriter::BinaryMaker makeBinary;
    /// Called on another thread when there is something for `collectStored`.
    std::function<void()> onStored;
};

/// Finds a program in memory, then on disk, and compiles it only if both miss. A failed build is never kept.
class ProgramCache {
public:
    static constexpr std::size_t defaultCapacity = 400;

    ProgramCache(BinaryStore store, Recorder& recorder, CacheHooks hooks = {}, std::size_t capacity = defaultCapacity);

    /// Records the look-up, and counts it under the recorder's purpose.
    std::shared_ptr<Program> get(const Device& device, const KernelSource& source, const BuildOptions& options);

    /// Gives a look-up that the helper process made its reason, and counts it with ours.
    void adopt(Lookup& lookup, const Device& device, const KernelSource& source);

    /// Drops what was compiled since the last `storeCompiled`, because it has proved unusable.
    void discardCompiled();

    bool hasUnstored() const { return !m_unstored.empty(); }

    /// Starts to write what was compiled since the last call. Call it after the launch: see Program::binary().
    void storeCompiled();

    /// Takes in what has been written so far: binaries, notices and events.
    void collectStored();

    /// Both of these, and the wait between them.
    void finishStoring(std::chrono::milliseconds patience = std::chrono::minutes(10));

    const CacheHooks& hooks() const { return m_hooks; }

    /// The troubles with the disk since the last call. None of them stopped a look-up.
    std::vector<std::string> takeNotices();

    CacheCounts counts(Purpose purpose) const { return m_counts.at(static_cast<std::size_t>(purpose)); }

    /// What is compiled by now is still stored as the old policy says.
    void setPolicy(const CachePolicy& policy) {
        storeCompiled();
        m_policy = policy;
    }
    const CachePolicy& policy() const { return m_policy; }
    const BinaryStore& store() const { return m_store; }

    /// Whether a look-up would find the program at a level that is switched on.
    bool holds(const DeviceInfo& device, const KernelSource& source, const BuildOptions& options) const;

    /// Both levels, the most recently used first.
    std::vector<ProgramInfo> list() const;

    /// A listed program with its binary, if it can still be read.
    std::optional<StoredProgram> inspect(const std::string& key) const;

    /// Removes a program from both levels.
    void evict(const std::string& key);
    void clearMemory();
    void clearDisk();

    /// Changes whenever programs are removed from memory, so that the helper process can follow.
    int generation() const { return m_generation; }

private:
    struct Entry {
        std::string hex;
        /// Its binary stays empty until it has been loaded or stored.
        StoredProgram stored;
        std::shared_ptr<Program> program;
        std::chrono::system_clock::time_point lastUse;
        /// What followed the options in its compile.
        std::string flags;
    };

    struct Previous {
        ProgramKey key;
        BuildOptions options;
    };

    void explain(Lookup& lookup, const ProgramKey& key);
    void count(const Lookup& lookup);
    void noteUnstorable(const std::string& cause);
    std::shared_ptr<Entry> fromMemory(const Device& device, std::string_view source, std::string_view options);
    std::shared_ptr<Entry> fromDisk(const Device& device, const ProgramKey& key, const std::string& hex,
                                    bool describesArguments);
    std::shared_ptr<Entry> compile(const Device& device, const ProgramKey& key, const Lookup& lookup,
                                   bool describesArguments);

    BinaryStore m_store;
    Recorder& m_recorder;
    CacheHooks m_hooks;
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
    /// The keys of the programs that are compiled but not yet written.
    std::multiset<std::string> m_pending;
    ProgramWriter m_writer;
};

} // namespace umatscope
