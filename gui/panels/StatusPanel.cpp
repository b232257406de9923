#include "gui/panels/StatusPanel.h"

#include "engine/ops/HostThreshold.h"
#include "gui/support/Format.h"

namespace umatscope {
namespace {

QString pixelText(const Image& image, QPoint pixel) {
    QStringList samples;
    for (int channel = 0; channel < image.channels(); ++channel)
        samples << sampleText(image.at(pixel.x(), pixel.y(), channel), image.depth());
    return samples.size() == 1 ? samples.first() : "(" + samples.join("; ") + ")";
}

std::size_t sumAbove(const Histogram& histogram, double thresh) {
    const auto bins = static_cast<double>(histogram.counts.size());
    const auto first = static_cast<std::ptrdiff_t>(std::clamp(thresh - histogram.range.lowest + 1, 0.0, bins));
    return std::accumulate(histogram.counts.begin() + first, histogram.counts.end(), std::size_t{0});
}

} // namespace

StatusPanel::StatusPanel(Workbench& workbench, const ImageView& view)
    : m_workbench(workbench), m_view(view), m_image(new Label), m_cursor(new Label),
      m_share(addField("share", "> 99.9 % above")), m_zoom(addField("zoom", "zoom 25600 %")) {
    m_image->setObjectName("image");
    m_image->setContentsMargins(8, 0, 24, 0);
    m_cursor->setObjectName("cursor");
    m_cursor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_cursor->setToolTip("The pixel under the cursor: its source value, and its result.");
    m_share->setToolTip("The share of the samples that lie above thresh.");
    addWidget(m_image);
    addWidget(m_cursor, 1);
    connect(&workbench, &Workbench::documentChanged, this, &StatusPanel::showDocument);
    connect(&workbench, &Workbench::outcomeChanged, this, &StatusPanel::showCursor);
    connect(&workbench, &Workbench::outcomeChanged, this, &StatusPanel::countShare);
    connect(&view, &ImageView::hoverChanged, this, &StatusPanel::showCursor);
    connect(&view, &ImageView::viewportChanged, this, &StatusPanel::showZoom);
}

Label* StatusPanel::addField(const QString& name, const QString& widest) {
    auto* label = new Label;
    label->setObjectName(name);
    label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    label->setFixedWidth(fontMetrics().horizontalAdvance(widest) + 16);
    addPermanentWidget(label);
    return label;
}

void StatusPanel::showDocument() {
    const Document& document = m_workbench.document();
    const Shape& shape = document.source.shape();
    QString text = QString("%1 × %2 %3").arg(shape.width).arg(shape.height).arg(qs(name(shape.depth)));
    if (shape.depth != Depth::U8)
        text += ", " + sampleText(document.range.lowest, shape.depth) + " to " +
                sampleText(document.range.highest, shape.depth);
    m_image->setText(text);
}

void StatusPanel::showCursor() {
    const std::optional<QPoint> pixel = m_view.hoveredPixel();
    const Image& source = m_workbench.document().source;
    const Image& picture = m_workbench.outcome().picture;
    if (!pixel || pixel->x() >= source.width() || pixel->y() >= source.height()) {
        m_cursor->clear();
        return;
    }
    m_cursor->setText(QString("x %1, y %2: ").arg(pixel->x()).arg(pixel->y()) + pixelText(source, *pixel) +
                      (picture.empty() ? "" : " → " + pixelText(picture, *pixel)));
}

void StatusPanel::showZoom() {
    const double percent = m_view.viewport().scale() * 100;
    m_zoom->setText(m_workbench.document().empty() ? "" : "zoom " + decimalText(percent, percent < 10 ? 1 : 0) + " %");
}

void StatusPanel::countShare() {
    m_counter.cancel();
    // The counter must let go of the old picture, so that the engine can reuse its buffer.
    m_counter.wait();
    const Image& picture = m_workbench.outcome().picture;
    const Report& report = m_workbench.outcome().report;
    if (picture.empty() || (report.local && report.params.maxval < (isFloat(picture.depth()) ? 1e-30 : 1))) {
        m_share->clear();
    } else if (report.histogram && !report.region && !Histogram::isBinned(report.shape.depth)) {
        showShare(sumAbove(report.histogram->histogram, report.params.thresh));
    } else {
        // No histogram has the exact share, so it is counted in the background. A local result shows it as maxval.
        const Image& image = report.local ? picture : m_workbench.document().source;
        const double thresh = report.local ? 0 : report.params.thresh;
        const bool inverted = report.local && report.params.type == ThresholdType::BinaryInv;
        m_share->setQuiet(true);
        m_counter.start([this, image, thresh, inverted](const std::stop_token& stop) {
            std::size_t above = 0;
            for (int y = 0; y < image.height() && !stop.stop_requested(); ++y)
                above += countAbove(image.view({0, y, image.width(), 1}), thresh);
            return [this, count = inverted ? image.shape().samples() - above : above] { showShare(count); };
        });
    }
}

void StatusPanel::showShare(std::size_t above) {
    const std::size_t all = m_workbench.document().source.shape().samples();
    const double percent = 100.0 * static_cast<double>(above) / static_cast<double>(all);
    // Rounding must not pass a few pixels off as none, or as all.
    const double shown = above == 0 || above == all ? percent : std::clamp(percent, 0.1, 99.9);
    m_share->setQuiet(false);
    m_share->setText((shown > percent ? "< " : shown < percent ? "> " : "") + decimalText(shown, 1) + " % above");
}

} // namespace umatscope
