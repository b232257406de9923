#include "engine/cache/ProgramCache.h"

#include "engine/base/Stopwatch.h"
#include "engine/base/Text.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <utility>

namespace umatscope {
namespace {

constexpr const char* argumentsFlag = " -cl-kernel-arg-info";

ProgramKey keyOf(const DeviceInfo& device, const KernelSource& source, const BuildOptions& options) {
    return {std::string(source.text), join(options, " "), device.identity()};
}

std::string freshDefine() {
    std::random_device entropy;
    return fmt::format(" -D UMATSCOPE_FRESH=0x{:08x}{:08x}", entropy(), entropy());
}

} // namespace

ProgramCache::ProgramCache(BinaryStore store, Recorder& recorder, CacheHooks hooks, std::size_t capacity)
    : m_store(std::move(store)), m_recorder(recorder), m_hooks(std::move(hooks)), m_capacity(capacity),
      m_writer(m_store, m_hooks.makeBinary, m_hooks.onStored) {}

std::shared_ptr<Program> ProgramCache::get(const Device& device, const KernelSource& source,
                                           const BuildOptions& options) {
    const Stopwatch stopwatch;
    std::shared_ptr<Entry> entry = m_policy.memory ? fromMemory(device, source.text, join(options, " ")) : nullptr;
    // A hit in memory neither copies nor hashes the source.
    const ProgramKey newKey = entry ? ProgramKey() : keyOf(device.info(), source, options);
    const ProgramKey& key = entry ? entry->stored.key : newKey;
    Lookup lookup{.kernel = std::string(source.name),
                  .origin = Origin::Memory,
                  .options = options,
                  .key = entry ? entry->hex : key.hex()};
    explain(lookup, key);

    if (!entry) {
        entry = m_policy.disk ? fromDisk(device, key, lookup.key, source.describesArguments) : nullptr;
        lookup.origin = entry ? Origin::Disk : Origin::Compiled;
        if (!entry)
            entry = compile(device, key, lookup, source.describesArguments);
        entry->program->setKey(lookup.key);
        if (m_policy.memory)
            m_memory.push_front(entry);
        if (m_memory.size() > m_capacity)
            m_memory.pop_back();
    }
    count(lookup);
    entry->lastUse = std::chrono::system_clock::now();
    lookup.compileMs = entry->stored.compileMs;
    lookup.buildLog = entry->stored.buildLog;
    lookup.ms = stopwatch.ms();
    m_recorder.add(Event::of(std::move(lookup), stopwatch.startMs()));
    return entry->program;
}

void ProgramCache::adopt(Lookup& lookup, const Device& device, const KernelSource& source) {
    explain(lookup, keyOf(device.info(), source, lookup.options));
    count(lookup);
}

void ProgramCache::count(const Lookup& lookup) {
    m_counts.at(static_cast<std::size_t>(m_recorder.purpose())).add(lookup.origin);
    m_hits[lookup.key] += lookup.origin == Origin::Compiled ? 0 : 1;
}

void ProgramCache::discardCompiled() {
    for (const auto& entry : std::exchange(m_unstored, {})) {
        m_memory.remove(entry);
        m_pending.extract(entry->hex);
    }
}

void ProgramCache::clearMemory() {
    m_memory.clear();
    ++m_generation;
}

void ProgramCache::clearDisk() {
    finishStoring();
    m_store.clear();
}

void ProgramCache::explain(Lookup& lookup, const ProgramKey& key) {
    const auto [slot, isFirst] = m_previous.try_emplace({m_recorder.purpose(), lookup.kernel});
    Previous& previous = slot->second;
    lookup.sameProgram = previous.key == key;
    if (lookup.sameProgram) {
        lookup.reason = "same program";
        return;
    }
    std::vector<std::string> changes;
    if (previous.key.device != key.device)
        changes.emplace_back("device changed");
    if (previous.key.source != key.source)
        changes.emplace_back("source changed");
    if (std::string change = describeChange(previous.options, lookup.options); !change.empty())
        changes.push_back(std::move(change));
    lookup.reason = isFirst ? "first use" : join(changes, ", ");
    lookup.isFirst = isFirst;
    lookup.droppedOptions = optionsMissingFrom(lookup.options, previous.options);
    if (!isFirst)
        lookup.changedOptions = optionsMissingFrom(previous.options, lookup.options);
    previous = {key, lookup.options};
}

std::shared_ptr<ProgramCache::Entry> ProgramCache::fromMemory(const Device& device, std::string_view source,
                                                              std::string_view options) {
    // Two identical cards share a key, but a program belongs to one context.
    const auto found = std::ranges::find_if(m_memory, [&](const auto& entry) {
        return &entry->program->device() == &device && entry->stored.key.options == options &&
               entry->stored.key.source == source;
    });
    if (found == m_memory.end())
        return nullptr;
    m_memory.splice(m_memory.begin(), m_memory, found);
    return m_memory.front();
}

std::shared_ptr<ProgramCache::Entry> ProgramCache::fromDisk(const Device& device, const ProgramKey& key,
                                                            const std::string& hex, bool describesArguments) {
    if (m_pending.contains(hex)) {
        const Recording background(m_recorder, Purpose::Background);
        finishStoring();
    }
    try {
        std::optional<StoredProgram> stored = m_store.load(key);
        if (!stored)
            return nullptr;
        auto program = std::make_shared<Program>(Program::load(
            device, stored->binary, key.options, describesArguments ? argumentsFlag : "", stored->descriptions));
        return std::make_shared<Entry>(Entry{hex, std::move(*stored), std::move(program)});
    } catch (const Error& error) {
        m_notices.push_back(
            fmt::format("The cache entry {} was unusable ({}) and has been rebuilt.", hex, error.what()));
        return nullptr;
    }
}

std::shared_ptr<ProgramCache::Entry> ProgramCache::compile(const Device& device, const ProgramKey& key,
                                                           const Lookup& lookup, bool describesArguments) {
    if (m_hooks.onCompile)
        m_hooks.onCompile(lookup);
    const Stopwatch stopwatch;
    const std::string flags =
        (describesArguments ? argumentsFlag : "") + (m_policy.driver ? std::string() : freshDefine());
    auto program = std::make_shared<Program>(Program::compile(device, key.source, key.options, flags));
    StoredProgram stored{
        .key = key, .kernel = lookup.kernel, .buildLog = program->buildLog(), .compileMs = stopwatch.ms()};
    if (describesArguments)
        stored.descriptions = program->descriptions();
    m_pending.insert(lookup.key);
    return m_unstored.emplace_back(
        std::make_shared<Entry>(Entry{lookup.key, std::move(stored), std::move(program), {}, flags}));
}

void ProgramCache::storeCompiled() {
    std::vector<ProgramWriter::Job> jobs;
    for (const auto& entry : std::exchange(m_unstored, {})) {
        try {
            if (!m_writer.canMakeBinaries() || !entry->program->device().info().isPocl()) {
                const Timed timed(m_recorder, Event::Kind::Binary, entry->stored.kernel);
                entry->stored.binary = entry->program->binary();
            }
            jobs.push_back({entry->stored, entry->flags, m_policy.disk});
        } catch (const Error& error) {
            m_pending.extract(entry->hex);
            noteUnstorable(error.what());
        }
    }
    // Only now, so that in a trace the driver's time and the disk's do not overlap.
    for (ProgramWriter::Job& job : jobs)
        m_writer.add(std::move(job));
}

void ProgramCache::collectStored() {
    for (ProgramWriter::Job& job : m_writer.takeDone()) {
        m_pending.extract(job.program.key.hex());
        for (const auto& entry : m_memory) {
            if (entry->stored.key == job.program.key)
                entry->stored.binary = job.program.binary;
        }
        for (Event& event : job.events)
            m_recorder.add(std::move(event));
        if (!job.failure.empty())
            noteUnstorable(job.failure);
    }
}

void ProgramCache::finishStoring(std::chrono::milliseconds patience) {
    storeCompiled();
    m_writer.wait(patience);
    collectStored();
}

void ProgramCache::noteUnstorable(const std::string& cause) {
    std::string notice = fmt::format("Programs are cached in memory only: {}.", cause);
    if (std::ranges::count(m_notices, notice) == 0)
        m_notices.push_back(std::move(notice));
}

bool ProgramCache::holds(const DeviceInfo& device, const KernelSource& source, const BuildOptions& options) const {
    const std::string hex = keyOf(device, source, options).hex();
    std::error_code ignored;
    return (m_policy.memory && std::ranges::any_of(m_memory, [&](const auto& entry) { return entry->hex == hex; })) ||
           (m_policy.disk && (m_pending.contains(hex) || exists(m_store.pathOf(hex), ignored)));
}

std::vector<ProgramInfo> ProgramCache::list() const {
    std::vector<ProgramInfo> programs = m_store.list();
    for (const auto& entry : m_memory) {
        auto info = std::ranges::find(programs, entry->hex, &ProgramInfo::key);
        if (info == programs.end())
            info = programs.insert(info, {.key = entry->hex, .bytes = entry->stored.binary.size()});
        info->program = entry->stored;
        info->program.binary = std::string();
        info->inMemory = true;
        info->lastUse = std::max(info->lastUse, entry->lastUse);
    }
    for (ProgramInfo& info : programs)
        info.hits = m_hits.contains(info.key) ? m_hits.at(info.key) : 0;
    std::ranges::sort(programs, std::greater{}, &ProgramInfo::lastUse);
    return programs;
}

std::optional<StoredProgram> ProgramCache::inspect(const std::string& key) const {
    for (const auto& entry : m_memory) {
        if (entry->hex == key)
            return entry->stored;
    }
    try {
        return m_store.read(key);
    } catch (const Error&) {
        return std::nullopt;
    }
}

void ProgramCache::evict(const std::string& key) {
    if (m_pending.contains(key))
        finishStoring();
    m_memory.remove_if([&](const auto& entry) { return entry->hex == key; });
    m_hits.erase(key);
    ++m_generation;
    m_store.remove(key);
}

std::vector<std::string> ProgramCache::takeNotices() {
    return std::exchange(m_notices, {});
}

} // namespace umatscope
