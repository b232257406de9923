#include "engine/trace/Trace.h"

#include <array>
#include <utility>

namespace umatscope {

std::vector<KernelRun> kernelsOf(std::span<const Event> events) {
    std::vector<KernelRun> runs;
    const Lookup* program = nullptr;
    const Lookup* charged = nullptr;
    for (const Event& event : events) {
        program = event.lookup() != nullptr ? event.lookup() : program;
        const Launch* launch = event.launch();
        if (launch == nullptr || program == nullptr)
            continue;
        if (runs.empty() || runs.back().lookup.key != program->key || runs.back().launch.kernel != launch->kernel) {
            runs.push_back({*program, *launch});
            if (std::exchange(charged, program) == program)
                runs.back().lookup.ms = 0;
            continue;
        }
        Launch& all = runs.back().launch;
        all.hostMs += launch->hostMs;
        all.kernelMs += launch->kernelMs;
        ++all.count;
    }
    return runs;
}

void Trace::append(const Trace& later) {
    endMs = later.endMs;
    ms += later.ms;
    events.insert(events.end(), later.events.begin(), later.events.end());
}

} // namespace umatscope
