#include "gui/image/view/StatusPanel.h"

#include "engine/ops/hsv/Hsv.h"
#include "gui/core/Format.h"
#include "gui/look/Theme.h"

namespace umatscope {
namespace {

QString pixelText(const std::vector<double>& values, Depth depth) {
    QStringList samples;
    for (const double value : values)
        samples << sampleText(value, depth);
    return samples.size() == 1 ? samples.first() : "(" + samples.join("; ") + ")";
}

} // namespace

StatusPanel::StatusPanel(Workbench& workbench, const ImageView& view)
    : m_workbench(workbench), m_cursor(Label::figures()), m_share(addField("share", "> 99.9 % selected")),
      m_zoom(addField("zoom", "zoom 25600 %")) {
    setSizeGripEnabled(false);
    setFixedHeight(24);
    m_zoom->setContentsMargins(0, 0, spacing::margin - 2, 0);
    m_cursor->setContentsMargins(spacing::margin - 2, 0, 0, 0);
    m_cursor->setQuiet(true);
    m_zoom->setQuiet(true);
    setFont(fontOf(TypeSize::Small));
    m_cursor->setObjectName("cursor");
    m_cursor->setToolTip(
        "The pixel under the cursor: its source value, its prepared one if there is a step, and its result.");
    m_share->setToolTip("The share of the valid pixels that are selected in the result.");
    addWidget(m_cursor, 1);
    Readouts& readouts = workbench.readouts();
    connect(&view, &ImageView::hoverChanged, &readouts, [&readouts, &view] { readouts.pointAt(view.hoveredPixel()); });
    connect(&readouts, &Readouts::pixelRead, this, &StatusPanel::showCursor);
    connect(&readouts, &Readouts::counting, this, [this] { m_share->setQuiet(true); });
    connect(&readouts, &Readouts::counted, this, &StatusPanel::showShare);
    connect(&workbench.viewer(), &Viewer::moved, this, &StatusPanel::showZoom);
}

Label* StatusPanel::addField(const QString& name, const QString& widest) {
    Label* label = Label::figures(Qt::AlignRight);
    label->setObjectName(name);
    label->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    label->setFixedWidth(fontMetrics().horizontalAdvance(widest) + 16);
    addPermanentWidget(label);
    return label;
}

void StatusPanel::showCursor(QPoint pixel, const PixelValues& values) {
    QStringList stages;
    const Report& report = m_workbench.report();
    const Shape& opened = m_workbench.document().shape();
    for (const auto& [samples, shape] :
         {std::pair{values.source, opened},
          {values.prepared, report.selected.shape},
          {values.result, report.steps.empty() ? opened : report.steps.back().gave.shape}}) {
        if (!samples.empty())
            stages << pixelText(samples, shape.depth);
    }
    if (values.reference.size() == values.result.size() && values.reference != values.result)
        stages.last() += ", but should be " + pixelText(values.reference, report.steps.back().gave.shape.depth);
    if (const NoData& noData = m_workbench.document().source.noData;
        !stages.isEmpty() && noData && noData.mask.shape().contains({pixel.x(), pixel.y(), 1, 1}) &&
        noData.mask.at(pixel.x(), pixel.y()) != 0)
        stages = QStringList{"no data (" + stages.first() + ")"};
    m_cursor->setText(stages.isEmpty() ? ""
                                       : QString("x %1, y %2: ").arg(pixel.x()).arg(pixel.y()) + stages.join(" → ") +
                                             colourText(pixel));
}

QString StatusPanel::colourText(QPoint pixel) const {
    const Image& image = m_workbench.document().decoded.image;
    if (image.channels() < 3 || !image.shape().contains({pixel.x(), pixel.y(), 1, 1}))
        return {};
    std::vector<double> rgb = image.pixel(pixel.x(), pixel.y());
    rgb.resize(3);
    QString text = "    RGB " + pixelText(rgb, image.depth());
    if (image.depth() != Depth::U8)
        return text;
    const std::array hsv = hsvOf(static_cast<int>(rgb[0]), static_cast<int>(rgb[1]), static_cast<int>(rgb[2]));
    return text + "    HSV " + pixelText({hsv.begin(), hsv.end()}, Depth::U8);
}

void StatusPanel::showZoom() {
    const double percent = m_workbench.viewer().viewport().scale() * 100;
    m_zoom->setText(m_workbench.document().empty() ? "" : "zoom " + decimalText(percent, percent < 10 ? 1 : 0) + " %");
}

void StatusPanel::showShare(std::optional<double> share) {
    m_share->setQuiet(false);
    m_share->setText(share ? selectedText(*share) : "");
}

} // namespace umatscope
