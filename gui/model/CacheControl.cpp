#include "gui/model/CacheControl.h"

#include "engine/cache/ProgramCache.h"

namespace umatscope {

CacheControl::CacheControl(Workbench& workbench) : m_workbench(workbench) {
    connect(&workbench, &Workbench::outcomeChanged, this, &CacheControl::noteOutcome);
    connect(&workbench, &Workbench::documentChanged, this, &CacheControl::cancelBuilding);
    connect(&workbench, &Workbench::recipeChanged, this, [this] {
        if (m_building && m_building->request.device != m_workbench.recipe().device.toStdString())
            cancelBuilding();
    });
}

void CacheControl::alter(const std::function<void(ProgramCache&)>& change) {
    m_workbench.engine().post([change](Pipeline& pipeline) {
        change(pipeline.cache());
        return nullptr;
    });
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
    alter([](ProgramCache& cache) { cache.store().clear(); });
}

void CacheControl::askForList() {
    m_workbench.engine().post(
        [this](Pipeline& pipeline) { return [this, programs = pipeline.cache().list()] { emit listed(programs); }; });
}

void CacheControl::askForProgram(const std::string& key) {
    m_workbench.engine().post([this, key](Pipeline& pipeline) {
        return [this, program = pipeline.cache().inspect(key).value_or(StoredProgram{})] { emit inspected(program); };
    });
}

void CacheControl::noteChange() {
    refreshMarks();
    emit changed();
}

Variant CacheControl::currentVariant() const {
    const Recipe& recipe = m_workbench.recipe();
    return {recipe.type, recipe.launch.over(m_workbench.outcome().report.config).stride};
}

void CacheControl::noteOutcome() {
    // A drag on thresh stays on one program, and must not pay for the marks.
    const auto& run = m_workbench.outcome().report.kernel;
    const std::string key = run ? run->lookup.key : "";
    if (std::exchange(m_markedKey, key) != key || (run && run->lookup.origin != Origin::Memory))
        refreshMarks();
    emit changed();
}

void CacheControl::refreshMarks() {
    if (!m_workbench.outcome().report.kernel || m_workbench.isStale() || m_workbench.recipe().isLocal ||
        m_workbench.recipe().kernel) {
        emit marksChanged({}, {});
        return;
    }
    const Variant current = currentVariant();
    std::vector<Variant> near = allVariants(current);
    std::erase_if(
        near, [&](const Variant& variant) { return variant.type != current.type && variant.stride != current.stride; });
    m_workbench.engine().post([this, current, near, request = m_workbench.request()](Pipeline& pipeline) {
        QList<int> types;
        QList<int> strides;
        for (const Variant& variant : cachedVariants(pipeline, request, near)) {
            if (variant.stride == current.stride)
                types << static_cast<int>(variant.type);
            if (variant.type == current.type)
                strides << variant.stride - 1;
        }
        std::ranges::sort(types);
        std::ranges::sort(strides);
        return [this, types, strides] { emit marksChanged(types, strides); };
    });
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
        emit m_workbench.confirmed("Every type and stride is compiled");
        return;
    }
    emit buildProgressed(static_cast<int>(job->done), static_cast<int>(job->variants.size()));
    m_workbench.engine().postStep(
        [this, job, variant = job->variants[job->done]](Pipeline& pipeline) {
            buildVariant(pipeline, job->request, variant);
            return [this, job] {
                ++job->done;
                noteChange();
                if (job == m_building)
                    buildNext();
            };
        },
        [this](const Failure& failure) {
            cancelBuilding();
            emit m_workbench.refused(failure.message);
        });
}

} // namespace umatscope
