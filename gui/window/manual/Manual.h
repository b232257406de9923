#pragma once

#include <QUrl>
#include <QWidget>

#include <vector>

class QLineEdit;
class QListWidget;
class QPushButton;

namespace umatscope {

class ManualPage;

/// The manual's window: its contents or the hits of a search, beside the page that is being read.
class Manual : public QWidget {
public:
    Manual();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Visit {
        QUrl page;
        int scroll = 0;
    };

    QStringList words() const;
    void fillList();
    void follow(const QUrl& link);
    void goBack();
    void markPlace();

    QLineEdit* m_search;
    QListWidget* m_list;
    QPushButton* m_back;
    ManualPage* m_page;
    std::vector<Visit> m_visits;
};

} // namespace umatscope
