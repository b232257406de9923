#include "engine/watch/profile/Detours.h"

#include "engine/watch/Messages.h"

#include <algorithm>

namespace umatscope {
namespace {

constexpr std::size_t mostOpenTrips = 8;
constexpr std::size_t mostKnownBuffers = 4096;

/// These show or save the pixels that they bring down, and change none.
bool onlyReads(const Line& line) {
    constexpr std::array<std::string_view, 5> readers{"imshow", "imwrite", "imencode", "write", "operator<<"};
    return std::ranges::count(readers, line.shortName()) > 0;
}

/// Tells whether the line's downloads are changed on the host, as far as the uploads that were checked show.
bool noteChange(Line& line, HostChange change) {
    line.tripChange = std::max(line.tripChange, change);
    if (line.tripChange == HostChange::Unchanged)
        line.roundTrips = {};
    return change != HostChange::Unchanged && line.tripChange != HostChange::Unchanged;
}

} // namespace

bool onlyMoves(const Line& line) {
    constexpr std::array<std::string_view, 12> movers{"copyTo",     "clone",     "getUMat", "release",
                                                      "deallocate", "operator=", "get",     "UMat",
                                                      "read",       "retrieve",  "upload",  "download"};
    const std::string_view name = line.shortName();
    return line.function.starts_with("cv::_") || name.starts_with('~') || name.starts_with("getMat") ||
           name == "operator>>" || onlyReads(line) || std::ranges::count(movers, name) > 0;
}

bool doesNoWork(const Line& line) {
    constexpr std::array<std::string_view, 10> others{
        "waitKey",           "waitKeyEx",      "pollKey",   "namedWindow", "destroyWindow",
        "destroyAllWindows", "createTrackbar", "selectROI", "grab",        "imread"};
    return onlyMoves(line) || std::ranges::count(others, line.shortName()) > 0;
}

void Detours::add(const Event& event, double ms, std::uint64_t call, std::uint32_t line, std::deque<Line>& lines) {
    if (event.kind == Event::Kind::Launch)
        addLaunch(event, line, lines);
    else if (event.bytes < smallestImageBytes || !onlyMoves(lines[line]) || onlyReads(lines[line]))
        return;
    else if (event.kind == Event::Kind::Upload)
        addUpload(event, ms, line, lines);
    else if (m_writers.contains(event.buffers[0]))
        m_downloads.push_front({event.bytes, ms, call, line});
    m_downloads.resize(std::min(m_downloads.size(), mostOpenTrips));
}

/// Where a loop starts over, a result goes down and the next frame comes up, often from the same memory. That upload's
/// line ran first, and so has the lower number. A second input has the size of the first, and comes from other memory.
void Detours::addUpload(const Event& upload, double ms, std::uint32_t line, std::deque<Line>& lines) {
    const auto down = std::ranges::find(m_downloads, upload.bytes, &Download::bytes);
    const auto input = m_inputs.find(upload.bytes);
    const bool isLikeAnInput = input != m_inputs.end() && input->second <= line;
    if (down != m_downloads.end() &&
        (upload.isReturn || (down->line < line && (upload.isFromDownload || !isLikeAnInput)))) {
        if (noteChange(lines[down->line], upload.hostChange))
            m_trips.push_front({{down->bytes, down->ms + ms, down->call, down->line}, upload.buffers[0], line});
        m_trips.resize(std::min(m_trips.size(), mostOpenTrips));
    } else if (m_inputs.size() < mostKnownBuffers) {
        m_inputs.try_emplace(upload.bytes, line);
    }
    if (down != m_downloads.end())
        m_downloads.erase(down);
}

void Detours::addLaunch(const Event& launch, std::uint32_t line, std::deque<Line>& lines) {
    std::erase_if(m_trips, [&](const Trip& trip) {
        if (std::ranges::count(launch.buffers, trip.buffer) == 0)
            return false;
        lines[trip.down.line].roundTrips.add(trip.down.call, trip.down.ms, 2 * trip.down.bytes);
        lines[trip.down.line].returningLine = trip.returningLine;
        return true;
    });
    if (const auto writer = m_writers.find(launch.buffers[0]); writer != m_writers.end() && writer->second != line)
        lines[line].feeder = writer->second;
    // OpenCV's kernels take their source first.
    for (const std::uint32_t buffer : launch.buffers) {
        if (buffer != 0 && (buffer != launch.buffers[0] || !m_writers.contains(buffer)))
            m_writers[buffer] = line;
    }
    while (m_writers.size() > mostKnownBuffers)
        m_writers.erase(m_writers.begin());
}

} // namespace umatscope
