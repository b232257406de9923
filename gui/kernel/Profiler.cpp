#include "gui/kernel/Profiler.h"

#include "engine/userkernel/profiling/Profiling.h"
#include "gui/core/Format.h"

namespace umatscope {

Profiler::Profiler(Workbench& workbench, KernelDocument& document, QObject* parent)
    : QObject(parent), m_workbench(workbench), m_document(document) {
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &Profiler::measureSoon);
    connect(&workbench.runs(), &Runs::stopped, this, [this] { std::exchange(m_stop, {}).request_stop(); });
    connect(&document, &KernelDocument::switched, this, [this] { show({}, {}); });
    // The numbers would soon stand beside the wrong lines.
    connect(&document, &KernelDocument::stateChanged, this, [this] {
        if (!m_document.isInChain())
            measureSoon();
    });
}

void Profiler::setOn(bool isOn) {
    m_isOn = isOn;
    show({}, {});
    measureSoon();
}

void Profiler::measureSoon() {
    m_isDue = m_isMeasuring;
    if (!m_isOn || m_isMeasuring)
        return;
    if (!m_document.isInChain() || m_workbench.document().empty() || m_workbench.runs().isStale()) {
        show({}, "Ctrl+Enter runs this text, and then shows what its lines cost.");
        return;
    }
    m_isMeasuring = true;
    Request request = m_document.request();
    request.stop = m_stop.get_token();
    const auto end = [this](const std::vector<KernelCost>& costs, const QString& failure) {
        m_isMeasuring = false;
        if (m_isDue && m_isOn)
            measureSoon();
        else
            show(costs, failure);
    };
    m_workbench.worker().postStep(
        {[request, end](Engine& engine) { return [end, costs = profileKernel(engine, request)] { end(costs, {}); }; },
         [end](const Failure& failure) { end({}, sentence(failure.message)); },
         "Measuring the kernel's lines. Ctrl+. stops it"});
}

void Profiler::show(std::vector<KernelCost> costs, const QString& failure) {
    m_costs = m_isOn ? std::move(costs) : std::vector<KernelCost>();
    m_failure = failure;
    emit changed();
}

} // namespace umatscope
