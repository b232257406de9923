#pragma once

#include "engine/watch/layer/live/DeviceCopy.h"
#include "engine/watch/live/CallNote.h"

#include <condition_variable>
#include <list>
#include <map>
#include <mutex>

namespace umatscope {

/// A note with the content of each of its buffers, which lies on the host or still on the device.
struct Parcel {
    struct Content {
        std::string bytes;
        std::unique_ptr<DeviceCopy> onDevice;
    };

    CallNote note;
    std::vector<Content> contents;
};

/// Writes this process's notes on a thread of its own. A note replaces an earlier one of its kind from its place that
/// is still waiting, here or in the folder, so a window that hangs costs neither time nor room.
class Courier {
public:
    static Courier& instance();
    /// For the child of a fork.
    static void startAfresh();

    /// Memory of an earlier parcel if there is some, since new memory is several times slower to fill.
    std::string spareBytes(std::size_t count);
    void send(Parcel parcel);
    /// Waits a moment for the notes that are still here. The driver is never called again afterwards.
    void stopForGood();

private:
    using Kind = std::tuple<std::uint64_t, std::uint32_t, CallNote::Extent>;

    static Kind kindOf(const CallNote& note) { return {note.place, note.ordinal, note.extent}; }
    void work();
    bool download(Parcel& parcel);
    void write(const Parcel& parcel);
    void recycle(Parcel& parcel);

    /// Never held during a call of the driver.
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::list<Parcel> m_waiting;
    std::list<std::string> m_spares;
    bool m_isRunning = false;
    bool m_isBusy = false;
    std::atomic<bool> m_isStopped = false;
    std::once_flag m_exitPrepared;
    /// The latest file of each kind.
    std::map<Kind, std::string> m_written;
};

} // namespace umatscope
