#pragma once

#include "gui/image/strip/StepCatalogue.h"
#include "gui/look/Label.h"

#include <QFrame>
#include <QLineEdit>
#include <QTreeWidget>

namespace umatscope {

/// A popup that lists offers under a search field, and takes the chosen one. It deletes itself once it has closed.
class StepOffer : public QFrame {
    Q_OBJECT

public:
    /// It opens above `anchor`.
    StepOffer(std::vector<Offer> offers, QWidget* anchor);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void search();
    void explain();
    void choose();
    /// Null if no row is current.
    Offer* current();

    std::vector<Offer> m_offers;
    std::vector<Offer> m_listed;
    QLineEdit* m_search = new QLineEdit;
    QTreeWidget* m_list;
    Label* m_help = Label::paragraph();
};

} // namespace umatscope
