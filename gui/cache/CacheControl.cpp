#include "gui/cache/CacheControl.h"

#include "engine/cache/ProgramCache.h"
#include "engine/ops/threshold/ThresholdOperation.h"
#include "engine/recipe/OperationTable.h"

namespace umatscope {

CacheControl::CacheControl(Workbench& workbench) : m_workbench(workbench) {
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &CacheControl::noteOutcome);
    connect(&workbench.worker(), &EngineWorker::traced, this, &CacheControl::changed);
    connect(&workbench, &Workbench::documentChanged, this, &CacheControl::cancelBuilding);
    connect(&workbench, &Workbench::recipeChanged, this, [this] {
        if (m_building && m_building->request.device != m_workbench.recipe().device)
            cancelBuilding();
    });
}

void CacheControl::alter(const std::function<void(ProgramCache&)>& change) {
    m_workbench.worker().post({[change](Engine& engine) {
        change(engine.cache);
        return nullptr;
    }});
    noteChange();
}

void CacheControl::setPolicy(const CachePolicy& policy) {
    alter([policy](ProgramCache& cache) { cache.setPolicy(policy); });
}

void CacheControl::evict(const std::string& key) {
    alter([key](ProgramCache& cache) { cache.evict(key); });
}

void CacheControl::clearMemory() {
    alter([](ProgramCache& cache) { cache.clearMemory(); });
}

void CacheControl::clearDisk() {
    alter([](ProgramCache& cache) { cache.clearDisk(); });
}

void CacheControl::askForList() {
    m_workbench.worker().post(
        {[this](Engine& engine) { return [this, programs = engine.cache.list()] { emit listed(programs); }; }});
}

void CacheControl::askForProgram(const std::string& key) {
    m_workbench.worker().post({[this, key](Engine& engine) {
        return [this, program = engine.cache.inspect(key).value_or(StoredProgram{})] { emit inspected(program); };
    }});
}

void CacheControl::noteChange() {
    refreshMarks();
    emit changed();
}

Variant CacheControl::currentVariant() const {
    Values shown;
    for (const Parameter& parameter : thresholdOperation().parameters)
        shown.set(parameter.name, m_workbench.shownValue(parameter));
    return {thresholdParamsOf(shown).type, shown.whole(key::stride)};
}

void CacheControl::noteOutcome() {
    // A drag on thresh stays on one program, and must not pay for the marks.
    const KernelRun* run = m_workbench.report().kernel();
    const std::string key = run != nullptr ? run->lookup.key : "";
    if (std::exchange(m_markedKey, key) != key || (run != nullptr && run->lookup.origin != Origin::Memory))
        refreshMarks();
    emit changed();
}

void CacheControl::refreshMarks() {
    if (m_workbench.report().kernel() == nullptr || m_workbench.runs().isStale() ||
        m_workbench.chain().selector().operation != &thresholdOperation()) {
        showMarks({}, {});
        return;
    }
    const Variant current = currentVariant();
    std::vector<Variant> near = allVariants(current);
    std::erase_if(
        near, [&](const Variant& variant) { return variant.type != current.type && variant.stride != current.stride; });
    m_workbench.worker().post({[this, current, near, request = m_workbench.request()](Engine& engine) {
        QList<int> types;
        QList<int> strides;
        for (const Variant& variant : cachedVariants(engine, request, near)) {
            if (variant.stride == current.stride)
                types << static_cast<int>(variant.type);
            if (const auto* stop = std::ranges::find(strideStops, variant.stride);
                variant.type == current.type && stop != strideStops.end())
                strides << static_cast<int>(stop - strideStops.begin());
        }
        std::ranges::sort(types);
        std::ranges::sort(strides);
        return [this, types, strides] { showMarks(types, strides); };
    }});
}

void CacheControl::showMarks(const QList<int>& types, const QList<int>& strides) {
    emit marksChanged("type", types);
    emit marksChanged("stride", strides);
}

void CacheControl::buildAhead() {
    if (m_workbench.document().empty())
        return;
    m_building = std::make_shared<Building>(Building{m_workbench.request(), allVariants(currentVariant())});
    buildNext();
}

void CacheControl::cancelBuilding() {
    if (std::exchange(m_building, nullptr))
        emit buildProgressed(0, 0);
}

void CacheControl::buildNext() {
    const std::shared_ptr<Building> job = m_building;
    if (job->done == job->variants.size()) {
        cancelBuilding();
        m_workbench.messages().confirm("Every position of the Type and Stride sliders is compiled");
        return;
    }
    emit buildProgressed(static_cast<int>(job->done), static_cast<int>(job->variants.size()));
    m_workbench.worker().postStep({[this, job, variant = job->variants[job->done]](Engine& engine) {
                                       buildVariant(engine, job->request, variant);
                                       return [this, job] {
                                           ++job->done;
                                           noteChange();
                                           if (job == m_building)
                                               buildNext();
                                       };
                                   },
                                   [this](const Failure& failure) {
                                       cancelBuilding();
                                       m_workbench.messages().refuse(failure.message);
                                   }});
}

} // namespace umatscope
