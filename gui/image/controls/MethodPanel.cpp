#include "gui/image/controls/MethodPanel.h"

#include "gui/core/Format.h"
#include "gui/look/WidgetMakers.h"

#include <QComboBox>

namespace umatscope {

MethodPanel::MethodPanel(Workbench& workbench)
    : m_workbench(workbench), m_box(new QComboBox),
      m_tryAll(makeButton("Try all", "Show what each automatic and local method makes of this image.",
                          [this] { emit galleryWanted(); })) {
    for (std::size_t index = 0; index < m_methods.size(); ++index) {
        if (index > 0 && m_methods[index].operation != m_methods[index - 1].operation &&
            !(m_methods[index].choice.name.empty() && m_methods[index - 1].choice.name.empty()))
            m_box->insertSeparator(m_box->count());
        m_box->addItem(qs(m_methods[index].choice.title), static_cast<int>(index));
        m_box->setItemData(m_box->count() - 1, qs(m_methods[index].choice.help), Qt::ToolTipRole);
    }
    m_box->setAccessibleName("Method");
    m_box->setPlaceholderText("Your kernel");
    m_box->setToolTip("How the threshold is found. An automatic method follows the image until you move the slider.");
    m_box->setMaxVisibleItems(m_box->count());
    auto* layout = makeRow({m_box, m_tryAll});
    layout->setContentsMargins({});
    layout->setStretch(0, 1);
    setLayout(layout);
    connect(m_box, &QComboBox::activated, this,
            [this](int row) { applyMethod(m_workbench, m_methods.at(m_box->itemData(row).toInt())); });
    connect(&workbench, &Workbench::recipeChanged, this, &MethodPanel::refresh);
    refresh();
}

void MethodPanel::refresh() {
    const auto method =
        std::ranges::find_if(m_methods, [this](const Method& each) { return each.isIn(m_workbench.recipe()); });
    m_box->setCurrentIndex(m_workbench.chain().selector().operation->hasHostVersion()
                               ? m_box->findData(static_cast<int>(method - m_methods.begin()))
                               : -1);
    if (parentWidget() != nullptr)
        setHidden(m_workbench.document().source.capture != nullptr);
    m_tryAll->setEnabled(!m_workbench.document().empty());
}

} // namespace umatscope
