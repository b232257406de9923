#pragma once

#include "gui/core/Workbench.h"

#include <QImage>
#include <QTimer>

namespace umatscope {

/// Small pictures of the source and of each step's output. They are drawn where the pixels lie, after the picture and
/// at most ten times a second, from so few samples that no slider has to wait for them.
class Thumbnails : public QObject {
    Q_OBJECT

public:
    explicit Thumbnails(Workbench& workbench);

    /// In pixels of the screen. 0 stops the drawing.
    void setSide(int side);
    /// For an entry of the chain, or nothing for the source. It is null until it has been drawn.
    QImage of(std::optional<std::size_t> entry) const;

signals:
    void changed();

private:
    void followOutcome();
    void ask(bool mustBeQuick);

    Workbench& m_workbench;
    int m_side = 0;
    /// The source's, and then one for each of the steps that they were drawn for.
    std::vector<QImage> m_images;
    std::vector<const Operation*> m_operations;
    Range m_contrast;
    QTimer m_pause;
    QTimer m_rest;
};

} // namespace umatscope
