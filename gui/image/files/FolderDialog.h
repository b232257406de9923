#pragma once

#include "gui/image/files/BatchJob.h"
#include <QDialog>

class QComboBox;
class QLineEdit;

namespace umatscope {

class SaveChoices;

/// Asks which folder the chain is to be applied to, and how. It is accepted only once replacing files is settled.
class FolderDialog : public QDialog {
public:
    FolderDialog(const Recipe& recipe, const Document& document, SavedBits preferred, QWidget* parent);

    const JobOrder& order() const { return m_order; }
    void accept() override;

private:
    QLayout* withChooser(QLineEdit* field, const QString& name);

    QLineEdit* m_input;
    QLineEdit* m_output;
    QComboBox* m_format;
    SaveChoices* m_choices;
    JobOrder m_order;
};

} // namespace umatscope
