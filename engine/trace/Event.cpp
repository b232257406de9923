#include "engine/trace/Event.h"

#include "engine/base/Text.h"

#include <array>

namespace umatscope {

std::string_view name(Event::Kind kind) {
    constexpr std::array names{"step",   "call",         "analysis", "frame",  "build", "upload",
                               "launch", "host version", "download", "binary", "store", "trial"};
    return names.at(static_cast<std::size_t>(kind));
}

Event Event::of(Kind kind, std::string_view name, double startMs, double ms) {
    return {.facts = std::make_shared<EventFacts>(EventFacts{std::string(name)}),
            .startMs = startMs,
            .ms = ms,
            .kind = kind};
}

Event Event::of(Lookup lookup, double startMs) {
    Event event{.startMs = startMs, .ms = lookup.ms, .kind = Kind::Build, .origin = lookup.origin};
    event.facts = std::make_shared<EventFacts>(EventFacts{.name = lookup.kernel,
                                                          .options = join(lookup.options, " "),
                                                          .reason = lookup.reason,
                                                          .details = std::move(lookup)});
    return event;
}

Event Event::of(Launch launch, double startMs) {
    // The kernel ends with a launch that waited for it. Recorder::settle moves that of a queued one.
    const auto delayMs = static_cast<float>(std::max(0.0, launch.hostMs - launch.kernelMs));
    Event event{.startMs = startMs,
                .ms = launch.hostMs,
                .deviceMs = static_cast<float>(launch.kernelMs),
                .deviceDelayMs = delayMs,
                .driverMs = launch.hidCompile ? delayMs : 0,
                .kind = Kind::Launch,
                .hasLocalSize = launch.local.has_value()};
    event.facts = std::make_shared<EventFacts>(EventFacts{.name = launch.kernel, .details = std::move(launch)});
    return event;
}

} // namespace umatscope
