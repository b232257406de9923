#include "engine/watch/CaptureSaver.h"

#include "engine/base/Text.h"
#include "engine/capture/CaptureFile.h"
#include "engine/watch/Messages.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace umatscope {

CaptureSaver::CaptureSaver(const WatchFolder& folder, const WatchOrder& order) : m_folder(folder) {
    for (const CaptureOrder& capture : order.captures) {
        const Path file = wholePath(capture.file);
        if (!isWritable(linkTarget(file).parent_path()))
            throw Error(fmt::format("cannot write the capture {}: {}", capture.file, systemErrorText()));
        m_awaited.emplace(m_awaited.size(), capture);
    }
}

std::map<std::string, std::optional<std::string>> CaptureSaver::environment() const {
    if (m_awaited.empty())
        return {{captureVariable, std::nullopt}};
    std::string list;
    for (const auto& [place, capture] : m_awaited)
        list += fmt::format("{}:{} ", capture.kernel, capture.launch);
    // Without OpenCV's disk cache the source passes by.
    return {{captureVariable, list}, {"OPENCV_OPENCL_CACHE_ENABLE", "0"}};
}

Path CaptureSaver::pathFor(std::string_view prefix, std::size_t place) const {
    return m_folder.spools().string() + std::string(prefix) + std::to_string(place);
}

bool CaptureSaver::saveArrived(WatchState& state) {
    return std::erase_if(m_awaited, [&](const auto& awaited) {
               const auto& [place, capture] = awaited;
               const std::optional<std::string> refusal = readFile(pathFor(refusedPrefix, place));
               const std::optional<std::string> body = readFile(pathFor(capturedPrefix, place));
               try {
                   if (refusal)
                       throw Error(*refusal);
                   if (body) {
                       saveCapture(capture.file, *body);
                       state.captured.push_back(capture.file);
                   }
               } catch (const Error& error) {
                   state.notices.push_back(
                       fmt::format("The kernel {} was not captured: {}.", capture.kernel, error.what()));
               }
               return refusal || body;
           }) > 0;
}

void CaptureSaver::giveUp(WatchState& state, const std::vector<std::string>& kernels) {
    for (const auto& [place, capture] : std::exchange(m_awaited, {})) {
        const std::string cause = exists(pathFor(claimedPrefix, place))
                                      ? "its process ended meanwhile, or the temporary folder had no room"
                                  : std::ranges::count(kernels, capture.kernel) > 0
                                      ? fmt::format("no process launched it {} times", capture.launch)
                                  : kernels.empty() ? "the program launched no kernel"
                                                    : "the program launched only " + listText(kernels, "and");
        state.notices.push_back(fmt::format("The kernel {} was not captured: {}.", capture.kernel, cause));
    }
}

} // namespace umatscope
