#pragma once

// The one channel back into a watched program. It carries values, wishes for pictures, and replaced kernels.

#include "engine/watch/Messages.h"

#include <atomic>
#include <cstring>

namespace umatscope {

/// Names the file that holds the OrderBoard. Without it the layer takes no orders.
inline constexpr const char* ordersVariable = "UMATSCOPE_WATCH_ORDERS";
/// For a Setting with a number, the layer leaves a file of that name in this folder once a call has matched it. One
/// that also ends in ".problem" says why the call did not get the value.
inline constexpr std::string_view matchesFolder = "/../matches/";

/// Another value for an argument, either of the cv2 call on a line or of a kernel.
struct Setting {
    std::string file;
    std::uint32_t line = 0;
    /// If it is empty, any call on that line with such an argument gets the value.
    std::string function;
    std::string kernel;
    /// If there are any, only the kernel's launches from these places get the value.
    std::vector<std::uint64_t> places;
    std::string argument;
    /// Numbers with commas between them, or for cv2 also the names of constants.
    std::string value;
    /// Counts those that a run starts with, from 1. It is 0 for a later one.
    std::uint32_t number = 0;

    static void fields(auto& self, auto& archive) {
        archive(self.file, self.line, self.function, self.kernel, self.places, self.argument, self.value, self.number);
    }
};

/// What the window shows of the calls from one place. See CallNote for places and ordinals.
struct PictureWish {
    std::uint64_t place = 0;
    std::uint32_t ordinal = 0;
    /// Otherwise a thumbnail will do, now and then.
    bool isSelected = false;
    bool wantsInput = false;
    bool wantsOutput = false;
    /// For a launch: which of its buffers those are.
    std::uint32_t inputBuffer = 0;
    std::uint32_t outputBuffer = 0;

    bool operator==(const PictureWish&) const = default;
};

struct Orders {
    std::vector<Replacement> replacements;
    /// The one that was changed last comes last.
    std::vector<Setting> settings;
    /// Counts the changes of the settings.
    std::uint64_t move = 0;
    bool hasWindow = false;
    bool holdsFrame = false;
    /// The place whose call starts a frame, or 0.
    std::uint64_t frameStart = 0;
    std::vector<PictureWish> wishes;

    /// Leaves only the replaced kernels, and those settings.
    void dropWindow(const std::vector<Setting>& kept) { *this = {std::move(replacements), kept, move + 1}; }

    static void fields(auto& self, auto& archive) {
        archive(self.replacements, self.settings, self.move, self.hasWindow, self.holdsFrame, self.frameStart,
                self.wishes);
    }
};

/// The content of a file that the watch and all its processes map. A process sees without a system call whether the
/// orders have changed, and nobody ever waits. A writer that dies halfway leaves the orders before its own.
class OrderBoard {
public:
    static constexpr std::size_t capacity = std::size_t{8} << 20;

    /// It is 0 until there are orders.
    std::uint64_t version() const { return m_version.load(std::memory_order_acquire); }

    /// For one writer at a time. It fails if the orders are too long.
    bool post(const Orders& orders) {
        ByteWriter writer;
        if (writer(orders).bytes().size() > capacity)
            return false;
        const std::uint64_t next = version() + 1;
        Page& page = m_pages.at(next % 2);
        page.length = writer.bytes().copy(page.bytes.data(), capacity);
        m_version.store(next, std::memory_order_release);
        return true;
    }

    /// Nothing if they have changed meanwhile, or if the file holds nonsense.
    std::optional<Orders> read(std::uint64_t wanted) const {
        const Page& page = m_pages.at(wanted % 2);
        const std::uint64_t length = page.length;
        if (length > capacity)
            return std::nullopt;
        const std::string bytes(page.bytes.data(), length);
        try {
            Orders orders;
            if (version() != wanted)
                return std::nullopt;
            if (wanted > 0)
                ByteReader{bytes}(orders);
            return orders;
        } catch (const Error&) {
            return std::nullopt;
        }
    }

    /// Gives the number for the file of a CallNote.
    std::uint64_t beginNote() { return ++m_begunNotes; }
    void endNote() { ++m_endedNotes; }
    std::uint64_t endedNotes() const { return m_endedNotes; }

private:
    struct Page {
        std::uint64_t length;
        std::array<char, capacity> bytes;
    };

    std::atomic<std::uint64_t> m_version;
    alignas(64) std::atomic<std::uint64_t> m_begunNotes;
    std::atomic<std::uint64_t> m_endedNotes;
    std::array<Page, 2> m_pages;
};

} // namespace umatscope
