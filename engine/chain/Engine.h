#pragma once

#include "engine/chain/Evaluator.h"
#include "engine/chain/Storage.h"

namespace umatscope {

/// The engine's parts, wired together. They are synchronous, belong to one thread, and throw Error.
struct Engine {
    /// No driver is started yet. For `treatAs`, see Device.
    explicit Engine(const Storage& storage, CacheHooks hooks = {}, std::optional<DeviceKind> treatAs = {},
                    Tenancy tenancy = Tenancy::Application);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine() = default;

    /// Waits for all new programs to be on disk, the helper's included.
    void finishStoring(std::chrono::milliseconds patience = std::chrono::minutes(10));

    /// The troubles with stored files since the last call. None of them stopped a run.
    std::vector<std::string> takeNotices();

    Recorder recorder;
    ProgramCache cache;
    WinnerStore winners;
    DevicePool devices;
    Evaluator evaluator;
    /// For a window: the last good run, which it goes on looking at.
    std::optional<Evaluation> shown;

private:
    std::vector<std::string> m_notices;
};

} // namespace umatscope
