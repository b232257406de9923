#pragma once

#include "engine/ops/Parameter.h"
#include "gui/program/live/WriteBack.h"

#include <QWidget>

class QPushButton;
class QScrollArea;

namespace umatscope {

class Label;
class ParameterControl;

/// The sliders of the selected call, what their latest move took, and the button that writes them into the source.
class CallControls : public QWidget {
    Q_OBJECT

public:
    CallControls(LiveValues& values, WriteBack& writeBack);

signals:
    void refused(const QString& message);

private:
    /// One number of a control, or its list of constants.
    struct Row {
        Parameter parameter;
        std::size_t control = 0;
        std::size_t part = 0;
        ParameterControl* widget = nullptr;
        /// Only a control's last row has one.
        Label* problem = nullptr;
    };

    void refresh();
    void rebuild();
    void choose(const Row& row, const Value& value);
    void display(const Row& row);
    void showEffect();
    void showButtons();

    LiveValues& m_values;
    WriteBack& m_writeBack;
    LineKey m_line;
    std::vector<Control> m_controls;
    std::deque<Row> m_rows;
    Label* m_title;
    Label* m_place;
    QScrollArea* m_sliders;
    Label* m_effect;
    QPushButton* m_write;
    QPushButton* m_reset;
};

} // namespace umatscope
