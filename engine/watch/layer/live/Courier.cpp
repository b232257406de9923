#include "engine/watch/layer/live/Courier.h"

#include "engine/base/Stopwatch.h"
#include "engine/platform/Guest.h"
#include "engine/watch/layer/Reporter.h"
#include "engine/watch/layer/live/StandingOrders.h"

#include <filesystem>
#include <thread>

#include <utility>

namespace umatscope {
namespace {

using namespace std::chrono_literals;

Courier*& currentCourier() {
    static auto* courier = new Courier;
    return courier;
}

void removeFile(const std::string& path) {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
}

} // namespace

Courier& Courier::instance() {
    return *currentCourier();
}

void Courier::startAfresh() {
    currentCourier() = new Courier;
}

std::string Courier::spareBytes(std::size_t count) {
    const std::lock_guard lock(m_mutex);
    const auto spare = std::ranges::find(m_spares, count, &std::string::size);
    if (spare == m_spares.end())
        return {};
    std::string bytes = std::move(*spare);
    m_spares.erase(spare);
    return bytes;
}

void Courier::recycle(Parcel& parcel) {
    constexpr std::size_t leastBytes = std::size_t{256} << 10;
    constexpr std::size_t mostBytes = std::size_t{32} << 20;
    constexpr std::size_t mostSpares = 4;
    const std::lock_guard lock(m_mutex);
    for (Parcel::Content& content : parcel.contents) {
        if (content.bytes.size() >= leastBytes && content.bytes.size() <= mostBytes)
            m_spares.push_front(std::move(content.bytes));
    }
    m_spares.resize(std::min(m_spares.size(), mostSpares));
}

void Courier::send(Parcel parcel) {
    // Only now, so that it runs before the driver's own clean-up.
    if (std::ranges::any_of(parcel.contents, [](const Parcel::Content& each) { return each.onDevice != nullptr; }))
        std::call_once(m_exitPrepared, [] { callAtExit([] { instance().stopForGood(); }); });
    // It goes only once the lock is free again, since that calls the driver.
    std::list<Parcel> outdated;
    const std::lock_guard lock(m_mutex);
    if (m_isStopped)
        return;
    if (const auto earlier =
            std::ranges::find(m_waiting, kindOf(parcel.note), [](const Parcel& each) { return kindOf(each.note); });
        earlier != m_waiting.end())
        outdated.splice(outdated.end(), m_waiting, earlier);
    m_waiting.push_back(std::move(parcel));
    m_changed.notify_all();
    const auto run = [](void* self) -> void* {
        static_cast<Courier*>(self)->work();
        return nullptr;
    };
    m_isRunning = m_isRunning || startQuietThread(run, this);
}

/// The thread ends when there is nothing to do, so it keeps no process alive.
void Courier::work() {
    std::unique_lock lock(m_mutex);
    while (m_changed.wait_for(lock, 1s, [this] { return !m_waiting.empty(); }) && !m_isStopped) {
        std::list<Parcel> next;
        next.splice(next.end(), m_waiting, m_waiting.begin());
        m_isBusy = true;
        lock.unlock();
        try {
            if (download(next.front()))
                write(next.front());
        } catch (const std::exception&) {
            next.front().contents.clear();
        }
        recycle(next.front());
        next.clear();
        lock.lock();
        m_isBusy = false;
        m_changed.notify_all();
    }
    m_isRunning = false;
}

bool Courier::download(Parcel& parcel) {
    constexpr double patienceMs = 60'000;
    const Stopwatch waited;
    for (std::size_t i = 0; i < parcel.contents.size(); ++i) {
        auto& [bytes, onDevice] = parcel.contents[i];
        if (!onDevice)
            continue;
        // A driver's own wait could last for good, and the exit would then have to cut it short.
        while (onDevice->isPending()) {
            if (m_isStopped || waited.ms() > patienceMs)
                return false;
            std::this_thread::sleep_for(waited.ms() < 100 ? 300us : 5ms);
        }
        bytes = spareBytes(parcel.note.buffers[i].bytes);
        if (!onDevice->readInto(bytes))
            return false;
    }
    return true;
}

void Courier::write(const Parcel& parcel) {
    ByteWriter writer;
    writer(ByteWriter()(parcel.note).bytes());
    std::vector<std::string_view> pieces{writer.bytes()};
    std::ranges::transform(parcel.contents, std::back_inserter(pieces),
                           [](const Parcel::Content& each) { return std::string_view(each.bytes); });
    const std::string claim = spoolFolder() + std::string(notesFolder) + std::to_string(orderBoard()->beginNote());
    if (!claimFile(claim))
        return;
    fillClaim(claim, claim + ".note", pieces);
    orderBoard()->endNote();
    removeFile(claim);
    removeFile(std::exchange(m_written[kindOf(parcel.note)], claim + ".note"));
}

void Courier::stopForGood() {
    if (hasExitEndedThreads())
        return;
    std::unique_lock lock(m_mutex);
    m_changed.wait_for(lock, 2s, [this] { return !m_isRunning || m_isStopped || (m_waiting.empty() && !m_isBusy); });
    m_isStopped = true;
    m_changed.wait_for(lock, 2s, [this] { return !m_isBusy; });
}

} // namespace umatscope
