#include "gui/image/files/FolderDialog.h"

#include "engine/files/ImageWriter.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"
#include "gui/image/files/SaveChoices.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>

namespace umatscope {

FolderDialog::FolderDialog(const Recipe& recipe, const Document& document, SavedBits preferred, QWidget* parent)
    : QDialog(parent), m_input(new QLineEdit), m_output(new QLineEdit), m_format(new QComboBox),
      m_choices(new SaveChoices(recipe.chain, "First page of a stack", preferred)) {
    setWindowTitle("Apply to a folder");
    m_choices->preferAllPages();
    m_format->setAccessibleName("Format");
    m_format->addItem("PNG, or TIFF where the depth or a stack needs it", "");
    m_format->addItem("TIFF, which keeps scale and place", "tif");
    m_format->setCurrentIndex(isTiffName(document.path) ? 1 : 0);
    Label* count = Label::quiet();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* apply = buttons->addButton("&Apply", QDialogButtonBox::AcceptRole);
    const auto check = [this, count, apply] {
        const std::size_t images = imagesIn(toPath(m_input->text())).size();
        count->setText(countText(images, "image") + ". The values used go into values.csv.\n" +
                       qs(skippedText(toPath(m_input->text()))));
        apply->setEnabled(images > 0 && !m_output->text().isEmpty());
    };
    connect(m_input, &QLineEdit::textChanged, this, [this, check](const QString& folder) {
        if (!m_output->isModified())
            m_output->setText(QDir(folder).filePath("results"));
        check();
    });
    connect(m_output, &QLineEdit::textEdited, this, check);
    connect(buttons, &QDialogButtonBox::accepted, this, &FolderDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    m_input->setText(document.isFile() ? pathText(document.path.parent_path()) : QDir::currentPath());

    auto* form = new QFormLayout(this);
    form->setSizeConstraint(QLayout::SetFixedSize);
    form->addRow("Images in", withChooser(m_input, "Folder of images"));
    form->addRow("Results into", withChooser(m_output, "Folder for results"));
    form->addRow("Format", m_format);
    form->addRow("Save", m_choices);
    form->addRow("", count);
    form->addRow(buttons);
}

QLayout* FolderDialog::withChooser(QLineEdit* field, const QString& name) {
    field->setAccessibleName(name);
    field->setMinimumWidth(50 * fontMetrics().horizontalAdvance('x'));
    QPushButton* choose = makeButton("Choose…", name, [this, field, name] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, name, field->text()); !folder.isEmpty()) {
            field->setText(folder);
            field->setModified(true);
        }
    });
    choose->setAutoDefault(false);
    return makeRow({field, choose});
}

void FolderDialog::accept() {
    m_order = {toPath(m_input->text()),      toPath(m_output->text()), m_choices->wantsAllPages(),
               m_choices->wantsWholeStack(), m_choices->bits(),        m_format->currentData().toString()};
    if (const std::vector<std::string> names = m_order.endangered(); !names.empty()) {
        const QString text = "The folder for results holds " + countText(names.size(), "file") +
                             " that this can replace, such as " + qs(names.front()) + '.';
        QMessageBox question(QMessageBox::Question, "Replace files?", asRichText(text), QMessageBox::Cancel, this);
        const QPushButton* replace = question.addButton("&Replace", QMessageBox::DestructiveRole);
        question.setDefaultButton(QMessageBox::Cancel);
        question.exec();
        if (question.clickedButton() != replace)
            return;
        m_order.replaces = true;
    }
    QDialog::accept();
}

} // namespace umatscope
