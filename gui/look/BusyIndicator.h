#pragma once

#include <QTimer>
#include <QWidget>

namespace umatscope {

/// A spinner and a line of text, floating over the bottom of its parent. Waits under 80 ms never show it.
class BusyIndicator : public QWidget {
    Q_OBJECT

public:
    explicit BusyIndicator(QWidget* parent);

    /// An empty text hides it.
    void setText(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void tick();

    QString m_text;
    QTimer m_timer;
    int m_ticks = 0;
};

} // namespace umatscope
