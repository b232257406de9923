#pragma once

#include "engine/trace/Lookup.h"
#include "gui/call/CallFacts.h"
#include "gui/look/FactList.h"

namespace umatscope {

/// The three steps of one kernel: compile, set the arguments, run.
class KernelSteps : public QWidget {
    Q_OBJECT
public:
    /// `beside`, which may be null, stands at the right of the first heading.
    explicit KernelSteps(QWidget* beside = nullptr);

    /// `key` stands under the options.
    void display(const Lookup& lookup, const QList<Fact>& key, const QList<Fact>& arguments, const QList<Fact>& launch);

private:
    FactList* m_options = new OptionChips;
    FactList* m_key = new FactList("Program key");
    FactList* m_arguments = new ArgumentList;
    FactList* m_launch = new FactList("Launch");
};

} // namespace umatscope
