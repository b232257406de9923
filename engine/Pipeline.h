#pragma once

#include "engine/Analysis.h"

#include <filesystem>
#include <functional>
#include <memory>

namespace umatscope {

class DevicePool;
class EditedRunner;
class WinnerStore;

/// Where the engine keeps what outlives the process.
struct Storage {
    std::filesystem::path programFolder;
    std::filesystem::path tuningFile;

    /// Everything under one folder, as `--cache-dir` asks.
    static Storage inFolder(const std::filesystem::path& folder) {
        return {folder / "programs", folder / "tuning.tsv"};
    }
};

/// The engine's front door. It is synchronous, belongs to one thread, and throws Error.
class Pipeline {
public:
    /// `onCompile` is called just before the driver starts to compile. No driver is started yet.
    explicit Pipeline(const Storage& storage, const std::function<void(const Lookup&)>& onCompile = {});
    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;
    ~Pipeline();

    const DeviceList& devices();

    /// The picture stays valid and unchanged for as long as it is held, on any thread.
    Outcome run(const Request& request);

    /// The thresh that each of autoMethods() chooses for the request's image and region, where it has an answer.
    std::vector<std::optional<double>> tryAllMethods(const Request& request);

    /// The user's choices over the tuned values, or else over the device's defaults.
    std::pair<LaunchConfig, LaunchSource> launchFor(const DeviceInfo& device, const Request& request) const;

    DevicePool& pool() { return *m_devices; }
    ProgramCache& cache() { return *m_cache; }
    WinnerStore& winners() { return *m_winners; }
    EditedRunner& edited() { return *m_edited; }

private:
    void analyse(Workspace* workspace, const Request& request, Report& report);
    Image runOnDevice(Workspace& workspace, const Request& request, Report& report);
    Image runEdited(Workspace& workspace, const Request& request, Report& report);
    double timeBuiltIn(Workspace& workspace, const Report& report);

    std::unique_ptr<DevicePool> m_devices;
    std::unique_ptr<ProgramCache> m_cache;
    std::unique_ptr<WinnerStore> m_winners;
    std::unique_ptr<EditedRunner> m_edited;
    Analysis m_analysis;
    std::optional<Report> m_previous;
};

} // namespace umatscope
