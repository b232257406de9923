#pragma once

#include "gui/look/FactList.h"

namespace umatscope {

/// A FactList of one column in which a click or the arrow keys pick a row.
class PickList : public FactList {
    Q_OBJECT

public:
    explicit PickList(const QString& name);

    void setCurrent(int row);

signals:
    void picked(int row);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void pick(int row);

    int m_current = 0;
};

} // namespace umatscope
