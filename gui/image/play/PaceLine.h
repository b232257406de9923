#pragma once

#include "gui/image/play/Player.h"

#include <QWidget>

namespace umatscope {

/// One line on how playing goes: the frames a second, those dropped, and what a frame took beside its run.
class PaceLine : public QWidget {
public:
    explicit PaceLine(const Player& player);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();

    const Player& m_player;
    QString m_rate;
    QList<TimePart> m_parts;
    /// Figures that changed with every frame could not be read, and a compile would be gone at once.
    double m_heldUntilMs = 0;
};

} // namespace umatscope
