#pragma once

#include "gui/look/Theme.h"

#include <QWidget>

#include <optional>

namespace umatscope {

struct Fact {
    QString name;
    QString value;
    std::optional<Tone> tone;

    bool operator==(const Fact&) const = default;
};

/// Names on the left and values on the right. It paints them itself, because it changes
/// with every frame of a drag, and labels would lay out the whole panel each time.
class FactList : public QWidget {
    Q_OBJECT

public:
    explicit FactList(const QString& name);

    void setFacts(const QList<Fact>& facts);

    /// One fact to a line. Screen readers get this too.
    QString text() const;

    /// Shows names in the full text colour, for lists whose names are the content.
    void setNamesProminent() { m_prominentNames = true; }

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    int rowHeight() const { return fontMetrics().height() + 3; }
    const QList<Fact>& facts() const { return m_facts; }
    void paintRow(QPainter& painter, int row, const Fact& fact) const;

private:
    bool m_prominentNames = false;
    QList<Fact> m_facts;
};

/// A FactList that a click, Space or Enter presses.
class FactButton : public FactList {
    Q_OBJECT

public:
    explicit FactButton(const QString& name);

signals:
    void pressed();

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
};

} // namespace umatscope
