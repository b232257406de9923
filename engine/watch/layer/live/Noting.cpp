#include "engine/watch/layer/live/Noting.h"

#include "engine/platform/Guest.h"
#include "engine/watch/layer/Objects.h"
#include "engine/watch/layer/ThreadClock.h"

#include <utility>

namespace umatscope {
namespace {

/// A place that has been quiet for so long may not come again soon.
constexpr double rareMs = 500;
constexpr std::size_t mostPlaces = 4096;

thread_local std::uint64_t framesOfThread = 0;

/// Rare calls may give 1 GiB of pictures at once, and after that 64 MiB a second.
bool affordsUnasked(std::uint64_t bytes) {
    constexpr double bytesPerMs = (64 << 20) / 1000.0;
    constexpr double burstMs = 16'000;
    const LockedObjects objects;
    const double paidUntilMs =
        std::max(objects->unaskedPaidUntilMs, nowMs() - burstMs) + static_cast<double>(bytes) / bytesPerMs;
    if (paidUntilMs > nowMs())
        return false;
    objects->unaskedPaidUntilMs = paidUntilMs;
    return true;
}

} // namespace

ThreadTally& ThreadTally::current() {
    thread_local ThreadTally tally;
    return tally;
}

std::uint64_t placeNumber(const CallStart& start, std::string_view kernel, std::uint32_t part) {
    std::uint64_t number = start.line + (std::uint64_t{part} << 32U);
    for (const std::string_view text :
         std::initializer_list<std::string_view>{start.function, start.file, start.callers, kernel})
        number = number * 1'000'003 + std::hash<std::string_view>()(text);
    return number;
}

std::unique_ptr<Noting> Noting::begin(const Orders& orders, CallNote note) {
    if (!orders.hasWindow)
        return nullptr;
    framesOfThread += note.place == orders.frameStart ? 1 : 0;
    const LockedObjects objects;
    if (objects->notedPlaces.size() == mostPlaces && !objects->notedPlaces.contains(note.place))
        return nullptr;
    NotedPlace& place = objects->notedPlaces[note.place];
    const double now = nowMs();
    const bool isRare = now - std::exchange(place.latestMs, now) >= rareMs;
    // A thread that starts no frames has no ordinals.
    const bool isInSameFrame = std::exchange(place.frame, framesOfThread) == framesOfThread && framesOfThread > 0;
    note.ordinal = place.ordinal = isInSameFrame && orders.frameStart != 0 && !isRare ? place.ordinal + 1 : 0;
    const bool isEarly = place.calls++ < CallNote::firstCalls && orders.frameStart == 0 && isInScriptCall();
    if (isRare || isEarly) {
        note.ordinal = isEarly ? place.calls - 1 : 0;
        note.extent = CallNote::Extent::Whole;
        return std::make_unique<Noting>(std::move(note), PictureWish{.wantsInput = true, .wantsOutput = true});
    }
    const auto wish = std::ranges::find_if(orders.wishes, [&](const PictureWish& each) {
        return each.place == note.place && each.ordinal == note.ordinal;
    });
    if (wish == orders.wishes.end())
        return nullptr;
    NotedPlace::Turn& turn = place.turns[note.ordinal];
    const bool isNew = std::exchange(turn.wish, *wish) != *wish || (wish->isSelected && place.effect.move != note.move);
    if (!isNew && now < turn.nextMs)
        return nullptr;
    note.extent = wish->isSelected ? CallNote::Extent::Selected : CallNote::Extent::Thumbnail;
    return std::make_unique<Noting>(std::move(note), *wish);
}

Noting::Noting(CallNote note, const PictureWish& wish)
    : m_parcel{std::move(note)}, m_wish(wish), m_startMs(threadMs()), m_realStartMs(nowMs()) {
    m_parcel.note.process = currentProcessId();
}

bool Noting::hasRoomFor(const NotedBuffer& buffer) const {
    return buffer.bytes > 0 && buffer.bytes <= NotedBuffer::mostBytes &&
           (m_parcel.note.extent != CallNote::Extent::Whole || affordsUnasked(buffer.bytes));
}

bool Noting::add(const NotedBuffer& buffer, const char* bytes) {
    if (!hasRoomFor(buffer))
        return false;
    std::string copy = Courier::instance().spareBytes(buffer.bytes);
    copy.assign(bytes, buffer.bytes);
    m_parcel.contents.push_back({std::move(copy)});
    note().buffers.push_back(buffer);
    return true;
}

bool Noting::add(const NotedBuffer& buffer, cl_command_queue queue, cl_mem memory, const BufferRows& rows,
                 const ImageForm* form, std::span<const cl_event> waitList) {
    std::unique_ptr<DeviceCopy> copy =
        hasRoomFor(buffer) ? DeviceCopy::queue(queue, memory, rows, form, waitList) : nullptr;
    if (!copy)
        return false;
    m_parcel.contents.push_back({{}, std::move(copy)});
    note().buffers.push_back(buffer);
    return true;
}

void Noting::send() {
    // The pictures of one place may take a twelfth of the time, at 80 a second at most.
    constexpr double restPerCost = 12;
    constexpr double leastMs = 12;
    constexpr double thumbnailMs = 400;
    const ThreadTally& tally = ThreadTally::current();
    note().start.startMs = threadMs();
    const double callMs = note().start.startMs - m_startMs;
    const double costMs = nowMs() - m_realStartMs - callMs;
    {
        const LockedObjects objects;
        NotedPlace& place = objects->notedPlaces[note().place];
        if (place.effect.move != note().move)
            place.effect = {note().move,
                            tally.compiles > m_tallyBefore.compiles   ? Origin::Compiled
                            : tally.diskHits > m_tallyBefore.diskHits ? Origin::Disk
                                                                      : Origin::Memory,
                            tally.launches - m_tallyBefore.launches, callMs};
        note().effect = place.effect;
        if (note().extent != CallNote::Extent::Whole)
            place.turns[note().ordinal].nextMs =
                m_realStartMs + std::max(m_wish.isSelected ? leastMs : thumbnailMs, restPerCost * costMs);
    }
    Courier::instance().send(std::move(m_parcel));
}

} // namespace umatscope
