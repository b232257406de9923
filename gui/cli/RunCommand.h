#pragma once

#include "engine/batch/BatchOrder.h"
#include "gui/cli/ProbeOption.h"

namespace umatscope {

class RunCommand : public Command {
public:
    Options options() override;
    void complete(const Given& given) override;
    ExitStatus run() override;

    const BatchOrder& order() const { return m_order; }

private:
    SharedOptions m_shared;
    BatchOrder m_order;
    ProbeOption m_probe;
    bool m_printsJson = false;
    bool m_printsJsonErrors = false;
};

} // namespace umatscope
