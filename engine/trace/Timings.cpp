#include "engine/trace/Timings.h"

#include <algorithm>

namespace umatscope {
namespace {

using Kind = Event::Kind;

bool enclosesHelpers(Kind kind) {
    return kind == Kind::Analysis || kind == Kind::Frame;
}

Timings sumOf(const Trace& trace, bool separatesHelpers) {
    // A helper outside such a job, such as one that unpacks a mask for its download, counts by its kind.
    const auto countsForItsJob = [&](const Event& event) {
        return separatesHelpers && event.purpose == Purpose::Helper &&
               std::ranges::any_of(trace.events, [&](const Event& job) {
                   return enclosesHelpers(job.kind) && job.startMs <= event.startMs &&
                          event.startMs <= job.startMs + job.ms;
               });
    };
    const auto sum = [&](Kind kind) {
        double ms = 0;
        for (const Event& event : trace.events) {
            if (event.kind == kind && (enclosesHelpers(kind) ? separatesHelpers : !countsForItsJob(event)))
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
        if (event.launch() != nullptr && !countsForItsJob(event))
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

RunCosts RunCosts::of(const Trace& trace) {
    RunCosts costs;
    double lookUpMs = 0;
    for (const Event& event : trace.events) {
        const bool isCompile = event.lookup() != nullptr && event.origin == Origin::Compiled;
        if (event.isTransfer()) {
            costs.transfers += event.ms;
        } else if (event.purpose == Purpose::Helper) {
            costs.helpers += event.enclosesOthers() ? 0 : event.ms;
            costs.helperCompiles += isCompile ? 1 : 0;
        } else if (event.lookup() != nullptr) {
            costs.hasCompiled = costs.hasCompiled || isCompile;
            costs.build += isCompile ? event.lookup()->compileMs : 0;
            lookUpMs += event.ms;
        } else if (event.launch() != nullptr) {
            costs.kernel += event.launch()->kernelMs;
            costs.launchCompile += event.driverMs;
        } else if (event.kind == Kind::HostVersion) {
            costs.kernel += event.ms;
        }
    }
    costs.build = costs.hasCompiled ? costs.build : lookUpMs;
    // A queued kernel runs while the host does other work. That time counts for the kernel.
    costs.other = trace.ms;
    for (double* part : {&costs.kernel, &costs.build, &costs.launchCompile, &costs.transfers, &costs.helpers}) {
        *part = std::min(*part, costs.other);
        costs.other -= *part;
    }
    return costs;
}

} // namespace umatscope
