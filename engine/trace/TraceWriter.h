#pragma once

#include "engine/base/Json.h"
#include "engine/trace/Event.h"

#include <set>
#include <unordered_map>

namespace umatscope {

/// Writes Chrome's trace event format, which Perfetto opens. Each thread has a track for its calls, and one for what
/// they did on the device.
class TraceWriter {
public:
    explicit TraceWriter(std::ostream& out);

    void add(const Event& event);
    /// A slice around events of that thread, such as a run.
    void addRound(const Event& span, const Json& arguments);
    void finish();

private:
    /// The title and the arguments as JSON, as far as they follow from the facts.
    struct Words {
        std::string title;
        std::string arguments;
    };

    const Words& wordsOf(const Event& event);
    void slice(const Event& event, std::string_view title, std::uint64_t track, double startMs, double ms,
               std::string_view arguments = {});
    void put(const std::string& json);

    std::ostream& m_out;
    std::unordered_map<std::shared_ptr<const EventFacts>, Words> m_words;
    std::set<std::pair<std::uint32_t, std::uint32_t>> m_threads;
    const char* m_separator = "\n";
};

} // namespace umatscope
