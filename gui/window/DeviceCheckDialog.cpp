#include "gui/window/DeviceCheckDialog.h"

#include "engine/platform/Children.h"
#include "gui/core/ProductProgram.h"
#include "gui/look/WidgetMakers.h"

#include <QApplication>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QVBoxLayout>

namespace umatscope {

DeviceCheckDialog::DeviceCheckDialog(QWidget* window) : QDialog(window) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Check the devices");
    auto* state = new QLabel("Comparing every operation with the host version. This can take a few minutes.");
    state->setObjectName("Check state");
    QPlainTextEdit* page = makeTextPage("Check report");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(makeButton("&Copy report", "Copy the results for a bug report.",
                                  [page] { QApplication::clipboard()->setText(page->toPlainText()); }),
                       QDialogButtonBox::ActionRole);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::close);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(state);
    layout->addWidget(page);
    layout->addWidget(buttons);
    resize(760, 480);

    m_process.setProcessChannelMode(QProcess::MergedChannels);
    connect(&m_process, &QProcess::readyRead, this, [this, page] {
        while (m_process.canReadLine())
            page->appendPlainText(QString(m_process.readLine()).chopped(1));
    });
    connect(&m_process, &QProcess::errorOccurred, this, [this, page, state] {
        state->setText("The check did not reach its end.");
        page->appendPlainText(m_process.errorString());
    });
    connect(&m_process, &QProcess::finished, this, [state](int status, QProcess::ExitStatus end) {
        if (end == QProcess::NormalExit)
            state->setText(status == 0 ? "Every device has passed." : "The check has failed.");
    });
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(forWindowVariable, "1");
    m_process.setProcessEnvironment(environment);
    m_process.start(productProgram(), {"devices", "--check"});
    treatAsHelper(static_cast<int>(m_process.processId()));
}

DeviceCheckDialog::~DeviceCheckDialog() {
    m_process.disconnect(this);
    m_process.kill();
    m_process.waitForFinished();
}

} // namespace umatscope
