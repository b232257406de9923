#pragma once

#include "engine/base/Files.h"
#include "engine/watch/Messages.h"
#include "engine/watch/live/Orders.h"

#include <functional>
#include <optional>
#include <vector>

namespace umatscope {

/// A launch to save.
struct CaptureOrder {
    std::string kernel;
    /// Which of a process's launches of that kernel, from 1.
    std::uint64_t launch = 1;
    std::string file;

    static void fields(auto& self, auto& archive) { archive(self.kernel, self.launch, self.file); }
};

/// A frame to save with its pictures.
struct SnapshotOrder {
    /// From 1. It is 0 for none.
    std::uint64_t frame = 0;
    std::string file;

    static void fields(auto& self, auto& archive) { archive(self.frame, self.file); }
};

/// What to watch, and how.
struct WatchOrder {
    /// The program and its arguments, as bytes.
    std::vector<std::string> command;
    Path workingFolder;
    bool emptiesCache = false;
    std::vector<CaptureOrder> captures;
    bool comparesWithMat = false;
    SnapshotOrder snapshot;
    std::vector<Replacement> replacements;
    /// Where each was read from, so that nothing is written there, and the next run reads it anew. It is empty for a
    /// text from the editor.
    std::vector<Path> replacementFiles;
    bool skipsTrials = false;
    std::vector<Setting> settings;
};

/// Whether any of a watch's processes has loaded the layer, and who has loaded OpenCL there.
enum class LayerUse : std::uint8_t { None, Loaded, LoadedByOpenCv };

/// How a watch stands.
struct WatchState {
    WatchOrder order;
    Path record;
    bool hasStarted = false;
    /// The program has ended, and its trials run.
    bool isTrying = false;
    bool hasEnded = false;
    /// As a shell gives it: 128 plus a signal, or 127 for a program that cannot start.
    int status = 0;
    /// Such as "ended with status 0", or why it has not started.
    std::string ending;
    LayerUse layerUse = LayerUse::None;
    /// The files of the captures that have been saved.
    std::vector<std::string> captured;
    std::vector<std::string> notices;
    /// Its file, once it has been saved.
    std::string snapshot;
    /// What has become of the replacements, in order.
    std::vector<KernelSwapped> swaps;

    /// The moment from which the record counts its times.
    double originMs = 0;

    static constexpr int cannotStart = 127;
};

/// Names the folder of a watch to the other of its two processes: the one that runs the program, or the window.
inline constexpr const char* watchFolderVariable = "UMATSCOPE_WATCH_FOLDER";

/// The temporary folder through which those two talk, so that neither waits for the other or depends on its life.
/// The last one to leave removes it.
class WatchFolder {
public:
    /// Joins the folder of that name, or makes a new one if the name is empty.
    explicit WatchFolder(Path path = {});
    WatchFolder(const WatchFolder&) = delete;
    WatchFolder& operator=(const WatchFolder&) = delete;
    ~WatchFolder();

    const Path& path() const { return m_path; }
    Path spools() const { return m_path / "spools"; }
    Path pictures() const { return m_path / "pictures"; }
    Path kept() const { return m_path / "kept"; }
    Path matches() const { return m_path / "matches"; }
    Path notes() const { return m_path / "notes"; }
    /// The calls that a script has kept for its sliders.
    Path repeats() const { return m_path / "repeats"; }
    Path ordersFile() const { return m_path / "orders"; }
    Path output() const { return m_path / "output"; }
    /// Where the record lies unless the user has named a file.
    Path temporaryRecord() const { return m_path / "record.jsonl"; }

    void publish(const WatchState& state) const;
    /// Nothing until the program has been started.
    std::optional<WatchState> state() const;
    bool isAlone() const { return m_presence.isAlone(); }

    /// It is made at its first use. These three throw Error.
    OrderBoard& board() const;
    Orders orders() const;
    /// A running program follows them from its next call on.
    void changeOrders(const std::function<void(Orders&)>& change) const;
    void askToStop() const;
    std::uintmax_t stopsAsked() const;

private:
    Path m_path;
    Presence m_presence;
    mutable std::shared_ptr<void> m_board;
};

} // namespace umatscope
