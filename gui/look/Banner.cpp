#include "gui/look/Banner.h"

#include "gui/look/Label.h"

#include <QBoxLayout>
#include <QPainter>
#include <QToolButton>

namespace umatscope {

Banner::Banner() : m_label(Label::paragraph()) {
    setAccessibleName("Messages");
    auto* close = new QToolButton;
    close->setText("×");
    close->setAutoRaise(true);
    close->setFocusPolicy(Qt::TabFocus);
    close->setAccessibleName("Dismiss");
    close->setToolTip("Dismiss (Esc)");
    connect(close, &QToolButton::clicked, this, &Banner::dismiss);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 5, 4, 5);
    layout->addWidget(m_label, 1);
    layout->addWidget(close, 0, Qt::AlignTop);
    hide();
}

void Banner::showError(const QString& text) {
    if (std::exchange(m_error, text) != text)
        refresh();
}

void Banner::addKeptError(const QString& text) {
    if (!m_keptErrors.contains("Error: " + text))
        m_keptErrors << "Error: " + text;
    refresh();
}

void Banner::addNotice(const QString& text) {
    constexpr int mostShown = 4;
    if (text.isEmpty() || m_seen.contains(text))
        return;
    m_seen.insert(text);
    m_notices.append(text);
    if (m_notices.size() > mostShown)
        m_notices.removeFirst();
    refresh();
}

void Banner::withdrawNotice(const QString& text) {
    m_seen.remove(text);
    if (m_notices.removeOne(text))
        refresh();
}

void Banner::dismiss() {
    m_error.clear();
    m_keptErrors.clear();
    m_notices.clear();
    refresh();
}

void Banner::forget() {
    m_seen.clear();
    m_error.clear();
    m_notices.clear();
    refresh();
}

QString Banner::text() const {
    return m_label->text();
}

void Banner::refresh() {
    QStringList lines = m_keptErrors + m_notices;
    if (!m_error.isEmpty())
        lines.prepend("Error: " + m_error);
    m_label->setText(lines.join('\n'));
    setVisible(!lines.isEmpty());
    update();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    const QColor tone = colourOf(m_error.isEmpty() && m_keptErrors.isEmpty() ? Tone::Disk : Tone::Failed, palette());
    QPainter painter(this);
    painter.fillRect(rect(), blend(palette().window().color(), tone, 0.12F));
    painter.fillRect(0, 0, 3, height(), tone);
}

} // namespace umatscope
