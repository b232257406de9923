#include "engine/devices/DevicePool.h"

#include "engine/base/Memory.h"
#include "engine/base/Text.h"
#include "engine/ocl/PoclCache.h"
#include "engine/ocl/SelfTest.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

#include <climits>
#include <cstdlib>
#include <numeric>

namespace umatscope {
namespace {

std::string lackOfDoubles(const DeviceInfo& device, const Needs& needs) {
    return needs.doubles && !device.hasFp64 ? device.name + " has no fp64, which this needs" : "";
}

std::string lackOfRoom(const DeviceInfo& device, const Needs& needs) {
    if (needs.images == 0)
        return {};
    if (roundUp(needs.shape.rowBytes(), 128) > INT_MAX)
        return "A row of this image is too long for a kernel on " + device.name;
    const std::uint64_t bytes = UMat::stepFor(needs.shape) * needs.shape.height;
    if (bytes > device.maxAllocationBytes)
        return fmt::format("The image needs a buffer of {}, and {} allows {}", byteText(bytes), device.name,
                           byteText(device.maxAllocationBytes));
    if (bytes * needs.images > device.memoryBytes)
        return fmt::format("The image needs {} in all, and {} has {}", byteText(bytes * needs.images), device.name,
                           byteText(device.memoryBytes));
    return {};
}

/// Ends a sentence on why a device was not taken.
std::string consequence(const Backend* instead, const Needs& needs) {
    if (instead != nullptr)
        return ", so it runs on " + instead->info().name + '.';
    return needs.device ? "." : ", so it runs on the host.";
}

} // namespace

Needs Needs::of(const std::vector<Step>& steps, const Shape& shape) {
    // The source and two results, and twice what is prepared, since the last good run stays until the next has ended.
    Needs needs{shape, std::ranges::any_of(steps, &Operation::isListed, &Step::operation) ? 5 : 3};
    for (const Step& step : steps) {
        needs.doubles = needs.doubles || step.operation->needsDoubles(shape.depth);
        needs.device = needs.device || step.operation->takesSource();
    }
    return needs;
}

const DeviceList& DevicePool::list() {
    if (!m_discovery)
        m_discovery = discoverDevices();
    return m_discovery->list;
}

/// Throws if the device fails its self-test.
void DevicePool::examine(DeviceBackend& backend) {
    if (const std::optional<DeviceTraits> known = m_checked.find(backend.info())) {
        backend.setTraits(*known);
        return;
    }
    if (std::getenv("UMATSCOPE_SKIP_SELF_TEST") != nullptr)
        return;
    const Recording background(m_recorder, Purpose::Background);
    // The test also judges the device's clock.
    const Device& device = backend.device();
    backend.setTraits(runSelfTest(device.isProfiling() ? device : Device(device.handle(), m_recorder)));
    m_checked.remember(backend.info());
}

DeviceBackend& DevicePool::adopt(const cl::CommandQueue& queue) {
    for (const auto& backend : m_adopted) {
        const Device& device = backend->device();
        if (device.queue()() == queue() || (device.context()() == queue.getInfo<CL_QUEUE_CONTEXT>()() &&
                                            device.handle()() == queue.getInfo<CL_QUEUE_DEVICE>()())) {
            backend->changeQueue(queue);
            return *backend;
        }
    }
    auto backend = std::make_unique<DeviceBackend>(Device(queue, m_recorder, m_treatAs), m_cache);
    examine(*backend);
    return *m_adopted.emplace_back(std::move(backend));
}

DeviceBackend& DevicePool::open(std::size_t index, std::vector<std::string>& notices) {
    if (!m_open.contains(index)) {
        const bool isApplication = m_tenancy == Tenancy::Application;
        if (const std::string notice = list().devices[index].isPocl() && isApplication ? guardAgainstPoclCache() : "";
            !notice.empty())
            notices.push_back(notice);
        auto backend = std::make_unique<DeviceBackend>(
            Device(m_discovery->handles[index], m_recorder, m_treatAs, m_tenancy), m_cache);
        try {
            examine(*backend);
        } catch (const Error& error) {
            m_failures[index] = error.what();
        }
        m_open[index] = std::move(backend);
    }
    return *m_open[index];
}

/// Why the default should not take that device, which it opens if nothing else speaks against it.
std::string DevicePool::obstacleOf(std::size_t index, const Needs& needs, std::vector<std::string>& notices) {
    for (const auto lack : {lackOfDoubles, lackOfRoom}) {
        if (std::string obstacle = lack(list().devices[index], needs); !obstacle.empty())
            return obstacle;
    }
    try {
        const Backend* opened = &open(index, notices);
        return m_failures.contains(index)      ? m_failures[index]
               : m_passedOver.contains(opened) ? m_passedOver[opened]
                                               : "";
    } catch (const Error& error) {
        return error.what();
    }
}

void DevicePool::passOver(const Backend& backend, const std::string& cause) {
    m_passedOver[&backend] = fmt::format("On {}: {}", backend.info().name, cause);
}

void DevicePool::reopen(const Backend& backend) {
    const auto lost =
        std::ranges::find(m_open, &backend, [](const auto& entry) -> const Backend* { return entry.second.get(); });
    if (lost == m_open.end())
        return;
    lost->second->release();
    lost->second->keepHelperFor({});
    m_lost.push_back(std::move(lost->second));
    m_open.erase(lost);
}

DeviceBackend* DevicePool::findDefault(const Needs& needs, std::vector<std::string>& notices) {
    const DeviceList& found = list();
    std::vector<std::size_t> order(m_discovery->handles.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_partition(order,
                                  [&](std::size_t index) { return found.devices[index].kind == DeviceKind::Gpu; });
    if (!found.advice.empty())
        notices.push_back((order.empty() ? "The host version runs, without OpenCL. " : "") + found.advice);

    std::vector<std::string> obstacles;
    DeviceBackend* chosen = nullptr;
    for (auto index = order.begin(); index != order.end() && chosen == nullptr; ++index) {
        if (std::string obstacle = obstacleOf(*index, needs, notices); !obstacle.empty())
            obstacles.push_back(std::move(obstacle));
        else
            chosen = &open(*index, notices);
    }
    if (!obstacles.empty())
        notices.push_back(join(obstacles, ". ") + consequence(chosen, needs));
    return chosen;
}

DeviceBackend* DevicePool::find(const std::string& selector, const Needs& needs, std::vector<std::string>& notices) {
    // The host version must not depend on the drivers, which may be why it was chosen.
    if (lowered(selector) == "host")
        return nullptr;
    if (selector.empty())
        return findDefault(needs, notices);
    const std::size_t index = list().find(selector);
    const DeviceInfo& named = list().devices[index];
    if (const std::string obstacle = lackOfDoubles(named, needs); !obstacle.empty()) {
        notices.push_back(obstacle + consequence(nullptr, needs));
        return nullptr;
    }
    if (named.kind == DeviceKind::Host)
        return nullptr;
    DeviceBackend& opened = open(index, notices);
    if (m_failures.contains(index))
        notices.push_back(m_failures[index] + ". Do not trust its results.");
    return &opened;
}

Backend& DevicePool::choose(const std::string& selector, const Needs& needs, std::vector<std::string>& notices) {
    const auto first = std::ssize(notices);
    if (DeviceBackend* device = find(selector, needs, notices))
        return *device;
    if (!needs.device)
        return m_host;
    notices.insert(notices.begin() + first, "this needs an OpenCL device, and the host version has no kernel.");
    throw Error(join({notices.begin() + first, notices.end()}, " "), {.needsOtherDevice = true, .isOfUserCode = true});
}

DeviceBackend& DevicePool::require(const std::string& selector, Needs needs) {
    std::vector<std::string> notices;
    needs.device = true;
    return static_cast<DeviceBackend&>(choose(selector, needs, notices));
}

void DevicePool::forEachOpen(const std::function<void(DeviceBackend&)>& visit) {
    for (auto& [index, backend] : m_open)
        visit(*backend);
    for (const auto& backend : m_adopted)
        visit(*backend);
}

} // namespace umatscope
