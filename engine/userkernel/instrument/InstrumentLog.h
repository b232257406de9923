#pragma once

#include <array>
#include <cstdint>

namespace umatscope {

// The log of kernels/instrument, whose comments explain each field.

inline constexpr std::size_t keptValues = 5;
inline constexpr std::size_t votesOfGroup = 128;
inline constexpr std::size_t warpItems = 32;
/// In place of an object: an access has left an array inside an array or a struct.
inline constexpr std::size_t innerArray = 0xfffe;

enum class Fault : std::uint8_t { Outside, WritesSource, Misaligned, Race, Unset, Nan, OfSite };
inline constexpr std::size_t faultCount = 7;

struct LogHead {
    std::array<std::uint64_t, 16> dump{};
    std::uint64_t followed = 0;
    std::uint64_t filling = 0;
    std::uint64_t replacesNan = 0;
    std::uint64_t argumentCount = 0;
    std::uint64_t argumentsAt = 0;
    std::uint64_t reportsAt = 0;
    std::uint64_t marksAt = 0;
    std::uint64_t localCellsAt = 0;
    std::uint64_t localBytes = 0;
    std::uint64_t watchedGroups = 0;
    std::uint64_t votesAt = 0;
    std::uint64_t votingGroups = 0;
    std::uint64_t slotsAt = 0;
    std::uint64_t siteCount = 0;
    std::uint64_t sampledWarps = 0;
    std::uint64_t valuesAt = 0;
    std::uint64_t rowSumsAt = 0;
    std::uint64_t summedItems = 0;
    std::uint64_t groups = 0;
};

struct LogArgument {
    static constexpr std::uint64_t readOnly = 1;
    static constexpr std::uint64_t startsUnset = 2;
    static constexpr std::uint64_t linear = 8;
    static constexpr std::uint64_t normalised = 16;
    static constexpr std::uint64_t noBorder = 32;

    std::uint64_t address = 0;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    /// Its high half is the inverse of the step.
    std::uint64_t step = 0;
    std::uint64_t rowBytes = 0;
    std::uint64_t flags = 0;
    std::uint64_t cellsAt = 0;
    std::uint64_t watchedBytes = 0;
};

struct LogReport {
    std::uint64_t count = 0;
    std::int32_t value = 0;
    std::uint32_t invertedItem = 0;
    std::uint64_t object = 0;
};

struct LogRowSum {
    std::uint32_t visits = 0;
    std::uint32_t object = 0;
    std::uint32_t offsets = 0;
    std::uint32_t rows = 0;
};

struct LogSlot {
    std::uint32_t visits = 0;
    /// How often a branch was taken, or the object and the size of an access.
    std::uint32_t detail = 0;
    std::uint64_t payload = 0;

    std::size_t object() const { return detail >> 16U; }
    std::size_t bytes() const { return detail & 0xffffU; }
    /// Of the first or the second visit.
    double offset(unsigned visit = 0) const { return static_cast<std::uint32_t>(payload >> 32 * visit); }
};

} // namespace umatscope
