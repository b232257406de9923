#include "gui/look/TabDrawer.h"

#include <QBoxLayout>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace umatscope {

TabDrawer::TabDrawer(QWidget* beside) : m_bar(new QTabBar), m_arrow(new QToolButton), m_pages(new QStackedWidget) {
    m_bar->setAccessibleName("Tabs");
    m_bar->setDrawBase(false);
    m_arrow->setAutoRaise(true);
    m_arrow->setAccessibleName("Open or close the tabs");
    m_arrow->setToolTip(m_arrow->accessibleName());
    auto* top = new QHBoxLayout;
    top->setContentsMargins(8, 0, 6, 0);
    top->setSpacing(14);
    top->addWidget(m_bar);
    top->addWidget(beside, 1);
    top->addWidget(m_arrow);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(top);
    layout->addWidget(m_pages, 1);
    connect(m_bar, &QTabBar::tabBarClicked, this, [this](int index) { toggle(m_bar->tabText(index)); });
    connect(m_bar, &QTabBar::currentChanged, this, [this](int index) { open(m_bar->tabText(index)); });
    connect(m_arrow, &QToolButton::clicked, this, [this] { toggle(m_bar->tabText(m_bar->currentIndex())); });
}

void TabDrawer::addPage(const QString& title, QWidget* page) {
    m_pages->addWidget(page);
    m_bar->addTab(title);
    open({});
}

QStringList TabDrawer::titles() const {
    QStringList all;
    for (int index = 0; index < m_bar->count(); ++index)
        all << m_bar->tabText(index);
    return all;
}

QString TabDrawer::openTitle() const {
    return m_pages->isHidden() ? QString() : m_bar->tabText(m_pages->currentIndex());
}

void TabDrawer::open(const QString& title) {
    const auto index = static_cast<int>(titles().indexOf(title));
    const bool wasClosed = m_pages->isHidden();
    const QSignalBlocker silence(m_bar);
    if (index >= 0) {
        m_bar->setCurrentIndex(index);
        m_pages->setCurrentIndex(index);
    }
    m_pages->setVisible(index >= 0);
    m_arrow->setArrowType(index >= 0 ? Qt::DownArrow : Qt::UpArrow);
    setMaximumHeight(index >= 0 ? QWIDGETSIZE_MAX : std::max(m_bar->sizeHint().height(), m_arrow->sizeHint().height()));
    if ((index >= 0) == wasClosed)
        emit toggled(wasClosed);
    if (index >= 0)
        emit opened(title);
}

} // namespace umatscope
