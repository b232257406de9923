#include "engine/api/Runtime.h"

#include "engine/base/PerProcess.h"
#include "engine/recipe/options/RecipeOptions.h"

namespace umatscope {
namespace {

/// A fork must be noticed also if it comes before the first call.
[[maybe_unused]] const int generationAtLoading = forkGeneration();

/// For tests: "gpu" or "cpu" selects that kind's kernels on any device.
std::optional<DeviceKind> pretendedKind() {
    const char* kind = std::getenv("UMATSCOPE_TREAT_AS");
    return kind == nullptr ? std::nullopt
                           : std::optional(kind == name(DeviceKind::Gpu) ? DeviceKind::Gpu : DeviceKind::Cpu);
}

} // namespace

Turn::Turn() : m_runtime(perProcess<Runtime>()), m_lock(m_runtime.mutex) {}

Engine& Turn::engine(const Path& cacheFolder) {
    if (const auto known = m_runtime.engines.find(cacheFolder); known != m_runtime.engines.end())
        return known->second;
    const Storage storage = EngineOptions{.cacheFolder = cacheFolder}.storage();
    Engine& made = m_runtime.engines.try_emplace(cacheFolder, storage, CacheHooks(), pretendedKind(), Tenancy::Library)
                       .first->second;
    if (inheritsOpenClDriver())
        made.devices.forgoDrivers(
            "This process was forked after OpenCL had started, which no driver survives. Fork before the first call, "
            "or start a new process, as Python's method \"spawn\" does.");
    return made;
}

void runAndStore(Engine& engine, const std::function<void()>& work) {
    const auto compiles = [&] { return engine.cache.counts(Purpose::Chain).compiles; };
    const auto before = compiles();
    Recording recording(engine.recorder, Purpose::Chain);
    work();
    recording.finish();
    if (engine.cache.hasUnstored() || compiles() != before)
        engine.finishStoring();
    engine.recorder.takeBackground();
}

} // namespace umatscope
