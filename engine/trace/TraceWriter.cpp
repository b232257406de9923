#include "engine/trace/TraceWriter.h"

#include <cmath>
#include <fmt/format.h>
#include <ostream>

namespace umatscope {
namespace {

/// Without the braces.
std::string membersOf(const Json& object) {
    const std::string text = jsonText(object);
    return text.substr(1, text.size() - 2);
}

} // namespace

TraceWriter::TraceWriter(std::ostream& out) : m_out(out) {
    m_out << R"({"displayTimeUnit":"ms","traceEvents":[)";
}

void TraceWriter::finish() {
    m_out << "\n]}\n";
}

const TraceWriter::Words& TraceWriter::wordsOf(const Event& event) {
    Words& words = m_words[event.facts];
    if (!words.title.empty())
        return words;
    const EventFacts& facts = *event.facts;
    Json arguments{{"function", textOrNull(facts.function)}, {"of", textOrNull(facts.name)}};
    if (!facts.file.empty())
        arguments.update({{"file", facts.file}, {"line", facts.line}});
    if (event.hasFailed())
        arguments["error"] = facts.error;
    if (event.kind == Event::Kind::Build || (event.kind == Event::Kind::Launch && event.launch() == nullptr))
        arguments.update({{"origin", name(event.origin)}, {"reason", textOrNull(facts.reason)}});
    if (event.origin != Origin::Memory || event.lookup() != nullptr)
        arguments["options"] = textOrNull(facts.options);
    if (const Lookup* lookup = event.lookup())
        arguments.update({{"kernel", lookup->kernel}, {"key", lookup->key}});
    const Launch* launch = event.launch();
    if (launch != nullptr)
        arguments.update({{"global", {launch->global.x, launch->global.y}}, {"kernel_ms", launch->kernelMs}});
    const bool isNamed = event.enclosesOthers() || event.kind == Event::Kind::Launch;
    return words = {jsonText(launch != nullptr && launch->hidCompile ? "launch, with a driver compile"
                             : isNamed                               ? facts.name
                                                                     : name(event.kind)),
                    membersOf(arguments)};
}

void TraceWriter::add(const Event& event) {
    // Linux's thread numbers have at most 22 bits.
    const std::uint64_t deviceTrack = event.thread + (std::uint64_t{1} << 30);
    if (m_threads.emplace(event.process, event.thread).second) {
        for (const auto& [track, title] :
             {std::pair<std::uint64_t, const char*>{event.thread, "thread"}, {deviceTrack, "device, for thread"}})
            put(fmt::format(R"({{"name":"thread_name","ph":"M","pid":{},"tid":{},"args":{{"name":"{} {}"}}}})",
                            event.process, track, title, event.thread));
    }
    const bool isLaunch = event.kind == Event::Kind::Launch;
    const auto& [title, arguments] = wordsOf(event);
    slice(event, title, event.thread, event.startMs, event.ms,
          event.bytes > 0 ? fmt::format(R"({},"bytes":{})", arguments, event.bytes) : arguments);
    if (event.driverMs > 0)
        slice(event, isLaunch ? R"("the driver compiles")" : R"("the driver makes the binary")",
              isLaunch ? deviceTrack : event.thread, event.driverStartMs(), event.driverMs);
    if (event.deviceMs >= 0)
        slice(event, title, deviceTrack, event.startMs + event.deviceDelayMs, event.deviceMs);
}

void TraceWriter::addRound(const Event& span, const Json& arguments) {
    slice(span, jsonText(span.facts->name), span.thread, span.startMs, span.ms, membersOf(arguments));
}

/// Both ends are rounded, so that rounding never lets a slice stick out of the one around it.
void TraceWriter::slice(const Event& event, std::string_view title, std::uint64_t track, double startMs, double ms,
                        std::string_view arguments) {
    const double start = std::round(startMs * 1e4);
    put(fmt::format(R"({{"name":{},"cat":"{}","ph":"X","pid":{},"tid":{},"ts":{},"dur":{},"args":{{{}}}}})", title,
                    name(event.kind), event.process, track, start / 10, (std::round((startMs + ms) * 1e4) - start) / 10,
                    arguments));
}

void TraceWriter::put(const std::string& json) {
    m_out << std::exchange(m_separator, ",\n") << json;
}

} // namespace umatscope
