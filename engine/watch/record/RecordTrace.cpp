#include "engine/watch/record/RecordTrace.h"

#include "engine/files/FilePlan.h"
#include "engine/platform/Error.h"
#include "engine/watch/JsonText.h"
#include "engine/watch/record/RecordFile.h"

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <utility>

namespace umatscope {
namespace {

class TraceWriter {
public:
    TraceWriter(std::ostream& out, const TextTable& texts) : m_out(out), m_texts(texts) {}

    void add(const WatchedEvent& event) {
        // Linux's thread numbers have at most 22 bits.
        const std::uint64_t deviceTrack = event.thread + (std::uint64_t{1} << 30);
        if (m_threads.emplace(event.process, event.thread).second) {
            nameTrack(event, event.thread, "thread");
            nameTrack(event, deviceTrack, "device, for thread");
        }
        const bool isLaunch = event.kind == WatchedEvent::Kind::Launch;
        const std::string title = isLaunch ? quoted(event.kernel) : fmt::format(R"("{}")", name(event.kind));
        const double deviceStartMs = event.startMs + event.deviceDelayMs;
        slice(event, title, event.thread, event.startMs, event.ms, argumentsOf(event));
        if (event.driverMs > 0)
            slice(event, isLaunch ? R"("the driver compiles")" : R"("the driver makes the binary")",
                  isLaunch ? deviceTrack : event.thread, event.driverStartMs(), event.driverMs);
        if (event.deviceMs >= 0)
            slice(event, title, deviceTrack, deviceStartMs, event.deviceMs);
    }

private:
    const std::string& quoted(TextId text) {
        while (m_quoted.size() < m_texts.size())
            m_quoted.push_back(jsonStringOrNull(m_texts[static_cast<TextId>(m_quoted.size())]));
        return m_quoted[static_cast<std::size_t>(text)];
    }

    std::string argumentsOf(const WatchedEvent& event) {
        std::string json = R"("function":)" + quoted(event.function);
        if (event.hasFailed())
            json += R"(,"error":)" + quoted(event.error);
        if (event.isTransfer())
            return json + fmt::format(R"(,"bytes":{})", event.bytes);
        json += fmt::format(R"(,"origin":"{}","reason":{})", name(event.origin), quoted(event.reason));
        return event.origin == Origin::Memory ? json : json + R"(,"options":)" + quoted(event.options);
    }

    void nameTrack(const WatchedEvent& event, std::uint64_t track, std::string_view title) {
        put(fmt::format(R"({{"name":"thread_name","ph":"M","pid":{},"tid":{},"args":{{"name":"{} {}"}}}})",
                        event.process, track, title, event.thread));
    }

    void slice(const WatchedEvent& event, std::string_view title, std::uint64_t track, double startMs, double ms,
               std::string_view arguments = {}) {
        const auto microseconds = [](double time) { return std::round(time * 1e4) / 10; };
        put(fmt::format(R"({{"name":{},"cat":"{}","ph":"X","pid":{},"tid":{},"ts":{},"dur":{},"args":{{{}}}}})", title,
                        name(event.kind), event.process, track, microseconds(startMs), microseconds(ms), arguments));
    }

    void put(const std::string& json) { m_out << std::exchange(m_separator, ",\n") << json; }

    std::ostream& m_out;
    const TextTable& m_texts;
    std::vector<std::string> m_quoted;
    std::set<std::pair<std::uint32_t, std::uint32_t>> m_threads;
    const char* m_separator = "\n";
};

} // namespace

void exportTrace(const Path& record, const Path& trace) {
    FilePlan plan;
    plan.reads(record, "the record");
    plan.writesData(trace, "the trace");
    RecordFile file(record);
    saveAtomically(trace, [&](std::ostream& out) {
        TraceWriter writer(out, file.texts());
        out << R"({"displayTimeUnit":"ms","traceEvents":[)";
        file.readAll([&](const WatchedEvent& event) { writer.add(event); });
        out << "\n]}\n";
    });
}

} // namespace umatscope
