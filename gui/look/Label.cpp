#include "gui/look/Label.h"
#include "gui/look/Painting.h"

#include <QApplication>
#include <QEvent>

namespace umatscope {

Label::Label(const QString& text, QWidget* parent) : QLabel(parent) {
    setTextFormat(Qt::PlainText);
    // Qt would take another colour on the canvas.
    setForegroundRole(QPalette::WindowText);
    setText(text);
}

Label* Label::quiet(const QString& text) {
    auto* label = new Label(text);
    label->setQuiet(true);
    return label;
}

Label* Label::paragraph(const QString& text) {
    auto* label = new Label(text);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setFocusPolicy(Qt::NoFocus);
    label->setMinimumWidth(1);
    return label;
}

Label* Label::legend(const QString& text, Tone tone) {
    auto* label = new Label(text);
    label->setTone(tone);
    label->setContentsMargins(0, 0, 6, 0);
    return label;
}

Label* Label::heading(const QString& text) {
    auto* label = new Label(text);
    label->setFont(fontOf(TypeSize::Body, true));
    return label;
}

Label* Label::section(const QString& text) {
    Label* label = quiet(text);
    QFont font = fontOf(TypeSize::Small, true);
    font.setCapitalization(QFont::AllUppercase);
    font.setLetterSpacing(QFont::AbsoluteSpacing, 0.5);
    label->setFont(font);
    return label;
}

Label* Label::figures(Qt::Alignment side) {
    auto* label = new Label;
    label->m_isFigures = true;
    label->setAlignment(side);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

void Label::paintEvent(QPaintEvent* event) {
    if (!m_isFigures) {
        QLabel::paintEvent(event);
        return;
    }
    QPainter painter(this);
    drawFigures(painter, contentsRect(), text(), alignment());
}

void Label::setTone(std::optional<Tone> tone) {
    if (std::exchange(m_tone, tone) != tone)
        recolour();
}

void Label::setQuiet(bool quiet) {
    m_quiet = quiet;
    recolour();
}

void Label::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        recolour();
    QLabel::changeEvent(event);
}

void Label::recolour() {
    const QPalette base = QApplication::palette();
    const QColor wanted = m_tone ? colourOf(*m_tone, base) : m_quiet ? quietText(base) : base.windowText().color();
    if (palette().windowText().color() == wanted)
        return;
    QPalette own;
    own.setColor(QPalette::WindowText, wanted);
    setPalette(own);
}

} // namespace umatscope
