#pragma once

#include "engine/platform/OutputTap.h"
#include "engine/platform/Process.h"
#include "engine/platform/SignalRelay.h"
#include "engine/watch/CaptureSaver.h"
#include "engine/watch/Collector.h"
#include "engine/watch/Summary.h"
#include "engine/watch/WatchFolder.h"
#include "engine/watch/record/RecordParser.h"
#include "engine/watch/record/RecordWriter.h"

#include <list>

namespace umatscope {

/// Runs a program under the layer, and records it.
class Supervisor {
public:
    /// Who else sees the program's output.
    enum class Audience : std::uint8_t { Nobody, WindowAndOurStreams, WindowAlone };

    /// `record` may be empty. Throws if watching is impossible, before the program is started.
    Supervisor(const WatchFolder& folder, SignalRelay& relay, const WatchOrder& order, const Path& record,
               Audience audience);

    /// Returns when the program has ended, and those of its children that use OpenCL. `tell` gets news for the user.
    const WatchState& run(const std::function<void(const std::string&)>& tell);
    const Summary& summary() const { return m_summary; }

private:
    Spawn spawnOfProgram() const;
    void giveOrders(Spawn& spawn);
    void restoreValues();
    void start();
    void follow(const std::function<void(const std::string&)>& tell);
    void publish(const std::function<void(const std::string&)>& tell) const;
    void obeyStops();
    std::size_t collect(bool isLast);
    void conclude();
    void runTrials(const std::function<void(const std::string&)>& tell);
    void record(const std::string& lines);

    const WatchFolder& m_folder;
    SignalRelay& m_relay;
    Audience m_audience;
    Path m_layer;
    WatchState m_state;
    /// The user's, and one in the folder where a window or a snapshot needs that.
    std::list<RecordWriter> m_records;
    CaptureSaver m_captures;
    Collector m_collector;
    RecordParser m_parser;
    Summary m_summary;
    std::list<OutputTap> m_taps;
    std::optional<ChildProcess> m_program;
    std::uintmax_t m_stopsObeyed = 0;
    bool m_hasWindow = m_audience != Audience::Nobody;
    /// Those of the command line, and those that the window has kept from the run before.
    std::vector<Setting> m_firstSettings;
};

} // namespace umatscope
