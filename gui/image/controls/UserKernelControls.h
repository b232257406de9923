#pragma once

#include "engine/chain/StepDetails.h"
#include "gui/look/controls/ParameterControl.h"

class QPushButton;

namespace umatscope {

/// A control for each argument and define of a user's kernel, which only a run of it reveals.
class UserKernelControls : public QWidget {
    Q_OBJECT
public:
    UserKernelControls();

    /// `given` are the step's values, which can be newer than the run. Null removes the controls.
    void display(const std::shared_ptr<const StepDetails>& run, const Values& step);

signals:
    void chosen(const std::string& name, double value);
    void imageWanted(const std::string& name);
    void refused(const QString& message);
    /// The controls have been made anew.
    void rebuilt();

private:
    void rebuild();

    /// The controls point into its parameters.
    std::shared_ptr<const StepDetails> m_run;
    std::vector<ParameterControl*> m_controls;
    std::map<std::string, QPushButton*> m_sources;
};

} // namespace umatscope
