#pragma once

#include "gui/image/controls/Methods.h"

#include <QDialog>
#include <QTimer>

#include <stop_token>

class QToolButton;

namespace umatscope {

/// "Try all": what each automatic and local method makes of the part of the image that is in view. A click applies
/// one. It deletes itself on closing.
class MethodGallery : public QDialog {
    Q_OBJECT

public:
    MethodGallery(Workbench& workbench, QWidget* parent);
    ~MethodGallery() override { m_stop.request_stop(); }

protected:
    void resizeEvent(QResizeEvent* event) override;

    /// The arrow keys move through the tiles as they lie, and Enter applies one.
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QToolButton* makeTile(const Method& method);
    void tryAll();
    void rank(QToolButton* tile, const Score& score);

    Workbench& m_workbench;
    std::vector<std::pair<Method, QToolButton*>> m_tiles;
    std::map<const QToolButton*, std::pair<double, double>> m_merits;
    std::stop_source m_stop;
    /// The pictures are made anew once the size has come to rest.
    QTimer m_resting;
};

} // namespace umatscope
