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

    void display(const Lookup& lookup, const std::vector<Argument>& arguments, const QList<Fact>& sizes);

private:
    FactList* m_options = new OptionChips;
    ArgumentList* m_arguments = new ArgumentList;
    FactList* m_launch = new FactList("Launch");
};

} // namespace umatscope
