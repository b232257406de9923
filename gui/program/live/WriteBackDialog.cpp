#include "gui/program/live/WriteBackDialog.h"

#include "gui/core/Format.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QPlainTextEdit>
#include <QPushButton>

namespace umatscope {

WriteBackDialog::WriteBackDialog(WriteBack& writeBack, const WritePlan& plan, QWidget* parent) : QDialog(parent) {
    setWindowTitle("Write the values into the source");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(760, 300);
    QPlainTextEdit* preview = makeTextPage("Changed lines");
    preview->setPlainText(plan.preview.trimmed());
    Label* problem = Label::paragraph();
    problem->setObjectName("why not written");
    problem->setTone(Tone::Failed);
    problem->hide();
    QPushButton* write =
        makeButton("Write", "Change these lines in the file, and nothing else.", [this, &writeBack, plan, problem] {
            try {
                writeBack.write(plan);
                accept();
            } catch (const Error& error) {
                problem->setText(sentence(error.what()));
                problem->show();
            }
        });
    QPushButton* copy =
        makeButton("Copy what is not written", "Copy those lines, with your values in them.",
                   [lines = plan.linesToCopy] { QGuiApplication::clipboard()->setText(lines.join('\n')); });
    QVBoxLayout* column = makePageLayout(this);
    column->addWidget(preview, 1);
    column->addWidget(problem);
    column->addLayout(
        makeRow({copy, nullptr, makeButton("Close", "Leave the source as it is.", [this] { reject(); }), write}));
    copy->setVisible(!plan.linesToCopy.isEmpty());
    write->setVisible(!plan.files.empty());
    (plan.files.empty() ? copy : write)->setDefault(true);
    (plan.files.empty() ? copy : write)->setFocus();
}

} // namespace umatscope
