#include "gui/objects/MeasureControls.h"

#include "engine/base/Text.h"
#include "engine/ops/objects/Measures.h"
#include "engine/recipe/OperationTable.h"
#include "gui/core/Format.h"
#include "gui/image/view/AreaPen.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"

#include <QPushButton>
#include <QVBoxLayout>

namespace umatscope {

MeasureControls::MeasureControls(Workbench& workbench) : m_workbench(workbench) {
    m_connectivity->setAccessibleName("Connectivity");
    m_connectivity->setToolTip(asRichText(qs(selectionParameter(key::connectivity).help)));
    m_connectivity->addItem("Corners join (8)", 8);
    m_connectivity->addItem("Edges only (4)", 4);
    m_connectivity->setFocusPolicy(Qt::TabFocus);
    m_pixelSize->setAccessibleName("Pixel size");
    m_pixelSize->setToolTip("A length such as 0.65 um, in place of the file's. It calibrates areas and lengths.");
    m_pixelSize->setAlignment(Qt::AlignRight);
    m_pixelSize->setFixedWidth(130);
    auto* columns = new QPushButton("Columns");
    auto* menu = new QMenu(columns);
    columns->setToolTip("Further measures of shape and intensity. Only the chosen ones are worked out.");
    columns->setMenu(menu);

    QVBoxLayout* column = makeColumn(this, spacing::gap);
    column->addLayout(makeRow({m_connectivity, nullptr, columns}));
    column->addLayout(makeRow({Label::heading("Pixel size"), nullptr, m_pixelSize}));
    column->addWidget(makeAreaRow(workbench));

    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillMenu(menu); });
    connect(m_connectivity, &QComboBox::activated, this,
            [this] { m_workbench.set(key::connectivity, m_connectivity->currentData().toDouble()); });
    connect(m_pixelSize, &QLineEdit::editingFinished, this, &MeasureControls::takePixelSize);
    connect(m_pixelSize, &QLineEdit::returnPressed, m_connectivity, qOverload<>(&QWidget::setFocus));
    connect(&workbench, &Workbench::recipeChanged, this, &MeasureControls::refresh);
    refresh();
}

QStringList MeasureControls::chosenFor(std::string_view option) const {
    const std::string text = m_workbench.recipe().options().find<std::string>(option).value_or("");
    QStringList names = qs(option == key::measure ? replaced(text, "all", join(measureNames(), ",")) : text)
                            .split(',', Qt::SkipEmptyParts);
    names.removeDuplicates();
    return names;
}

void MeasureControls::offer(QMenu* menu, std::string_view option, const QString& name, const QString& title) {
    QAction* action = menu->addAction(QString(title).replace('&', "&&").simplified(), this, [this, option, name] {
        QStringList names = chosenFor(option);
        if (!names.removeOne(name))
            names << name;
        m_workbench.set(option, names.isEmpty() ? Value() : Value(names.join(',').toStdString()));
    });
    action->setCheckable(true);
    action->setChecked(chosenFor(option).contains(name));
}

void MeasureControls::fillMenu(QMenu* menu) {
    menu->clear();
    menu->addAction("All measures", this, [this] { m_workbench.set(key::measure, "all"); });
    menu->addSeparator();
    for (const std::string& name : measureNames())
        offer(menu, key::measure, qs(name), qs(name));
    menu->addSeparator();
    QStringList channels = measurableChannels(m_workbench.document()) + chosenFor(key::measureIn);
    channels.removeDuplicates();
    for (const QString& channel : std::as_const(channels))
        offer(menu, key::measureIn, channel, "mean and sum in " + shortened(channel, 60));
}

void MeasureControls::takePixelSize() {
    if (!m_pixelSize->isModified())
        return;
    m_pixelSize->setModified(false);
    QString text = m_pixelSize->text().trimmed();
    if (const std::optional<PixelSize> size = parsePixelSize(text.replace(QLocale().decimalPoint(), ".").toStdString());
        size || text.isEmpty())
        m_workbench.edit([&](Recipe& recipe) { recipe.pixelSize = size; });
    else
        m_workbench.messages().refuse("The pixel size is a length such as 0.65 um, not \"" + m_pixelSize->text() + '"');
    refresh();
}

void MeasureControls::refresh() {
    const Recipe& recipe = m_workbench.recipe();
    const std::optional<PixelSize>& ofFile = m_workbench.document().decoded.metadata.pixelSize;
    m_connectivity->setCurrentIndex(m_connectivity->findData(static_cast<int>(recipe.connectivity())));
    m_pixelSize->setPlaceholderText(
        ofFile ? roundedText(ofFile->width, 4) +
                     (ofFile->height == ofFile->width ? "" : " × " + roundedText(ofFile->height, 4)) + ' ' +
                     qs(ofFile->unit)
               : "not given");
    if (!m_pixelSize->isModified())
        m_pixelSize->setText(recipe.pixelSize ? qs(pixelSizeText(*recipe.pixelSize)) : "");
}

} // namespace umatscope
