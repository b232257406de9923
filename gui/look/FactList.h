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

/// Names on the left and values on the right, in one or more columns. It paints them itself, because it changes
/// with every frame of a drag, and labels would lay out the whole panel each time.
class FactList : public QWidget {
    Q_OBJECT

public:
    explicit FactList(const QString& name, int columns = 1, QWidget* parent = nullptr);

    void setFacts(const QList<Fact>& facts);

    /// One fact to a line. Screen readers get this too.
    QString text() const;

    /// Shows names in the full text colour, for lists whose names are the content.
    void setNamesProminent() { m_prominentNames = true; }

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    int rowHeight() const { return fontMetrics().height() + 1; }
    int rows() const { return static_cast<int>((m_facts.size() + m_columns - 1) / m_columns); }

private:
    int m_columns;
    bool m_prominentNames = false;
    QList<Fact> m_facts;
};

} // namespace umatscope
