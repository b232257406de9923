#include "gui/look/BusyIndicator.h"

#include <QPainter>

namespace umatscope {
namespace {

constexpr int spinnerRoom = 36;
constexpr int padding = 12;

} // namespace

BusyIndicator::BusyIndicator(QWidget* parent) : QWidget(parent) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    m_timer.setInterval(40);
    connect(&m_timer, &QTimer::timeout, this, &BusyIndicator::tick);
    hide();
}

void BusyIndicator::setText(const QString& text) {
    m_text = text;
    setAccessibleName(text);
    if (text.isEmpty()) {
        m_timer.stop();
        hide();
    } else if (!m_timer.isActive()) {
        m_ticks = 0;
        m_timer.start();
    }
}

void BusyIndicator::tick() {
    if (++m_ticks < 2)
        return;
    const QSize room = parentWidget()->size();
    const QRect widest(0, 0, room.width() - spinnerRoom - 3 * padding, room.height());
    const QSize size =
        fontMetrics().boundingRect(widest, Qt::TextWordWrap, m_text).size() + QSize(spinnerRoom + padding, 16);
    setGeometry({QPoint((room.width() - size.width()) / 2, room.height() - size.height() - padding), size});
    show();
    update();
}

void BusyIndicator::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(20, 24, 30, 235));
    painter.drawRoundedRect(rect(), 8, 8);
    painter.setPen(QPen(QColor(0xffb054), 2.5, Qt::SolidLine, Qt::RoundCap));
    painter.drawArc(QRectF(padding, height() / 2.0 - 7, 14, 14), -(m_ticks % 18) * 20 * 16, 250 * 16);
    painter.setPen(Qt::white);
    painter.drawText(rect().adjusted(spinnerRoom, 0, 2 - padding, 0), Qt::AlignVCenter | Qt::TextWordWrap, m_text);
}

} // namespace umatscope
