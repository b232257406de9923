#pragma once

#include "engine/batch/ResultForm.h"
#include <QWidget>

class QComboBox;

namespace umatscope {

/// Which pages to save and with how many bits. It offers only what the chain allows.
class SaveChoices : public QWidget {
    Q_OBJECT

public:
    /// `onePage` names the choice of a single page. Without it pages are not asked about.
    SaveChoices(const Chain& chain, const QString& onePage, SavedBits preferred, const QString& pageNoun = "page");

    bool wantsAllPages() const;
    bool wantsWholeStack() const;
    SavedBits bits() const;
    void preferAllPages();

signals:
    void changed();

private:
    QComboBox* m_pages;
    QComboBox* m_bits;
};

} // namespace umatscope
