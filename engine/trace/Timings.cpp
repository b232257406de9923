#include "engine/trace/Timings.h"

#include <algorithm>

namespace umatscope {
namespace {

using Kind = Event::Kind;

Timings sumOf(const Trace& trace, bool helpersApart) {
    const auto sum = [&](Kind kind) {
        const bool enclosesHelpers = kind == Kind::Analysis || kind == Kind::Frame;
        double ms = 0;
        for (const Event& event : trace.events) {
            if (event.kind == kind &&
                (enclosesHelpers ? helpersApart : !helpersApart || event.purpose != Purpose::Helper))
                ms += event.ms;
        }
        return ms;
    };
    Timings ms{.build = sum(Kind::Build),
               .upload = sum(Kind::Upload),
               .launch = sum(Kind::Launch) + sum(Kind::HostVersion),
               .download = sum(Kind::Download),
               .histogram = sum(Kind::Analysis),
               .frame = sum(Kind::Frame),
               .store = sum(Kind::Binary) + sum(Kind::Write),
               .binary = sum(Kind::Binary),
               .total = trace.ms};
    for (const Event& event : trace.events) {
        if (event.launch() != nullptr && (!helpersApart || event.purpose != Purpose::Helper))
            ms.kernel += event.launch()->kernelMs;
    }
    ms.other =
        std::max(0.0, ms.total - ms.build - ms.upload - ms.launch - ms.download - ms.histogram - ms.frame - ms.store);
    return ms;
}

} // namespace

Timings Timings::byJob(const Trace& trace) {
    return sumOf(trace, true);
}

Timings Timings::byKind(const Trace& trace) {
    return sumOf(trace, false);
}

} // namespace umatscope
