#pragma once

#include "engine/watch/layer/live/Courier.h"
#include "engine/watch/live/Orders.h"

namespace umatscope {

/// What a thread has launched and built so far.
struct ThreadTally {
    std::uint32_t launches = 0;
    std::uint32_t compiles = 0;
    std::uint32_t diskHits = 0;
    cl_command_queue latestQueue = nullptr;

    static ThreadTally& current();
};

/// See CallNote.
std::uint64_t placeNumber(const CallStart& start, std::string_view kernel, std::uint32_t part);

/// Gathers the note of one call.
class Noting {
public:
    /// `note` says who calls, from which place and with which move. The result is null unless the window wants to hear
    /// of this call.
    static std::unique_ptr<Noting> begin(const Orders& orders, CallNote note);
    /// For a call that is repeated outside the program, of which the window always wants to hear.
    Noting(CallNote note, const PictureWish& wish);

    CallNote& note() { return m_parcel.note; }
    const PictureWish& wish() const { return m_wish; }

    /// Both leave out what is too large, and tell whether they have added it.
    bool add(const NotedBuffer& buffer, const char* bytes);
    bool add(const NotedBuffer& buffer, cl_command_queue queue, cl_mem memory, const BufferRows& rows,
             const ImageForm* form = nullptr, std::span<const cl_event> waitList = {});
    void send();

private:
    bool hasRoomFor(const NotedBuffer& buffer) const;

    Parcel m_parcel;
    PictureWish m_wish;
    ThreadTally m_tallyBefore = ThreadTally::current();
    double m_startMs;
    double m_realStartMs;
};

} // namespace umatscope
