#pragma once

#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"
#include "gui/tune/HeatMap.h"
#include "gui/tune/TuningControl.h"

class QComboBox;
class QProgressBar;

namespace umatscope {

/// The Tune workspace: a heat map that fills in as the sweep goes, and the table of all candidates.
class TunerPanel : public QWidget {
    Q_OBJECT

public:
    explicit TunerPanel(TuningControl& tuning);

protected:
    void changeEvent(QEvent* event) override;

private:
    void refresh();
    void fillTable();
    void fillAxes();
    void fillFixed();
    void takeAxis(QComboBox* changed, QComboBox* other);

    TuningControl& m_tuning;
    QCheckBox* m_fullGrid;
    QPushButton* m_tune;
    QProgressBar* m_progress;
    Label* m_summary = new Label;
    QComboBox* m_across;
    QComboBox* m_down;
    QComboBox* m_fixed;
    /// The names of the axes that the first two list, and the settings that the third does.
    QStringList m_axes;
    std::vector<Values> m_fixedChoices;
    Label* m_legend = Label::quiet();
    HeatMap* m_map = new HeatMap;
    QTreeWidget* m_table;
    std::vector<Candidate> m_rows;
};

} // namespace umatscope
