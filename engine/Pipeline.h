#pragma once

#include "engine/Report.h"
#include "engine/Request.h"

#include <filesystem>
#include <functional>
#include <memory>

namespace umatscope {

class DevicePool;
class ProgramCache;
class Workspace;

/// Where the engine keeps what outlives the process.
struct Storage {
    std::filesystem::path programFolder;

    /// Everything under one folder, as `--cache-dir` asks.
    static Storage inFolder(const std::filesystem::path& folder) { return {folder / "programs"}; }
};

/// The engine's front door. It is synchronous, belongs to one thread, and throws Error.
class Pipeline {
public:
    /// `onCompile` is called just before the driver starts to compile. No driver is started yet.
    explicit Pipeline(const Storage& storage, std::function<void(const Lookup&)> onCompile = {});
    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;
    ~Pipeline();

    const DeviceList& devices();

    /// The picture stays valid and unchanged for as long as it is held, on any thread.
    Outcome run(const Request& request);

private:
    void provideHistogram(Workspace* workspace, const Request& request, Report& report);
    Image runOnDevice(Workspace& workspace, const Request& request, Report& report);
    void explainReuse(Report& report);

    std::unique_ptr<DevicePool> m_devices;
    std::unique_ptr<ProgramCache> m_cache;
    std::optional<Report> m_previous;
    /// The pixels that `m_histogram` counts.
    Image m_counted;
    std::shared_ptr<const CountedHistogram> m_histogram;
};

} // namespace umatscope
