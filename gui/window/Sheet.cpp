#include "gui/window/Sheet.h"

#include "gui/cache/CachePanel.h"
#include "gui/cache/ComparisonPanel.h"
#include "gui/history/HistoryPanel.h"
#include "gui/look/Segments.h"
#include "gui/look/WidgetMakers.h"

#include <QAction>
#include <QScrollArea>
#include <QToolButton>

namespace umatscope {

Sheet::Sheet(Models& models, QWidget* objects) : m_history(new HistoryPanel(models.workbench, models.history)) {
    setAccessibleName("Sheet");
    // On a small screen the Cache scrolls, since the window must not outgrow the screen.
    auto* cache = new QScrollArea;
    cache->setWidget(new CachePanel(models.cache, new ComparisonPanel(models.workbench)));
    cache->setWidgetResizable(true);
    cache->setFrameShape(QFrame::NoFrame);
    cache->setFocusPolicy(Qt::NoFocus);
    for (QWidget* page : QList<QWidget*>{m_history, cache, objects})
        m_pages->addWidget(page);
    for (const auto& [title, page] : {std::pair{"History", Page::History}, {"Cache", Page::Cache}}) {
        QAction* action = m_titles.emplace_back(new QAction(title, this));
        action->setCheckable(true);
        connect(action, &QAction::triggered, this, [this, wanted = page] { open(wanted); });
    }

    QHBoxLayout* row = makeRow({new Segments(m_titles, "Open"), nullptr,
                                makeSignButton("×", "Close the sheet", [this] { open(Page::None); })});
    row->setContentsMargins(spacing::margin, 8, spacing::margin, 0);
    m_heading->setLayout(row);

    QVBoxLayout* column = makeColumn(this, 0);
    column->addWidget(makeRule(Qt::Horizontal));
    column->addWidget(m_heading);
    column->addWidget(m_pages, 1);
    hide();
}

void Sheet::open(Page page) {
    m_page = page;
    m_titles[0]->setChecked(page == Page::History);
    m_titles[1]->setChecked(page == Page::Cache);
    m_heading->setVisible(page != Page::Objects);
    if (page != Page::None)
        m_pages->setCurrentIndex(static_cast<int>(page) - 1);
    limitHeight();
    emit turned();
}

void Sheet::setLow(bool isLow) {
    m_isLow = isLow;
    limitHeight();
}

/// It gives way to a video's bar and to messages, since the window must not outgrow a small screen.
void Sheet::limitHeight() {
    const bool isTable = m_page == Page::Objects;
    setMinimumHeight(isTable ? 62 : 150);
    setMaximumHeight(!isTable ? 330 : m_isLow ? 62 : 150);
}

} // namespace umatscope
