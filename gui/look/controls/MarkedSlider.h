#pragma once

#include <QSlider>

namespace umatscope {

/// A horizontal slider that can put a dot under some of its positions.
class MarkedSlider : public QSlider {
    Q_OBJECT

public:
    MarkedSlider() : QSlider(Qt::Horizontal) {}

    void setMarks(const QList<int>& positions);
    const QList<int>& marks() const { return m_marks; }

    /// The distance from either end of the widget to the handle's centre at that end.
    int inset() const;

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

    /// A click among the dots goes to the nearest one, and passes no value on its way.
    void mousePressEvent(QMouseEvent* event) override;

private:
    int xOf(int position) const;

    QList<int> m_marks;
};

} // namespace umatscope
