#include "engine/cache/ProgramCache.h"

#include "engine/base/Error.h"
#include "engine/base/Stopwatch.h"
#include "engine/base/Text.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <utility>

namespace umatscope {
namespace {

ProgramKey keyOf(const Device& device, const KernelSource& source, const BuildOptions& options) {
    return {std::string(source.text), join(options, " "), device.info().identity()};
}

std::string freshDefine() {
    std::random_device entropy;
    return fmt::format(" -D UMATSCOPE_FRESH=0x{:08x}{:08x}", entropy(), entropy());
}

} // namespace

ProgramCache::ProgramCache(BinaryStore store, CompileCallback onCompile, std::size_t capacity)
    : m_store(std::move(store)), m_onCompile(std::move(onCompile)), m_capacity(capacity) {}

ProgramCache::Found ProgramCache::get(const Device& device, const KernelSource& source, const BuildOptions& options,
                                      Purpose purpose) {
    const Stopwatch stopwatch;
    const ProgramKey key = keyOf(device, source, options);
    Lookup lookup{.kernel = std::string(source.name), .origin = Origin::Memory, .options = options, .key = key.hex()};
    explain(lookup, key, purpose);

    std::shared_ptr<Entry> entry = m_policy.memory ? fromMemory(device, key, lookup.key) : nullptr;
    if (!entry) {
        entry = m_policy.disk ? fromDisk(device, key, lookup.key) : nullptr;
        lookup.origin = entry ? Origin::Disk : Origin::Compiled;
        if (!entry)
            entry = compile(device, key, lookup, source.describesArguments);
        if (m_policy.memory)
            m_memory.push_front(entry);
        if (m_memory.size() > m_capacity)
            m_memory.pop_back();
    }
    m_counts.at(static_cast<std::size_t>(purpose)).add(lookup.origin);
    m_hits[lookup.key] += lookup.origin == Origin::Compiled ? 0 : 1;
    entry->lastUse = std::chrono::system_clock::now();
    lookup.compileMs = entry->stored.compileMs;
    lookup.buildLog = entry->stored.buildLog;
    lookup.ms = stopwatch.ms();
    return {entry->program, std::move(lookup)};
}

void ProgramCache::adopt(Lookup& lookup, const Device& device, const KernelSource& source) {
    explain(lookup, keyOf(device, source, lookup.options), Purpose::Threshold);
    m_counts.at(static_cast<std::size_t>(Purpose::Threshold)).add(lookup.origin);
    m_hits[lookup.key] += lookup.origin == Origin::Compiled ? 0 : 1;
}

void ProgramCache::discardCompiled() {
    for (const auto& entry : std::exchange(m_unstored, {}))
        m_memory.remove(entry);
}

void ProgramCache::clearMemory() {
    m_memory.clear();
    ++m_generation;
}

void ProgramCache::explain(Lookup& lookup, const ProgramKey& key, Purpose purpose) {
    const auto [slot, isFirst] = m_previous.try_emplace({purpose, lookup.kernel});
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
    if (!isFirst)
        lookup.changedOptions = optionsMissingFrom(previous.options, lookup.options);
    previous = {key, lookup.options};
}

std::shared_ptr<ProgramCache::Entry> ProgramCache::fromMemory(const Device& device, const ProgramKey& key,
                                                              const std::string& hex) {
    // Two identical cards share a key, but a program belongs to one context.
    const auto found = std::ranges::find_if(m_memory, [&](const auto& entry) {
        return entry->hex == hex && &entry->program->device() == &device && entry->stored.key == key;
    });
    if (found == m_memory.end())
        return nullptr;
    m_memory.splice(m_memory.begin(), m_memory, found);
    return m_memory.front();
}

std::shared_ptr<ProgramCache::Entry> ProgramCache::fromDisk(const Device& device, const ProgramKey& key,
                                                            const std::string& hex) {
    try {
        std::optional<StoredProgram> stored = m_store.load(key);
        if (!stored)
            return nullptr;
        auto program = std::make_shared<Program>(Program::load(device, stored->binary, key.options));
        return std::make_shared<Entry>(Entry{hex, std::move(*stored), std::move(program)});
    } catch (const Error& error) {
        m_notices.push_back(
            fmt::format("The cache entry {} was unusable ({}) and has been rebuilt.", hex, error.what()));
        return nullptr;
    }
}

std::shared_ptr<ProgramCache::Entry> ProgramCache::compile(const Device& device, const ProgramKey& key,
                                                           const Lookup& lookup, bool describesArguments) {
    if (m_onCompile)
        m_onCompile(lookup);
    const Stopwatch stopwatch;
    auto program = std::make_shared<Program>(Program::compile(device, key.source, key.options,
                                                              (describesArguments ? " -cl-kernel-arg-info" : "") +
                                                                  (m_policy.driver ? std::string() : freshDefine())));
    StoredProgram stored{
        .key = key, .kernel = lookup.kernel, .buildLog = program->buildLog(), .compileMs = stopwatch.ms()};
    return m_unstored.emplace_back(std::make_shared<Entry>(Entry{lookup.key, std::move(stored), std::move(program)}));
}

bool ProgramCache::storeCompiled() {
    const auto entries = std::exchange(m_unstored, {});
    for (const auto& entry : entries) {
        try {
            entry->stored.binary = entry->program->binary();
            if (m_policy.disk)
                m_store.store(entry->stored);
        } catch (const Error& error) {
            std::string notice = fmt::format("Programs are cached in memory only: {}.", error.what());
            if (std::ranges::count(m_notices, notice) == 0)
                m_notices.push_back(std::move(notice));
        }
    }
    return !entries.empty();
}

bool ProgramCache::holds(const Device& device, const KernelSource& source, const BuildOptions& options) const {
    const std::string hex = keyOf(device, source, options).hex();
    std::error_code ignored;
    return (m_policy.memory && std::ranges::any_of(m_memory, [&](const auto& entry) { return entry->hex == hex; })) ||
           (m_policy.disk && exists(m_store.pathOf(hex), ignored));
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
    m_memory.remove_if([&](const auto& entry) { return entry->hex == key; });
    m_hits.erase(key);
    ++m_generation;
    m_store.remove(key);
}

std::vector<std::string> ProgramCache::takeNotices() {
    return std::exchange(m_notices, {});
}

} // namespace umatscope
