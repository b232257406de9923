#include "gui/program/WatchDialog.h"

#include "engine/platform/System.h"
#include "gui/core/Format.h"
#include "gui/core/text/WatchText.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QProcess>
#include <QPushButton>

namespace umatscope {

WatchDialog::WatchDialog(const WatchOrder& suggestion, QWidget* parent)
    : QDialog(parent), m_command(new QLineEdit), m_folder(new QLineEdit),
      m_emptiesCache(
          makeCheckBox("&Empty cache: start OpenCV without its programs on disk",
                       "OpenCV gets a temporary cache folder, so every program compiles and shows its source. Your "
                       "own cache stays.",
                       suggestion.emptiesCache)),
      m_comparesWithMat(makeCheckBox("Against &Mat: compare each call with the same on a Mat",
                                     "This works for Python programs only. The program's results stay the same.",
                                     suggestion.comparesWithMat)) {
    setWindowTitle("Watch a program");
    m_command->setAccessibleName("Command");
    m_command->setPlaceholderText(QString(thisSystem.python) + " app.py");
    m_command->setMinimumWidth(60 * fontMetrics().horizontalAdvance('x'));
    m_folder->setAccessibleName("Folder");
    m_folder->setText(suggestion.workingFolder.empty() ? QDir::currentPath() : pathText(suggestion.workingFolder));
    QPushButton* browse = makeButton("Choose…", "The folder that the program starts in.", [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, "Start in", m_folder->text());
            !folder.isEmpty())
            m_folder->setText(folder);
    });
    browse->setAutoDefault(false);
    Label* words = Label::paragraph();
    words->setQuiet(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* start = buttons->addButton("&Watch", QDialogButtonBox::AcceptRole);
    const auto showWords = [this, words, start] {
        const QStringList command = QProcess::splitCommand(m_command->text());
        start->setEnabled(!command.isEmpty());
        words->setText(command.isEmpty()
                           ? "No shell reads the command. Double quotes keep spaces, and \"env NAME=VALUE\" in "
                             "front sets a variable."
                           : "Runs [" + command.join("] [") + ']');
    };
    connect(m_command, &QLineEdit::textChanged, this, showWords);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    m_command->setText(watchedCommandText(suggestion.command));
    showWords();
    words->setFixedSize(m_command->minimumWidth(), 2 * fontMetrics().height());
    words->setAlignment(Qt::AlignTop);

    auto* form = new QFormLayout(this);
    form->setSizeConstraint(QLayout::SetFixedSize);
    form->addRow("&Command", m_command);
    form->addRow("", words);
    form->addRow("Start in", makeRow({m_folder, browse}));
    form->addRow("", m_emptiesCache);
    form->addRow("", m_comparesWithMat);
    form->addRow(buttons);
}

WatchOrder WatchDialog::order() const {
    WatchOrder order{{}, toPath(m_folder->text()), m_emptiesCache->isChecked(), {}, m_comparesWithMat->isChecked()};
    for (const QString& word : QProcess::splitCommand(m_command->text()))
        order.command.push_back(word.toStdString());
    return order;
}

} // namespace umatscope
