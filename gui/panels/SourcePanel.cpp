#include "gui/panels/SourcePanel.h"

#include "gui/support/Format.h"
#include "gui/widgets/Label.h"
#include "gui/widgets/Parts.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

namespace umatscope {

SourcePanel::SourcePanel(Workbench& workbench)
    : m_workbench(workbench), m_form(new QFormLayout(this)), m_channel(new QComboBox), m_page(new QSpinBox) {
    m_channel->setAccessibleName("Channel");
    m_channel->setToolTip("What to threshold. \"all\" treats each colour channel on its own.");
    m_page->setAccessibleName("Page");
    m_page->setToolTip("The page of the stack (Ctrl+Page Up and Ctrl+Page Down).");
    m_page->setKeyboardTracking(false);
    m_form->setContentsMargins({});
    m_form->addRow(Label::heading("Channel"), m_channel);
    m_form->addRow(Label::heading("Page"), m_page);

    connect(m_channel, &QComboBox::activated, this, [this](int index) {
        m_workbench.edit([&](Recipe& recipe) { recipe.channel = allChannels.at(m_channel->itemData(index).toInt()); });
    });
    connect(m_page, &QSpinBox::valueChanged, this,
            [this](int page) { m_workbench.edit([&](Recipe& recipe) { recipe.page = page; }); });
    connect(m_page->findChild<QLineEdit*>(), &QLineEdit::returnPressed, this, &SourcePanel::left);
    onEscape(m_page, [this] {
        m_page->setValue(m_workbench.recipe().page);
        emit left();
    });
    connect(&workbench, &Workbench::documentChanged, this, &SourcePanel::showDocument);
    connect(&workbench, &Workbench::recipeChanged, this, &SourcePanel::showRecipe);
    hide();
}

void SourcePanel::showDocument() {
    const Decoded& decoded = m_workbench.document().decoded;
    m_channel->clear();
    for (const Channel channel : allChannels) {
        if (offers(decoded.image.shape(), channel))
            m_channel->addItem(qs(name(channel)), static_cast<int>(channel));
    }
    const QSignalBlocker silence(m_page);
    m_page->setRange(1, decoded.pages);
    m_page->setSuffix(QString(" of %1").arg(decoded.pages));
    m_form->setRowVisible(m_channel, decoded.image.channels() > 1);
    m_form->setRowVisible(m_page, decoded.pages > 1);
    setVisible((decoded.image.channels() > 1 || decoded.pages > 1) && !m_workbench.document().source.capture);
}

void SourcePanel::showRecipe() {
    const QSignalBlocker silence(m_page);
    m_page->setValue(m_workbench.recipe().page);
    m_channel->setCurrentIndex(m_channel->findData(static_cast<int>(m_workbench.recipe().channel)));
}

} // namespace umatscope
