#include "gui/image/controls/MethodPanel.h"

#include "engine/image/Channel.h"
#include "gui/core/Format.h"
#include "gui/look/WidgetMakers.h"

#include <QActionGroup>
#include <QComboBox>
#include <QMenu>

namespace umatscope {

MethodPanel::MethodPanel(Workbench& workbench)
    : m_workbench(workbench),
      m_button(makeButton(
          "", "How the threshold is found. An automatic method follows the image until you move the slider.", [] {})),
      m_tryAll(makeButton("Try all", "Show what each automatic and local method makes of this image.",
                          [this] { emit galleryWanted(); })) {
    m_button->setAccessibleName("Method");
    m_button->setMenu(new QMenu(m_button));
    fill(m_button->menu());
    setLayout(makeRow({m_button, m_tryAll}));
    layout()->setContentsMargins({});
    layout()->setSpacing(4);
    connect(&workbench, &Workbench::recipeChanged, this, &MethodPanel::refresh);
    connect(&workbench, &Workbench::documentChanged, this, &MethodPanel::refresh);
    refresh();
}

/// Each operation's first method stands in the menu, and its others lie one level down.
void MethodPanel::fill(QMenu* menu) {
    QList<QMenu*> lower;
    auto* group = new QActionGroup(this);
    for (const Method& method : m_methods) {
        const bool isFirst = &method == m_methods.data() || method.operation != (&method - 1)->operation;
        const QString title = "More: " + qs(method.operation->title).toLower();
        if (!isFirst && (lower.isEmpty() || lower.last()->title() != title))
            lower << new QMenu(title, menu);
        QMenu* owner = isFirst ? menu : lower.last();
        QAction* action = m_actions.emplace_back(
            owner->addAction(qs(method.choice.title), this, [this, &method] { applyMethod(m_workbench, method); }));
        action->setCheckable(true);
        action->setToolTip(asRichText(qs(method.choice.help)));
        group->addAction(action);
        owner->setToolTipsVisible(true);
    }
    group->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    menu->addSeparator();
    for (QMenu* each : std::as_const(lower))
        menu->addMenu(each);
}

void MethodPanel::refresh() {
    const auto method =
        std::ranges::find_if(m_methods, [this](const Method& each) { return each.isIn(m_workbench.recipe()); });
    const bool isUserKernel = !m_workbench.chain().selector().operation->hasHostVersion() || method == m_methods.end();
    const bool hasColour = colourChannels(m_workbench.document().decoded.image.shape()) == 3;
    for (qsizetype index = 0; index < m_actions.size(); ++index) {
        m_actions[index]->setChecked(!isUserKernel && index == method - m_methods.begin());
        m_actions[index]->setEnabled(hasColour || !m_methods[index].operation->needsColour());
    }
    const QString title = isUserKernel ? "Method" : qs(method->choice.title);
    constexpr int mostWidth = 130;
    m_button->setText(fontMetrics().elidedText(method == m_methods.begin() && !isUserKernel ? "Manual" : title,
                                               Qt::ElideRight, mostWidth));
    m_button->setAccessibleDescription(title);
    m_tryAll->setVisible(!m_workbench.chain().selector().operation->takesSource());
    m_tryAll->setEnabled(!m_workbench.document().empty());
}

} // namespace umatscope
