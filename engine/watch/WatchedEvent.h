#pragma once

#include "engine/trace/Lookup.h"

#include <array>
#include <deque>
#include <unordered_map>

namespace umatscope {

/// Stands for one text of a record, which a million events may share.
enum class TextId : std::uint32_t { Empty }; // NOLINT(performance-enum-size)

class TextTable {
public:
    TextTable() { idOf(""); }
    TextTable(const TextTable&) = delete;
    TextTable& operator=(const TextTable&) = delete;

    TextId idOf(std::string_view text) {
        if (const auto known = m_ids.find(text); known != m_ids.end())
            return known->second;
        const auto id = static_cast<TextId>(m_texts.size());
        m_ids.emplace(m_texts.emplace_back(text), id);
        return id;
    }
    const std::string& operator[](TextId id) const { return m_texts[static_cast<std::size_t>(id)]; }
    std::size_t size() const { return m_texts.size(); }

private:
    std::deque<std::string> m_texts;
    std::unordered_map<std::string_view, TextId> m_ids;
};

/// One line of a record, without its arguments, sizes and source.
struct WatchedEvent {
    enum class Kind : std::uint8_t { Build, Launch, Upload, Download };

    double startMs = 0;
    /// Where its line lies in the record.
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    std::uint32_t length = 0;
    /// The host's time in the call.
    float ms = 0;
    /// Negative where the device gave no time.
    float deviceMs = -1;
    /// From `startMs` to the start on the device.
    float deviceDelayMs = 0;
    /// What the driver took beyond the build: to give its binary, or within a first launch.
    float driverMs = 0;
    std::uint32_t process = 0;
    std::uint32_t thread = 0;
    std::uint32_t call = 0;
    std::uint32_t program = 0;
    std::uint32_t lostCalls = 0;
    TextId function{};
    TextId kernel{};
    TextId options{};
    TextId reason{};
    TextId error{};
    /// Only of a build that failed.
    TextId log{};
    Kind kind = Kind::Build;
    Origin origin = Origin::Memory;
    bool hasLocalSize = false;
    bool isReturn = false;
    bool isUnfinished = false;

    bool isTransfer() const { return kind == Kind::Upload || kind == Kind::Download; }
    bool hasFailed() const { return error != TextId::Empty; }
    double hostEndMs() const { return startMs + ms + (kind == Kind::Build ? driverMs : 0); }
    /// When `driverMs` began: after a build, and before a launch's kernel.
    double driverStartMs() const {
        return startMs + (kind == Kind::Build ? ms : std::max(0.F, deviceDelayMs - driverMs));
    }
    double endMs() const { return std::max(hostEndMs(), startMs + deviceDelayMs + deviceMs); }
};

inline constexpr std::array<std::string_view, 4> watchedEventNames{"build", "launch", "upload", "download"};

inline std::string_view name(WatchedEvent::Kind kind) {
    return watchedEventNames.at(static_cast<std::size_t>(kind));
}

} // namespace umatscope
