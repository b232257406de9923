#include "gui/call/LastMiss.h"

#include "gui/call/ReportFacts.h"

namespace umatscope {

LastMiss::LastMiss(const QString& name, const History& history, Form form) : FactList(name) {
    setNamesProminent();
    setToolTip("The latest run whose program was not in memory.");
    // Its rows stay while they are empty, so that nothing below it jumps.
    const auto refresh = [this, &history, form] {
        const Fact miss = lastMissFact(history);
        setFacts(
            QList<Fact>{{miss.name, {}, miss.tone}, {miss.value, {}, miss.tone}}.first(form == Form::OneRow ? 1 : 2));
    };
    connect(&history, &History::changed, this, refresh);
    refresh();
}

} // namespace umatscope
