#include "gui/panels/MethodGallery.h"

#include "engine/ops/HostThreshold.h"
#include "gui/support/Format.h"
#include "gui/view/FrameRenderer.h"
#include "gui/view/Theme.h"

#include <QGridLayout>
#include <QPointer>
#include <QToolButton>

#include <cstring>

namespace umatscope {
namespace {

constexpr QSize thumbnailSize{200, 160};

/// Every n-th pixel, so that no side is much longer than a few thumbnails.
Image thinned(const Image& image) {
    const int step = 1 + std::max(image.width(), image.height()) / (4 * thumbnailSize.width());
    Image small({(image.width() - 1) / step + 1, (image.height() - 1) / step + 1, image.channels(), image.depth()});
    const std::size_t pixelBytes = image.shape().pixelBytes();
    for (int y = 0; y < small.height(); ++y) {
        for (int x = 0; x < small.width(); ++x)
            std::memcpy(small.rowData(y) + x * pixelBytes, image.rowData(y * step) + x * pixelBytes * step, pixelBytes);
    }
    return small;
}

QPixmap thumbnail(const Layer& layer, double pixelRatio) {
    Viewport viewport;
    viewport.setImageSize({layer.image.width(), layer.image.height()});
    viewport.setFrameSize(thumbnailSize * pixelRatio);
    QImage frame(viewport.frameSize(), QImage::Format_RGB32);
    if (viewport.scale() < 1)
        renderAveraged({layer}, viewport, frame);
    else
        renderNearest({layer}, viewport, frame);
    QPixmap pixmap = QPixmap::fromImage(frame.copy(viewport.coveredArea()));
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
    for (const AutoMethod& method : autoMethods()) {
        auto* button = new QToolButton;
        button->setAccessibleName(qs(method.title));
        button->setText(qs(method.title) + ": …");
        button->setToolTip(qs(method.idea));
        button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
        button->setIconSize(thumbnailSize);
        button->setFixedSize(thumbnailSize + QSize(16, 2 * fontMetrics().height() + 4));
        connect(button, &QToolButton::clicked, this, [this, &workbench, chosen = &method] {
            workbench.edit([&](Recipe& recipe) {
                recipe.method = chosen;
                recipe.isLocal = false;
            });
            accept();
        });
        grid->addWidget(button, static_cast<int>(m_buttons.size() / 4), static_cast<int>(m_buttons.size() % 4));
        m_buttons << button;
    }
    workbench.engine().post(
        [self = QPointer(this), request = workbench.request(), range = workbench.document().range](Pipeline& pipeline) {
            return [self, request, range, values = pipeline.tryAllMethods(request)] {
                if (self)
                    self->fill(request, range, values);
            };
        });
}

void MethodGallery::fill(const Request& request, const Range& range, const std::vector<std::optional<double>>& values) {
    const Image small = thinned(request.image);
    for (int i = 0; i < m_buttons.size(); ++i) {
        QToolButton* button = m_buttons[i];
        button->setEnabled(values[i].has_value());
        button->setText(button->accessibleName() + ": " +
                        (values[i] ? sampleText(*values[i], small.depth()) : "no answer"));
        if (!values[i])
            continue;
        const ThresholdParams params{request.params.type, *values[i], request.params.maxval};
        button->setIcon(thumbnail(resultLayer(hostThreshold(small, params), params, range), devicePixelRatioF()));
    }
}

} // namespace umatscope
