#include "gui/core/history/CompileTotals.h"

namespace umatscope {

void CompileTotals::add(std::span<const Event> events) {
    for (const Event& event : events) {
        Compiles& compiles = byPurpose.at(static_cast<std::size_t>(event.purpose));
        compiles.ms += event.compileMs();
        binaryMs += event.kind == Event::Kind::Binary ? event.ms : 0;
        writeMs += event.kind == Event::Kind::Write ? event.ms : 0;
        const Lookup* lookup = event.lookup();
        if (lookup != nullptr && lookup->origin == Origin::Compiled)
            ++compiles.count;
        else if (lookup != nullptr && event.purpose == Purpose::Chain)
            savedMs += lookup->compileMs - lookup->ms;
    }
}

} // namespace umatscope
