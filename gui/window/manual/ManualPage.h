#pragma once

#include <QTextBrowser>

namespace umatscope {

/// Shows one page of the manual, with its pictures scaled to the width.
class ManualPage : public QTextBrowser {
public:
    ManualPage();

    /// Scrolls to the heading that the address names, and marks the words wherever they stand.
    void display(const QUrl& address, const QStringList& words);
    /// It has no fragment.
    const QUrl& page() const { return m_page; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitPictures();
    void mark(const QStringList& words, int sectionStart);

    QUrl m_page;
};

} // namespace umatscope
