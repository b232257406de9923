#pragma once

#include "engine/chain/Race.h"
#include <QWidget>

namespace umatscope {

/// A bar for each lap, split into upload, kernel, download and the rest, all on one linear scale.
class RaceChart : public QWidget {
public:
    RaceChart();

    void setLaps(const std::vector<Lap>& laps);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<Lap> m_laps;
};

} // namespace umatscope
