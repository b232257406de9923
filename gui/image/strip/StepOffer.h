#pragma once

#include "engine/ops/Operation.h"

#include <QFrame>
#include <QLineEdit>
#include <QListWidget>

namespace umatscope {

/// A popup that lists operations under a search field. It deletes itself once it has closed.
class StepOffer : public QFrame {
    Q_OBJECT

public:
    /// It opens above `anchor`.
    StepOffer(std::vector<const Operation*> offered, QWidget* anchor);

signals:
    void chosen(const umatscope::Operation* operation);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void search(const QString& words);
    void choose(int row);

    std::vector<const Operation*> m_offered;
    QLineEdit* m_search = new QLineEdit;
    QListWidget* m_list = new QListWidget;
};

} // namespace umatscope
