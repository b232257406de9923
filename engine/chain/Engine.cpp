#include "engine/chain/Engine.h"

#include <utility>

namespace umatscope {

Engine::Engine(const Storage& storage, CacheHooks hooks, std::optional<DeviceKind> treatAs, Tenancy tenancy)
    : cache(BinaryStore(storage.programFolder), recorder, std::move(hooks)), winners(storage.tuningFile),
      devices(recorder, cache, CheckedDevices(storage.deviceFolder()), treatAs, tenancy),
      evaluator(devices, cache, winners, recorder) {}

void Engine::finishStoring(std::chrono::milliseconds patience) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    cache.finishStoring(patience);
    devices.forEachOpen([&](DeviceBackend& device) {
        device.finishStoring(std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now()),
                             m_notices);
    });
}

std::vector<std::string> Engine::takeNotices() {
    std::ranges::move(cache.takeNotices(), std::back_inserter(m_notices));
    if (std::string notice = winners.takeNotice(); !notice.empty())
        m_notices.push_back(std::move(notice));
    return std::exchange(m_notices, {});
}

} // namespace umatscope
