#pragma once

#include "engine/cache/ProgramInfo.h"
#include "engine/tuning/Variants.h"
#include "gui/core/Workbench.h"

namespace umatscope {

/// The window's handle on the program cache, which lives on the engine's thread. Every answer comes as a signal.
class CacheControl : public QObject {
    Q_OBJECT

public:
    explicit CacheControl(Workbench& workbench);

    void setPolicy(const CachePolicy& policy);
    void evict(const std::string& key);
    void clearMemory();
    void clearDisk();

    void askForList();
    void askForProgram(const std::string& key);

    /// Tells that something else, such as a sweep, has added programs.
    void noteChange();

    /// Compiles every variant that the type and stride sliders reach, a step at a time.
    void buildAhead();
    void cancelBuilding();
    bool isBuilding() const { return m_building != nullptr; }

signals:
    /// A listing may be out of date.
    void changed();
    void listed(const std::vector<umatscope::ProgramInfo>& programs);
    void inspected(const umatscope::StoredProgram& program);
    /// The positions of a parameter's slider that would be a hit.
    void marksChanged(const QString& parameter, const QList<int>& positions);
    void buildProgressed(int done, int total);

private:
    struct Building {
        Request request;
        std::vector<Variant> variants;
        std::size_t done = 0;
    };

    void alter(const std::function<void(ProgramCache&)>& change);
    Variant currentVariant() const;
    void noteOutcome();
    void refreshMarks();
    void showMarks(const QList<int>& types, const QList<int>& strides);
    void buildNext();

    Workbench& m_workbench;
    std::string m_markedKey;
    std::shared_ptr<Building> m_building;
};

} // namespace umatscope
