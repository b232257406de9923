#include "gui/program/LineTable.h"

#include "gui/core/Format.h"
#include "gui/look/WidgetMakers.h"

#include <QHeaderView>

namespace umatscope {

QTreeWidget* makeLineTable(Inspection& inspection) {
    static constexpr std::size_t mostRows = 1000;
    QTreeWidget* table = makeTable("Lines", lineTable({}, {}).first());
    table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table->setToolTip("The times and sizes are those of one call, without compiling. \"A frame\" is a line's part of a "
                      "steady frame. Compiling is the sum over all calls.");
    QObject::connect(&inspection, &Inspection::changed, table, [table, &inspection] {
        const auto lines = std::span(inspection.lines()).first(std::min(mostRows, inspection.lines().size()));
        const QList<QStringList> rows = lineTable(lines, inspection.frames());
        table->setColumnCount(static_cast<int>(rows.first().size()));
        table->setHeaderLabels(rows.first());
        fillRows(table, rows.mid(1));
        for (int row = 0; row < table->topLevelItemCount(); ++row)
            table->topLevelItem(row)->setToolTip(0, asRichText(qs(lines[row].either().code)));
    });
    QObject::connect(&inspection, &Inspection::selectionChanged, table, [table, &inspection] {
        const Profile& profile = inspection.profile();
        const Line* line = inspection.call() ? &profile.lines()[profile.calls()[*inspection.call()].line] : nullptr;
        const auto row = std::ranges::find(inspection.lines(), line, &LinePair::now) - inspection.lines().begin();
        if (inspection.watch().selected())
            table->setCurrentItem(table->topLevelItem(static_cast<int>(row)));
    });
    for (const auto signal : {&QTreeWidget::clicked, &QTreeWidget::activated})
        QObject::connect(table, signal, table, [&inspection](const QModelIndex& index) {
            if (const Line* line = inspection.lines().at(index.row()).now)
                inspection.selectLine(*line);
        });
    return table;
}

} // namespace umatscope
