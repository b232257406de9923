#pragma once

#include <QWidget>

class QListWidget;
class QTextBrowser;

namespace umatscope {

/// The pages of docs/, which are built into the program, without their pictures of the window.
class Manual : public QWidget {
public:
    Manual();

private:
    void showPage(const QString& file);
    void follow(const QUrl& link);

    QListWidget* m_pages;
    QTextBrowser* m_text;
};

} // namespace umatscope
