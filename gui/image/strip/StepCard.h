#pragma once

#include "gui/look/Theme.h"

#include <QAbstractButton>
#include <QImage>

namespace umatscope {

/// What a card says of a step.
struct CardText {
    QString title;
    QString value;
    /// Such as "hit" or "kept", and what that took. Without a state, `time` is a plain third line.
    QString state;
    QString time;
    std::optional<Tone> tone;
    bool isOn = true;
    /// Without one, the lines take the whole card.
    bool hasThumbnail = true;

    bool operator==(const CardText&) const = default;
};

/// One step in the strip: its thumbnail beside three lines, or where room is short above its title alone.
class StepCard : public QAbstractButton {
    Q_OBJECT

public:
    static constexpr int fullWidth = 186;
    /// Only a file's or a kernel's name can need more, and is then shortened.
    static constexpr int mostWidth = 320;
    static constexpr int thumbnailSide = 66;

    explicit StepCard(QWidget* parent);

    void display(const CardText& text, const QImage& thumbnail);
    /// It has room for all the words.
    QSize sizeHint() const override;
    const CardText& words() const { return m_text; }
    const QImage& thumbnail() const { return m_thumbnail; }

signals:
    /// By how far the mouse is from where it was pressed.
    void dragged(int distance);
    void dropped();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void paintThumbnail(QPainter& painter, const QRectF& area) const;
    void paintState(QPainter& painter, QRectF line) const;
    void paintNarrow(QPainter& painter, const QColor& titleInk) const;

    CardText m_text;
    QImage m_thumbnail;
    /// Of the title and the value.
    int m_wordsWidth = 0;
    int m_pressedX = 0;
    bool m_isDragged = false;
};

} // namespace umatscope
