#include "gui/image/view/ViewActions.h"

#include "gui/core/Format.h"
#include "gui/image/controls/HistogramPlot.h"
#include "gui/image/view/ReferenceMenu.h"
#include "gui/look/Label.h"
#include "gui/look/Segments.h"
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
      m_modes(new QActionGroup(this)), m_alone(new QAction("This ste&p", this)) {
    addMode(ViewMode::Result, "&Result", "The thresholded image")->setChecked(true);
    addMode(ViewMode::Original, "&Original", "The image as it was opened. Holding Space or O shows it too");
    addMode(ViewMode::Tint, "&Tint", "The selected pixels, tinted over the original");
    addMode(ViewMode::SideBySide, "&Side by side", "The original and the result, with a divider that can be dragged");
    addMode(ViewMode::Difference, "&Diff",
            "Where the result differs from the reference, the capture or the host version");
    addMode(ViewMode::Objects, "O&bjects", "Each object in a colour of its own");
    addMode(ViewMode::Overlay, "O&verlay", "The objects' outlines over the image");
    connect(&workbench, &Workbench::recipeChanged, this, &ViewActions::followChain);
    m_alone->setCheckable(true);
    m_alone->setToolTip("What the selected step gives, in place of the result. Holding S shows it too");
    connect(m_alone, &QAction::toggled, &workbench, &Workbench::showAlone);
    connect(&workbench, &Workbench::selectionChanged, this, &ViewActions::followChain);
    connect(&workbench.runs(), &Runs::outcomeChanged, this, &ViewActions::offerWhatApplies);
    offerWhatApplies();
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
        m_alone->setChecked(false);
        offerWhatApplies();
    });
    QAction* button = m_buttons.emplace_back(new QAction(action->iconText(), this));
    button->setCheckable(true);
    button->setToolTip(action->toolTip());
    connect(button, &QAction::triggered, action, &QAction::trigger);
    return action;
}

void ViewActions::followChain() {
    const bool lacksObjects = m_viewer.mode() >= ViewMode::Objects && !m_workbench.chain().measures();
    const bool hidesTheStep = m_viewer.mode() == ViewMode::Original && m_workbench.shownAlone();
    const bool lacksReference = m_viewer.mode() == ViewMode::Difference && !m_workbench.recipe().reference &&
                                !m_workbench.chain().takesSource() && !m_workbench.document().source.capture;
    if (lacksObjects || hidesTheStep || lacksReference) {
        m_modes->actions().first()->setChecked(true);
        m_viewer.setMode(ViewMode::Result);
    }
    offerWhatApplies();
}

void ViewActions::setMode(ViewMode mode) {
    m_modes->actions().at(static_cast<int>(mode))->trigger();
}

/// The keys of the objects' modes start the counting, so those modes stay in the menu while their buttons are hidden.
void ViewActions::offerWhatApplies() {
    const bool hasCapture = m_workbench.document().source.capture != nullptr;
    const bool canDiffer =
        m_workbench.runs().outcome().appearance.hasReference || m_workbench.recipe().reference || hasCapture;
    for (qsizetype index = 0; index < m_buttons.size(); ++index) {
        const auto mode = static_cast<ViewMode>(index);
        QAction* action = m_modes->actions()[index];
        const bool isOfObjects = mode >= ViewMode::Objects;
        action->setVisible(action->isChecked() ||
                           (mode == ViewMode::Difference ? canDiffer : !isOfObjects || !hasCapture));
        m_buttons[index]->setVisible(action->isVisible() &&
                                     (!isOfObjects || action->isChecked() || m_workbench.chain().measures()));
        m_buttons[index]->setChecked(action->isChecked() && !m_workbench.shownAlone());
    }
    m_alone->setVisible(m_workbench.canShowAlone());
}

void ViewActions::fill(QMenu* menu) {
    menu->addActions(m_modes->actions());
    menu->addAction(m_alone);
    menu->addSeparator();
    menu->addAction("Zoom &in", this, [this] { m_view.zoomBy(M_SQRT2); })
        ->setShortcuts({{"+"}, {"="}, {"Ctrl++"}, {"Ctrl+="}});
    menu->addAction("Zoom o&ut", this, [this] { m_view.zoomBy(M_SQRT1_2); })->setShortcuts({{"-"}, {"Ctrl+-"}});
    menu->addAction("&Fit", &m_view, &ImageView::fit)->setShortcuts({{"F"}, {"Ctrl+0"}});
    menu->addAction("&Actual pixels (1:1)", &m_view, &ImageView::zoomToActualPixels)->setShortcuts({{"A"}, {"Ctrl+1"}});
    menu->addSeparator();
    fillThemes(menu->addMenu("The&me"));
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

QWidget* ViewActions::makeModeBar() {
    QToolButton* reference = makeLink("Reference ▾", "Choose what the result is compared with.");
    reference->setAccessibleName("Reference");
    reference->setPopupMode(QToolButton::InstantPopup);
    reference->setMenu(new QMenu(reference));
    fillReferenceMenu(reference->menu(), m_workbench);
    connect(&m_workbench, &Workbench::documentChanged, reference,
            [this, reference] { reference->setHidden(m_workbench.document().source.capture != nullptr); });

    auto* count = new Label;
    count->setObjectName("object count");
    count->setFont(fontOf(TypeSize::Verdict, true));
    count->setContentsMargins(spacing::gap, 0, 0, 0);
    count->hide();
    connect(&m_workbench.runs(), &Runs::outcomeChanged, count, [this, count] {
        const std::optional<std::size_t> objects = m_workbench.report().objects();
        count->setVisible(objects.has_value());
        count->setQuiet(m_workbench.runs().isStale());
        count->setText(objects ? countText(*objects, "object") : "");
        // It only grows while it shows, so that the buttons beside it stay in place during a drag.
        count->setMinimumWidth(objects ? std::max(count->minimumWidth(), count->sizeHint().width()) : 0);
    });
    auto* bar = new QWidget;

    bar->setFixedHeight(spacing::barHeight);
    bar->setLayout(makeRow({count, nullptr, new Segments(m_buttons + QList{m_alone}, "Show"), reference, nullptr}));
    bar->layout()->setContentsMargins(4, 0, 4, 0);
    return bar;
}

bool ViewActions::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::WindowDeactivate && watched == parent())
        m_viewer.setPeeking(false);
    const auto* widget = qobject_cast<const QWidget*>(watched);
    if ((type != QEvent::KeyPress && type != QEvent::KeyRelease) || widget == nullptr || widget->window() != parent())
        return false;
    const auto& key = static_cast<const QKeyEvent&>(*event);
    const bool isText = widget->testAttribute(Qt::WA_InputMethodEnabled);
    if (key.key() == Qt::Key_S && key.modifiers() == Qt::NoModifier && !isText && !key.isAutoRepeat())
        m_alone->setChecked(type == QEvent::KeyPress);
    if (type == QEvent::KeyPress && isPeekKey(key, *widget)) {
        m_viewer.setPeeking(true);
        return true;
    }
    if (type == QEvent::KeyRelease && !key.isAutoRepeat() && (key.key() == Qt::Key_O || key.key() == Qt::Key_Space))
        m_viewer.setPeeking(false);
    return false;
}

} // namespace umatscope
