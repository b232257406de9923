#include "gui/window/ToolBar.h"

#include "gui/look/Icons.h"

namespace umatscope {

QToolBar* makeToolBar(const QList<QAction*>& actions) {
    using enum Sign;
    using Group = QList<std::pair<const char*, Sign>>;
    auto* bar = new QToolBar("Tool&bar");
    bar->setIconSize({16, 16});
    bar->setMovable(false);
    for (const Group& group : {Group{{"Ctrl+O", Open}, {"Ctrl+S", Save}},
                               {{"Ctrl+Z", Undo}, {"Ctrl+Shift+Z", Redo}},
                               {{"F", Fit}, {"A", ActualPixels}},
                               {{"F7", Controls}, {"F8", Tabs}, {"F9", RunPanel}, {"F11", FullScreen}}}) {
        if (!bar->actions().isEmpty())
            bar->addSeparator();
        for (const auto& [keys, sign] : group) {
            QAction* action = *std::ranges::find(actions, QKeySequence(keys), &QAction::shortcut);
            action->setIcon(iconOf(sign));
            action->setIconVisibleInMenu(false);
            action->setToolTip(action->iconText() + " (" + keys + ')');
            bar->addAction(action);
        }
    }
    return bar;
}

} // namespace umatscope
