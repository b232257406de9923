#pragma once

#include "engine/trace/Event.h"
#include "engine/trace/Launch.h"

#include <functional>
#include <memory>
#include <span>
#include <unordered_map>

namespace umatscope {

/// The parts of a line that are read only when someone looks at it.
struct EventDetails {
    std::vector<std::uint64_t> global;
    std::vector<std::uint64_t> local;
    std::vector<Argument> arguments;
    std::vector<std::string> shapes;
    std::string how;
    std::string device;
    std::string log;
    std::string source;
};

/// Reads a record as it comes, in pieces of any size.
class RecordParser {
public:
    using Receiver = std::function<void(const Event&)>;
    static constexpr std::size_t longestLine = std::size_t{64} << 20;

    /// Throws Error, with the line's number, at the first line that is damaged.
    void feed(std::string_view bytes, const Receiver& receive);
    /// Takes a last line that has no line end. Tells whether the record was whole, and not cut within a line.
    bool finish(const Receiver& receive);

    std::uint64_t lines() const { return m_lines; }

    /// Throws Error if the line is damaged.
    static EventDetails detailsOf(std::string_view line);

private:
    void takeLines(std::span<const std::string_view> lines, const Receiver& receive);

    /// By all their texts, and the kind and origin of their events.
    std::unordered_map<std::string, std::shared_ptr<const EventFacts>> m_facts;
    std::string m_partial;
    std::uint64_t m_offset = 0;
    std::uint64_t m_lines = 0;
};

} // namespace umatscope
