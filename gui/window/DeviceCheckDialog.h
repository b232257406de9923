#pragma once

#include <QDialog>
#include <QProcess>

namespace umatscope {

/// Shows the report of `umatscope devices --check` as it comes. The check has a process of its own, since a faulty
/// driver can take that with it, and ends with the dialog.
class DeviceCheckDialog : public QDialog {
public:
    explicit DeviceCheckDialog(QWidget* window);
    ~DeviceCheckDialog() override;

private:
    QProcess m_process;
};

} // namespace umatscope
