#include "gui/call/LastMiss.h"

#include "gui/call/ReportFacts.h"

namespace umatscope {

LastMiss::LastMiss(const QString& name, const History& history) : FactList(name) {
    setNamesProminent();
    setToolTip("The latest run whose program was not in memory.");
    // Its two rows stay while they are empty, so that nothing below it jumps.
    const auto refresh = [this, &history] {
        const Fact miss = lastMissFact(history);
        setFacts({{miss.name, {}, miss.tone}, {miss.value, {}, miss.tone}});
    };
    connect(&history, &History::changed, this, refresh);
    refresh();
}

} // namespace umatscope
