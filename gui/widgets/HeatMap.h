#pragma once

#include "engine/tuning/Tuner.h"

#include <QTableWidget>

namespace umatscope {

/// A sweep's rates, with strides across and vector widths down. The stronger a cell's colour, the faster it is.
class HeatMap : public QTableWidget {
    Q_OBJECT

public:
    HeatMap();

    /// Shows the candidates with that local size, or each cell's best one.
    void fill(const std::optional<TuningReport>& report, std::optional<WorkSize> local);

signals:
    void picked(const umatscope::LaunchConfig& config);

private:
    void fillCell(int row, int column, const TuningReport& report, const std::vector<Candidate>& ranked,
                  std::optional<WorkSize> local);

    Grid m_grid = Grid::of({});
    std::map<std::pair<int, int>, LaunchConfig> m_configs;
};

} // namespace umatscope
