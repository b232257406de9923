// What the hook in engine/watch/python calls through ctypes, to take orders and to tell the window of its calls.

#include "engine/watch/layer/Caller.h"
#include "engine/watch/layer/Objects.h"
#include "engine/watch/layer/live/Noting.h"
#include "engine/watch/layer/live/StandingOrders.h"

namespace umatscope {
namespace {

CallNote noteOfOpenCall(std::uint64_t move) {
    CallNote note{.start = identifyCaller(Deed::OtherTransfer), .move = move};
    note.place = placeNumber(note.start, {}, 0);
    return note;
}

} // namespace

/// Eight times the count of moves, with 1 added while a window listens and 2 while it holds the frame.
extern "C" std::uint64_t umatscopeOrders() {
    const std::shared_ptr<const Orders> orders = standingOrders();
    return orders ? 8 * orders->move + (orders->hasWindow ? 1 : 0) + (orders->holdsFrame ? 2 : 0) : 0;
}

/// Fills `out` with the number, file, line, function, argument and value of each setting for cv2, each ended by a zero.
/// It gives their length, and fills nothing if that is more than `room`.
extern "C" std::uint64_t umatscopeSettings(char* out, std::uint64_t room) {
    std::string fields;
    const std::shared_ptr<const Orders> orders = standingOrders();
    for (const Setting& each : orders ? orders->settings : std::vector<Setting>()) {
        for (const std::string& field : {std::to_string(each.number), each.file, std::to_string(each.line),
                                         each.function, each.argument, each.value})
            fields += each.kernel.empty() ? field + '\0' : "";
    }
    return fields.size() <= room ? fields.copy(out, room) : fields.size();
}

extern "C" void umatscopeNoteMatch(std::uint32_t setting, const char* ending, const char* text) {
    noteMatch(setting, ending, text);
}

/// For the open call. It is null if the window wants nothing of it, and must otherwise go to umatscopeSendNote.
extern "C" Noting* umatscopeBeginNote(std::uint64_t move) {
    const std::shared_ptr<const Orders> orders = standingOrders();
    return orders ? Noting::begin(*orders, noteOfOpenCall(move)).release() : nullptr;
}

/// The same for a call that is repeated outside the program.
extern "C" Noting* umatscopeBeginRepeat(std::uint64_t move, int ordinal, int isSelected) {
    CallNote note = noteOfOpenCall(move);
    note.ordinal = ordinal;
    note.isRepeat = 1;
    note.extent = isSelected != 0 ? CallNote::Extent::Selected : CallNote::Extent::Thumbnail;
    return new Noting(std::move(note), {.isSelected = isSelected != 0, .wantsInput = true, .wantsOutput = true});
}

/// Sixteen times the note's ordinal and four times its extent, with 1 added if its inputs are wanted and 2 for its
/// outputs.
extern "C" int umatscopeWishes(Noting* noting) {
    return 16 * static_cast<int>(noting->note().ordinal) + 4 * static_cast<int>(noting->note().extent) +
           (noting->wish().wantsInput ? 1 : 0) + (noting->wish().wantsOutput ? 2 : 0);
}

/// `numbers` holds whether it is an output, the width, height, channels and bytes of a sample that are copied, and the
/// strides of rows and columns. `memory` is the samples, or with an `offset` from 0 on the handle of their buffer. The
/// result is 0 if they have not been taken.
extern "C" int umatscopeNoteImage(Noting* noting, const std::uint32_t* numbers, const char* depth, const char* colours,
                                  void* memory, std::int64_t offset) {
    const std::size_t rowBytes = std::size_t{numbers[1]} * numbers[3] * numbers[4];
    const NotedBuffer buffer{
        numbers[0] != 0, rowBytes * numbers[2], 0, numbers[1], numbers[2], numbers[3], numbers[5], numbers[6], depth,
        colours};
    try {
        if (offset < 0)
            return noting->add(buffer, static_cast<const char*>(memory)) ? 1 : 0;
        cl_command_queue queue = ThreadTally::current().latestQueue;
        if (const LockedObjects objects; !objects->heldQueues.holds(queue) || !objects->heldMemory.holds(memory))
            return 0;
        const BufferRows rows{static_cast<std::size_t>(offset), rowBytes, buffer.height, rowBytes * buffer.rowStride};
        return noting->add(buffer, queue, static_cast<cl_mem>(memory), rows) ? 1 : 0;
    } catch (const std::bad_alloc&) {
        return 0;
    }
}

/// See CallNote for both. `outlines` is null for a call that looks for none.
extern "C" void umatscopeSendNote(Noting* noting, const char* controls, const char* outlines,
                                  std::uint64_t outlineBytes) {
    const std::unique_ptr<Noting> owned(noting);
    owned->note().controls = controls;
    owned->note().hasOutlines = outlines != nullptr ? 1 : 0;
    if (outlines != nullptr)
        owned->note().outlines.assign(outlines, outlineBytes);
    owned->send();
}

/// Python calls it at its exit, while the drivers and our thread are still there on every system.
extern "C" void umatscopeEndNotes() {
    Courier::instance().stopForGood();
}

} // namespace umatscope
