#pragma once

#include "engine/trace/Lookup.h"
#include "gui/look/FactList.h"

namespace umatscope {

/// The three steps of one kernel: compile, set the arguments, run.
class KernelSteps : public QWidget {
    Q_OBJECT
public:
    explicit KernelSteps(int argumentColumns);

    /// `key` stands under the options.
    void display(const Lookup& lookup, const QList<Fact>& key, const QList<Fact>& arguments, const QList<Fact>& launch);

private:
    FactList* m_options = new FactList("Build options");
    FactList* m_key = new FactList("Program key");
    FactList* m_arguments;
    FactList* m_launch = new FactList("Launch");
};

} // namespace umatscope
