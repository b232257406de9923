#pragma once

#include "engine/base/Stopwatch.h"
#include "engine/platform/Process.h"
#include "engine/watch/WatchFolder.h"
#include "engine/watch/profile/Profile.h"
#include "engine/watch/trials/Trial.h"

namespace umatscope {

/// Has the watched program's own Python try other forms of the calls that the hook has kept. It runs once the program
/// has ended, so that neither disturbs the other's times. engine/watch/python/umatscope_trials does the work.
class TrialRun {
public:
    /// The trials keep to 5 s beside their compiles. This limit is for a compile or a call that does not end.
    static constexpr double longestMs = 120'000;

    /// It starts nothing unless there is something to try. `package` is the folder that holds our Python package.
    TrialRun(const WatchFolder& folder, const Profile& profile, bool comparesWithMat, const Path& package,
             std::uint64_t blockedSignals);

    bool isRunning();
    void stop(TrialsEnd::Outcome outcome = TrialsEnd::Outcome::Stopped);
    /// The lines for the record, once it no longer runs. `atMs` is the time that they get.
    std::string recordLines(double atMs) const;

private:
    void start();

    const WatchFolder& m_folder;
    /// The last line, for the case that the trials write none. It is null if there were no trials.
    Json m_end;
    Spawn m_spawn;
    std::optional<ChildProcess> m_process;
    /// How many forms have crashed the process. Each leaves a file, and is left out when the process starts again.
    std::ptrdiff_t m_crashes = 0;
    Stopwatch m_started;
};

} // namespace umatscope
