#pragma once

#include "engine/tuning/Tuner.h"

#include <QTableWidget>

namespace umatscope {

/// A sweep over two of its axes. The stronger a cell's colour, the faster it is.
class HeatMap : public QTableWidget {
    Q_OBJECT
public:
    /// Which part of a grid shows.
    struct Slice {
        /// Indices of axes. One beyond them gives a single column or row.
        std::size_t across = 0;
        std::size_t down = 1;
        /// Values for other axes. For the rest, each cell shows its best candidate.
        Values fixed;
    };

    HeatMap();

    void fill(const std::optional<TuningReport>& report, const Slice& slice);

signals:
    void picked(const umatscope::Values& config);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    using Settings = std::vector<std::pair<std::string, Value>>;

    void fillCell(int row, int column, const TuningReport& report, const std::vector<Candidate>& ranked,
                  const Settings& cell);

    std::map<std::pair<int, int>, Values> m_configs;
};

} // namespace umatscope
