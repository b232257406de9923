#include "gui/image/files/SaveChoices.h"

#include "gui/look/WidgetMakers.h"
#include <QComboBox>
#include <QHBoxLayout>

namespace umatscope {

SaveChoices::SaveChoices(const Chain& chain, const QString& onePage, SavedBits preferred, const QString& pageNoun)
    : m_pages(new QComboBox), m_bits(new QComboBox) {
    m_pages->setAccessibleName("Pages to save");
    m_pages->addItems({onePage, "All " + pageNoun + 's'});
    if (chain.chooser() != nullptr)
        m_pages->addItem("All " + pageNoun + "s, with one thresh for each file");
    m_bits->setAccessibleName("Bits to save");
    m_bits->addItems({"The source's depth", "8 bits: 0 and 255", "1 bit"});
    m_bits->setEnabled(canBeBinary(chain));
    if (m_bits->isEnabled())
        m_bits->setCurrentIndex(static_cast<int>(preferred));
    m_bits->setToolTip("Only a binary result can be saved with fewer bits.");
    setLayout(makeRow({m_pages, m_bits, nullptr}));
    layout()->setContentsMargins({});
    m_pages->setHidden(onePage.isEmpty());
    for (const QComboBox* box : {m_pages, m_bits})
        connect(box, &QComboBox::currentIndexChanged, this, &SaveChoices::changed);
}

bool SaveChoices::wantsAllPages() const {
    return m_pages->currentIndex() > 0;
}

bool SaveChoices::wantsWholeStack() const {
    return m_pages->currentIndex() > 1;
}

SavedBits SaveChoices::bits() const {
    return static_cast<SavedBits>(m_bits->currentIndex());
}

void SaveChoices::preferAllPages() {
    m_pages->setCurrentIndex(1);
}

} // namespace umatscope
