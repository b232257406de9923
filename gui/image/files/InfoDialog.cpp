#include "gui/image/files/InfoDialog.h"

#include "gui/core/Format.h"
#include "gui/look/FactList.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPushButton>
#include <QVBoxLayout>

namespace umatscope {

namespace {

QString pairText(double x, double y) {
    return roundedText(x, 6) + (roundedText(x, 6) == roundedText(y, 6) ? "" : " × " + roundedText(y, 6));
}

QList<Fact> factsOf(const Document& document) {
    const Decoded& decoded = document.decoded;
    const Metadata metadata = document.metadata();
    const Shape& shape = document.shape();
    const Source& source = document.source;
    const auto& size = metadata.pixelSize;
    QList<Fact> facts{{"File", qs(document.title())},
                      {"Size", QString("%1 × %2 pixels").arg(shape.width).arg(shape.height)},
                      {"Depth", qs(name(shape.depth))},
                      {"Channels", QString::number(decoded.channelNames.size())},
                      {document.isFootage() ? "Frames" : "Pages", QString::number(decoded.pages)}};
    if (decoded.axes)
        facts.last().value +=
            " (" + countText(decoded.axes->slices, "slice") + ", " + countText(decoded.axes->frames, "frame") + ')';
    if (decoded.isLive)
        facts << Fact{"Camera's mode", qs(decoded.cameraMode)};
    if (shape.depth != Depth::U8)
        facts << Fact{"Values", sampleText(source.range.lowest, shape.depth) + " to " +
                                    sampleText(source.range.highest, shape.depth)};
    facts << Fact{"Pixel size", size ? pairText(size->width, size->height) + ' ' + qs(size->unit) : "not given"};
    if (metadata.resolution)
        facts << Fact{"Resolution", pairText(metadata.resolution->x, metadata.resolution->y) + " dpi"};
    if (!metadata.place.empty())
        facts << Fact{"Place on Earth", "GeoTIFF, kept in a TIFF result"};
    const QString noDataPixels = countText(source.noData.count, "pixel") + (source.noData ? ", shown in brown" : "");
    return facts << Fact{"No-data", metadata.noData ? roundedText(*metadata.noData, 7) + ": " + noDataPixels
                                    : source.noData ? noDataPixels
                                                    : "none"};
}

} // namespace

InfoDialog::InfoDialog(Workbench& workbench, QWidget* parent) : QDialog(parent) {
    setWindowTitle("Image info");
    setAttribute(Qt::WA_DeleteOnClose);
    auto* facts = new FactList("Image facts");
    facts->setMinimumWidth(52 * fontMetrics().horizontalAdvance('x'));
    auto* noData = new QLineEdit;
    noData->setAccessibleName("No-data value");
    noData->setPlaceholderText("as the file says");
    noData->setToolTip(
        "A number, nan or none. Such pixels are left out of histograms and windows, and are never selected.");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->button(QDialogButtonBox::Close)->setAutoDefault(false);
    auto* column = new QVBoxLayout(this);
    column->setSizeConstraint(QLayout::SetFixedSize);
    column->addWidget(facts);
    column->addLayout(makeRow({new Label("No-data value"), noData, buttons}));

    const auto refresh = [&workbench, facts, noData] {
        const NoDataChoice& choice = workbench.recipe().noData;
        facts->setFacts(factsOf(workbench.document()));
        noData->setText(choice.followsFile ? "" : qs(choice.text()));
    };
    connect(noData, &QLineEdit::editingFinished, &workbench, [&workbench, noData] {
        if (!noData->isModified())
            return;
        noData->setModified(false);
        const QString text = noData->text().trimmed();
        const std::optional<double> number = parseNumber(text);
        if (const auto choice = number ? NoDataChoice{false, number}
                                       : NoDataChoice::parse(text.isEmpty() ? "file" : text.toStdString()))
            workbench.edit([&](Recipe& recipe) { recipe.noData = *choice; });
        else
            workbench.messages().refuse("No-data takes a number, nan or none, not \"" + text + '"');
    });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::close);
    connect(&workbench, &Workbench::documentChanged, this, refresh);
    refresh();
}

} // namespace umatscope
