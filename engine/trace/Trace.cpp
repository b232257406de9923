#include "engine/trace/Trace.h"

#include <array>
#include <map>
#include <set>
#include <utility>

namespace umatscope {

std::vector<KernelRun> kernelsOf(std::span<const Event> events) {
    std::vector<KernelRun> runs;
    std::map<std::string_view, const Lookup*> programs;
    std::set<const Lookup*> charged;
    for (const Event& event : events) {
        if (const Lookup* lookup = event.lookup())
            programs[lookup->key] = lookup;
        const Launch* launch = event.launch();
        if (launch == nullptr || !programs.contains(launch->program))
            continue;
        const Lookup* program = programs.at(launch->program);
        if (runs.empty() || runs.back().lookup.key != program->key || runs.back().launch.kernel != launch->kernel) {
            runs.push_back({*program, *launch});
            if (!charged.insert(program).second)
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
