#include "gui/panels/MethodPanel.h"

#include "gui/support/Format.h"
#include "gui/widgets/Parts.h"

#include <QComboBox>

namespace umatscope {
namespace {

const char* const localPrefix = "local ";

} // namespace

MethodPanel::MethodPanel(Workbench& workbench)
    : m_workbench(workbench), m_box(new QComboBox),
      m_tryAll(makeButton("Try all", "Show what each automatic method makes of this image.",
                          [this] { emit galleryWanted(); })) {
    const auto add = [this](const QString& title, const QString& key, const QString& idea) {
        m_box->addItem(title, key);
        m_box->setItemData(m_box->count() - 1, idea, Qt::ToolTipRole);
    };
    add("Manual thresh", "manual", "The slider sets thresh.");
    m_box->insertSeparator(m_box->count());
    for (const AutoMethod& method : autoMethods())
        add(qs(method.title), qs(method.name), qs(method.idea));
    m_box->insertSeparator(m_box->count());
    for (const LocalMethod method : allLocalMethods) {
        const QString title = method == LocalMethod::Mean ? "mean" : sentence(qs(name(method))).chopped(1);
        add("Local " + title, localPrefix + qs(name(method)),
            "Each pixel gets its own threshold, for unevenly lit images.");
    }
    m_box->setAccessibleName("Method");
    m_box->setToolTip("How the threshold is found. An automatic method follows the image until you move the slider.");
    m_box->setMaxVisibleItems(m_box->count());
    auto* layout = makeRow({m_box, m_tryAll});
    layout->setContentsMargins({});
    layout->setStretch(0, 1);
    setLayout(layout);
    connect(m_box, &QComboBox::activated, this, &MethodPanel::choose);
    connect(&workbench, &Workbench::recipeChanged, this, &MethodPanel::refresh);
    refresh();
}

void MethodPanel::choose(int index) {
    const QString key = m_box->itemData(index).toString();
    const double shown = m_workbench.shownThresh();
    const ThresholdType typeBefore = m_workbench.recipe().type;
    m_workbench.edit([&](Recipe& recipe) {
        if (recipe.method != nullptr)
            recipe.thresh = shown;
        recipe.method = findAutoMethod(key.toStdString());
        recipe.isLocal = key.startsWith(localPrefix);
        if (!recipe.isLocal)
            return;
        recipe.local.method = parseLocalMethod(key.section(' ', 1).toStdString()).value_or(LocalMethod::Mean);
        if (!usesMaxval(recipe.type))
            recipe.type = ThresholdType::Binary;
    });
    if (m_workbench.recipe().type != typeBefore)
        emit m_workbench.confirmed("Type is now BINARY, since a local method has only the two binary types.");
}

void MethodPanel::refresh() {
    const Recipe& recipe = m_workbench.recipe();
    const QString key = recipe.isLocal             ? localPrefix + qs(name(recipe.local.method))
                        : recipe.method != nullptr ? qs(recipe.method->name)
                                                   : "manual";
    m_box->setCurrentIndex(m_box->findData(key));
    m_tryAll->setEnabled(!m_workbench.document().empty());
}

} // namespace umatscope
