#include "gui/panels/MethodGallery.h"

#include "gui/support/Format.h"
#include "gui/view/FrameImage.h"
#include "gui/view/Theme.h"

#include <QGridLayout>
#include <QPointer>
#include <QToolButton>

namespace umatscope {
namespace {

constexpr QSize thumbnailSize{200, 160};

QPixmap thumbnailOf(const Frame& frame, double pixelRatio) {
    const Rect& covered = frame.view.geometry.covered;
    QPixmap pixmap = QPixmap::fromImage(asQImage(frame).copy(covered.x, covered.y, covered.width, covered.height));
    pixmap.setDevicePixelRatio(pixelRatio);
    return pixmap;
}

} // namespace

MethodGallery::MethodGallery(Workbench& workbench, QWidget* parent) : QDialog(parent) {
    setWindowTitle("Try all methods: click one to apply it");
    setAttribute(Qt::WA_DeleteOnClose);
    setModal(true);
    QPalette legible = palette();
    legible.setColor(QPalette::Disabled, QPalette::ButtonText, quietText(legible));
    setPalette(legible);
    auto* grid = new QGridLayout(this);
    for (const Method& method : allMethods()) {
        if (method.operation->stage == Stage::Choose)
            grid->addWidget(makeTile(workbench, method), grid->count() / 4, grid->count() % 4);
    }
}

QToolButton* MethodGallery::makeTile(Workbench& workbench, const Method& method) {
    auto* tile = new QToolButton;
    tile->setAccessibleName(qs(method.choice.title));
    tile->setText(tile->accessibleName() + ": …");
    tile->setToolTip(qs(method.choice.help));
    tile->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    tile->setIconSize(thumbnailSize);
    tile->setFixedSize(thumbnailSize + QSize(16, 2 * fontMetrics().height() + 4));
    connect(tile, &QToolButton::clicked, this, [this, &workbench, method] {
        applyMethod(workbench, method);
        accept();
    });
    tryMethod(workbench, method, thumbnailSize * devicePixelRatioF(), tile,
              [tile, ratio = devicePixelRatioF(), depth = workbench.document().shape().depth](const Trial& trial) {
                  tile->setEnabled(trial.thresh.has_value());
                  tile->setText(tile->accessibleName() + ": " +
                                (trial.thresh ? sampleText(*trial.thresh, depth) : "no answer"));
                  if (trial.thresh)
                      tile->setIcon(thumbnailOf(trial.thumbnail, ratio));
              });
    return tile;
}

} // namespace umatscope
