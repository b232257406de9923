#pragma once

#include "gui/look/Theme.h"

#include <QLabel>

#include <optional>

namespace umatscope {

/// A label whose text is always plain, so that a file name or a build log is never taken for markup.
/// Its colour follows the application's palette.
class Label : public QLabel {
public:
    explicit Label(const QString& text = {}, QWidget* parent = nullptr);

    /// A caption in a quieter colour.
    static Label* quiet(const QString& text = {});

    /// Wraps, can be selected with the mouse, and never widens its panel.
    static Label* paragraph(const QString& text = {});

    /// Coloured words that explain a chart.
    static Label* legend(const QString& text, Tone tone);
    static Label* heading(const QString& text);
    /// Small capitals over a part of a panel.
    static Label* section(const QString& text);
    /// One line that takes the room that is left, is shortened to it, and whose digits keep their places.
    static Label* figures(Qt::Alignment side = Qt::AlignLeft);

    void setTone(std::optional<Tone> tone);
    void setQuiet(bool quiet);

protected:
    void changeEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void recolour();

    std::optional<Tone> m_tone;
    bool m_quiet = false;
    bool m_isFigures = false;
};

} // namespace umatscope
