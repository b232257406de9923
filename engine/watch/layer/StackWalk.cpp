#include "engine/watch/layer/StackWalk.h"
#include "engine/base/Bytes.h"
#include "engine/platform/Guest.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace umatscope {
namespace {

std::mutex placesMutex;

/// Such as "cv::UMat::copyTo", without parameters.
std::string withoutParameters(const std::string& name) {
    const std::size_t call = name.find("operator()");
    return name.substr(0, name.find('(', call == std::string::npos ? 0 : name.find(')', call)));
}

Place lookUp(std::uintptr_t address) {
    // The call itself lies before the return address, which may already belong to the next function.
    const Symbol symbol = symbolAt(address - 1);
    if (symbol.isInNamespaceCv)
        return {true, withoutParameters(symbol.function)};
    return {symbol.library.starts_with("opencv_"),
            {},
            symbol.library.starts_with("umatscope-watch") || symbol.isSystems || symbol.file.empty(),
            {symbol.file, symbol.addressInFile}};
}

const std::string* packed(std::span<const Place* const> callers) {
    static auto* const known = new std::unordered_set<std::string>;
    std::vector<CodeAddress> addresses;
    std::string_view file;
    for (const Place* caller : callers)
        addresses.push_back({std::exchange(file, caller->code.file) == caller->code.file ? "" : caller->code.file,
                             caller->code.address});
    const std::lock_guard lock(placesMutex);
    return &*known->insert(ByteWriter()(addresses).bytes()).first;
}

const Place& placeOf(std::uintptr_t address) {
    static auto* const places = new std::unordered_map<std::uintptr_t, Place>;
    {
        const std::lock_guard lock(placesMutex);
        if (const auto known = places->find(address); known != places->end())
            return known->second;
    }
    // Not under our lock: the look-up takes the linker's, whose holder may be calling OpenCL.
    Place place = lookUp(address);
    const std::lock_guard lock(placesMutex);
    return places->emplace(address, std::move(place)).first->second;
}

/// A walk with the places of its return addresses on the stack. Unwinding takes several microseconds, and finding
/// them all in their places again takes next to nothing.
class KnownWalk {
public:
    const Walk& walk() const { return m_walk; }

    /// Each address that matches proves the frame below the next one, so this never reads beyond the stack.
    bool matches(const char* base) const {
        return m_frameCount > 0 && m_isRepeatable &&
               std::ranges::all_of(std::span(m_frames).first(m_frameCount), [base](const Frame& frame) {
                   return addressAt(base + frame.offset) == frame.address;
               });
    }

    static KnownWalk unwind(const char* base) {
        KnownWalk known;
        known.m_base = base;
        unwindStack([](void* self, std::uintptr_t address,
                       std::uintptr_t frame) { return static_cast<KnownWalk*>(self)->visit(address, frame); },
                    &known);
        known.m_walk.callers = packed(std::span(known.m_callers).first(known.m_callerCount));
        return known;
    }

private:
    struct Frame {
        std::ptrdiff_t offset = 0;
        std::uintptr_t address = 0;
    };

    static std::uintptr_t addressAt(const char* place) {
        std::uintptr_t address = 0;
        std::memcpy(&address, place, sizeof(address));
        return address;
    }

    /// On x86 a return address lies just below its frame. Where it does not, every walk unwinds.
    void remember(std::uintptr_t address, std::uintptr_t frame) {
        const auto offset =
            static_cast<std::ptrdiff_t>(frame - sizeof(address) - reinterpret_cast<std::uintptr_t>(m_base));
        if (offset < 0 && m_frameCount == 0)
            return;
        m_isRepeatable =
            m_isRepeatable && m_frameCount < m_frames.size() && offset >= 0 && addressAt(m_base + offset) == address;
        if (m_isRepeatable)
            m_frames.at(m_frameCount++) = {offset, address};
    }

    bool visit(std::uintptr_t address, std::uintptr_t frame) {
        if (address == 0)
            return false;
        remember(address, frame);
        const Place& place = placeOf(address);
        if (!place.isInOpenCv) {
            if (!place.isPlumbing && m_callerCount < m_callers.size())
                m_callers.at(m_callerCount++) = &place;
            if (m_walk.path == 0)
                return --m_framesBeforeOpenCv > 0;
            m_walk.site = m_walk.site != 0 ? m_walk.site : address;
            return !place.isPlumbing && m_callerCount < m_callers.size();
        }
        // The program's code may itself have been called by OpenCV, as in parallel_for_.
        if (m_walk.site != 0)
            return false;
        m_callerCount = 0;
        m_walk.isEntryHidden = place.function.empty();
        m_walk.path = (m_walk.path ^ address) * 0x100000001b3;
        if (!place.function.empty())
            m_walk.calledByOutermost = std::exchange(m_walk.outermost, &place);
        return true;
    }

    Walk m_walk;
    /// The innermost can be functions from the headers of libraries. Unoptimised, a vector that grows has six of them.
    std::array<const Place*, 8> m_callers{};
    std::size_t m_callerCount = 0;
    std::array<Frame, 32> m_frames{};
    std::size_t m_frameCount = 0;
    bool m_isRepeatable = true;
    const char* m_base = nullptr;
    /// Room for the frames of this layer, other layers and the loader.
    int m_framesBeforeOpenCv = 18;
};

// These have no destructors, since OpenCL is still called after a thread's would have run.
thread_local std::array<KnownWalk, 64> knownWalks;
thread_local std::size_t unwindings = 0;

} // namespace

[[gnu::noinline]] Walk walkStack() {
    const auto* base = static_cast<const char*>(__builtin_frame_address(0));
    for (const KnownWalk& known : knownWalks) {
        if (known.matches(base))
            return known.walk();
    }
    return (knownWalks.at(unwindings++ % knownWalks.size()) = KnownWalk::unwind(base)).walk();
}

void lockPlaces() {
    placesMutex.lock();
}

void unlockPlaces() {
    placesMutex.unlock();
}

} // namespace umatscope
