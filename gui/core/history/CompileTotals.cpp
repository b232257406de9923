#include "gui/core/history/CompileTotals.h"

namespace umatscope {

void CompileTotals::add(std::span<const Event> events) {
    for (const Event& event : events) {
        compilingMs += event.compileMs();
        if (const Lookup* lookup = event.lookup();
            lookup != nullptr && lookup->origin != Origin::Compiled && event.purpose == Purpose::Chain)
            savedMs += lookup->compileMs - lookup->ms;
    }
}

} // namespace umatscope
