#pragma once

#include "gui/look/Label.h"
#include "gui/program/ProgramPanel.h"
#include "gui/program/swap/SwapTimes.h"

class QCheckBox;
class QPushButton;

namespace umatscope {

/// Ties the editor to the watched program that launches its captured kernel. It takes no room without one.
class SwapBar : public QWidget {
    Q_OBJECT

public:
    explicit SwapBar(ProgramPanel& program);

    /// The kernel that is being edited. Empty if it is no capture.
    void setKernel(const std::string& kernel);
    /// For a text that has just run on the capture, or nothing for the captured one.
    void offer(std::optional<Replacement> replacement, std::size_t differingPixels);

signals:
    void refused(const QString& message);

protected:
    void paintEvent(QPaintEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    bool isRunning() const;
    void send(const std::optional<Replacement>& replacement);
    void refresh();

    ProgramPanel& m_program;
    std::string m_kernel;
    std::optional<Replacement> m_offered;
    std::size_t m_differingPixels = 0;
    SwapTimes m_times;
    QCheckBox* m_swaps;
    Label* m_state = Label::paragraph();
    Label* m_gain = Label::figures();
    QWidget* m_chart = new QWidget;
    QPushButton* m_restore;
    QPushButton* m_runAgain;
};

} // namespace umatscope
