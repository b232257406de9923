#include "gui/image/view/ViewActions.h"

#include "gui/image/controls/HistogramPlot.h"
#include "gui/look/Theme.h"
#include "gui/look/WidgetMakers.h"

#include <QActionGroup>
#include <QApplication>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QMenu>
#include <QSlider>
#include <QToolButton>

namespace umatscope {
namespace {

/// O works wherever it is not text. Space also does where it means nothing else.
bool isPeekKey(const QKeyEvent& event, const QWidget& focused) {
    if (event.modifiers() != Qt::NoModifier || focused.testAttribute(Qt::WA_InputMethodEnabled))
        return false;
    const bool ignoresSpace = qobject_cast<const QSlider*>(&focused) != nullptr ||
                              qobject_cast<const HistogramPlot*>(&focused) != nullptr ||
                              qobject_cast<const ImageView*>(&focused) != nullptr;
    return event.key() == Qt::Key_O || (event.key() == Qt::Key_Space && ignoresSpace);
}

} // namespace

ViewActions::ViewActions(ViewPanel& view, Workbench& workbench, Settings& settings, QWidget* window)
    : QObject(window), m_view(view), m_workbench(workbench), m_viewer(workbench.viewer()), m_settings(settings),
      m_modes(new QActionGroup(this)) {
    addMode(ViewMode::Result, "&Result", "The thresholded image")->setChecked(true);
    addMode(ViewMode::Original, "&Original", "The image as it was opened. Holding Space or O shows it too");
    addMode(ViewMode::Overlay, "&Tint", "The selected pixels, tinted over the original");
    addMode(ViewMode::Split, "&Split", "Original and result beside a divider that can be dragged");
    QAction* difference = addMode(ViewMode::Difference, "&Diff", {});
    addMode(ViewMode::Objects, "O&bjects", "Each object in a colour of its own");
    addMode(ViewMode::Outlines, "Outli&nes", "The objects' outlines over the image");
    connect(&workbench, &Workbench::recipeChanged, this, &ViewActions::followChain);
    const auto offerDifference = [this, difference] {
        const bool applies = m_workbench.runs().outcome().appearance.hasReference || m_workbench.recipe().reference ||
                             m_workbench.document().source.capture;
        difference->setEnabled(applies || difference->isChecked());
        difference->setToolTip(
            applies
                ? "Where the result differs from the reference, the capture or the host version (5)"
                : "There is nothing to compare with. Edit the threshold or keep a result as right, in the Kernel tab");
    };
    connect(&workbench.runs(), &Runs::outcomeChanged, this, offerDifference);
    connect(m_modes, &QActionGroup::triggered, this, offerDifference);
    offerDifference();
    qApp->installEventFilter(this);
}

QAction* ViewActions::addMode(ViewMode mode, const QString& text, const QString& help) {
    const QString key = QString::number(m_modes->actions().size() + 1);
    QAction* action = m_modes->addAction(text);
    action->setCheckable(true);
    action->setShortcut(key);
    action->setToolTip(help + " (" + key + ")");
    connect(action, &QAction::triggered, this, [this, mode] {
        m_viewer.setMode(mode);
        if (mode >= ViewMode::Objects)
            m_workbench.setMeasuring(true);
        m_workbench.showAlone({});
    });
    return action;
}

void ViewActions::followChain() {
    const bool lacksObjects = m_viewer.mode() >= ViewMode::Objects && !m_workbench.chain().measures();
    const bool hidesTheStep = m_viewer.mode() == ViewMode::Original && m_workbench.shownAlone();
    if (!lacksObjects && !hidesTheStep)
        return;
    m_modes->actions().first()->setChecked(true);
    m_viewer.setMode(ViewMode::Result);
}

void ViewActions::fill(QMenu* menu) {
    menu->addActions(m_modes->actions());
    menu->addSeparator();
    menu->addAction("Zoom &in", this, [this] { m_view.zoomBy(M_SQRT2); })
        ->setShortcuts({{"+"}, {"="}, {"Ctrl++"}, {"Ctrl+="}});
    menu->addAction("Zoom o&ut", this, [this] { m_view.zoomBy(M_SQRT1_2); })->setShortcuts({{"-"}, {"Ctrl+-"}});
    menu->addAction("&Fit", &m_view, &ImageView::fit)->setShortcuts({{"F"}, {"Ctrl+0"}});
    menu->addAction("&Actual pixels (1:1)", &m_view, &ImageView::zoomToActualPixels)->setShortcuts({{"A"}, {"Ctrl+1"}});
    menu->addSeparator();
    fillThemes(menu->addMenu("T&heme"));
}

void ViewActions::fillThemes(QMenu* menu) {
    auto* themes = new QActionGroup(this);
    for (const auto& [theme, text] :
         {std::pair{Theme::System, "&System"}, {Theme::Light, "&Light"}, {Theme::Dark, "&Dark"}}) {
        QAction* action = themes->addAction(menu->addAction(text, this, [this, chosen = theme] {
            m_settings.theme = chosen;
            applyTheme(chosen);
            try {
                // A window that starts cold reads it from there.
                m_settings.save();
            } catch (const Error& error) {
                m_workbench.messages().refuse(error.what());
            }
        }));
        action->setCheckable(true);
        action->setChecked(theme == m_settings.theme);
    }
}

/// Those for objects have a row of their own, which shows while they are counted.
QWidget* ViewActions::makeModeButtons() const {
    auto* both = new QWidget;
    QVBoxLayout* column = makeColumn(both, 2);
    const auto usual = static_cast<qsizetype>(ViewMode::Objects);
    for (const QList<QAction*>& modes : {m_modes->actions().mid(usual), m_modes->actions().first(usual)}) {
        auto* row = new QWidget;
        auto* layout = new QHBoxLayout(row);
        layout->setContentsMargins({});
        layout->setSpacing(2);
        for (QAction* mode : modes) {
            auto* button = new QToolButton;
            button->setDefaultAction(mode);
            button->setAccessibleName("Show " + mode->iconText());
            button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            button->setFocusPolicy(Qt::TabFocus);
            layout->addWidget(button, button->fontMetrics().horizontalAdvance(mode->iconText()) + 14);
        }
        column->addWidget(row);
    }
    QWidget* forObjects = column->itemAt(0)->widget();
    forObjects->hide();
    connect(&m_workbench, &Workbench::recipeChanged, forObjects,
            [this, forObjects] { forObjects->setVisible(m_workbench.chain().measures()); });
    return both;
}

bool ViewActions::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::WindowDeactivate && watched == parent())
        m_viewer.setPeeking(false);
    const auto* widget = qobject_cast<const QWidget*>(watched);
    if ((type != QEvent::KeyPress && type != QEvent::KeyRelease) || widget == nullptr || widget->window() != parent())
        return false;
    const auto& key = static_cast<const QKeyEvent&>(*event);
    if (type == QEvent::KeyPress && isPeekKey(key, *widget)) {
        m_viewer.setPeeking(true);
        return true;
    }
    if (type == QEvent::KeyRelease && !key.isAutoRepeat() && (key.key() == Qt::Key_O || key.key() == Qt::Key_Space))
        m_viewer.setPeeking(false);
    return false;
}

} // namespace umatscope
