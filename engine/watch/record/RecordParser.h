#pragma once

#include "engine/trace/Launch.h"
#include "engine/watch/WatchedEvent.h"

#include <functional>
#include <memory>

namespace umatscope {

/// The parts of a line that are read only when someone looks at it.
struct EventDetails {
    std::vector<std::uint64_t> global;
    std::vector<std::uint64_t> local;
    std::vector<Argument> arguments;
    std::string how;
    std::string device;
    std::string log;
    std::string source;
};

/// Reads a record as it comes, in pieces of any size.
class RecordParser {
public:
    using Receiver = std::function<void(const WatchedEvent&)>;
    static constexpr std::size_t longestLine = std::size_t{64} << 20;

    RecordParser();
    RecordParser(const RecordParser&) = delete;
    RecordParser& operator=(const RecordParser&) = delete;
    ~RecordParser();

    /// Throws Error, with the line's number, at the first line that is damaged.
    void feed(std::string_view bytes, const Receiver& receive);
    /// Takes a last line that has no line end. Tells whether the record was whole, and not cut within a line.
    bool finish(const Receiver& receive);

    const TextTable& texts() const { return m_texts; }
    std::uint64_t lines() const { return m_lines; }

    /// Throws Error if the line is damaged.
    EventDetails detailsOf(std::string_view line);

private:
    struct Json;

    void takeLine(std::string_view line, const Receiver& receive);

    std::unique_ptr<Json> m_json;
    TextTable m_texts;
    std::string m_partial;
    std::uint64_t m_offset = 0;
    std::uint64_t m_lines = 0;
};

} // namespace umatscope
