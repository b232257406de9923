#include "gui/program/FindingList.h"

#include "engine/watch/findings/Remarks.h"
#include "gui/core/Format.h"
#include "gui/look/Painting.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QPainter>
#include <QResizeEvent>
#include <QStyledItemDelegate>

namespace umatscope {
namespace {

enum FindingRole : std::uint16_t { CostRole = Qt::UserRole, PlaceRole, CauseRole, RemedyRole, EditRole, ToneRole };

/// A card has its cost and its line, then the cause, the remedy and its edit. A remark on the record has only the
/// cause.
class FindingCards : public QStyledItemDelegate {
public:
    explicit FindingCards(QListWidget* list) : QStyledItemDelegate(list), m_list(list) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
        return {m_list->viewport()->width(), layOut(index).back().bottom() + padding + spacing::gap};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QPalette& palette = option.palette;
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        const QRect card = option.rect.adjusted(0, 0, 0, -spacing::gap);
        fillRounded(*painter, card, colourOf(isSelected ? Surface::Selected : Surface::Raised, palette),
                    spacing::radius + 2);
        if (const bool hasFocus = option.state.testFlag(QStyle::State_HasFocus); isSelected || hasFocus)
            outlineRounded(*painter, card, accentOf(palette), hasFocus ? 2 : 1, spacing::radius + 2);
        const auto [heading, cause, remedy, edit] = layOut(index);
        painter->save();
        painter->translate(option.rect.topLeft());
        painter->setFont(fontOf(TypeSize::Body, true));
        painter->setPen(colourOf(static_cast<Tone>(index.data(ToneRole).toInt()), palette));
        const double taken = drawFigures(*painter, heading, index.data(CostRole).toString());
        painter->setFont(codeFont(TypeSize::Small));
        painter->setPen(quietText(palette));
        const QRect rest = heading.adjusted(qCeil(taken) + 4, 0, 0, 0);
        painter->drawText(
            rest, Qt::AlignRight | Qt::AlignVCenter,
            painter->fontMetrics().elidedText(index.data(PlaceRole).toString(), Qt::ElideLeft, rest.width()));
        painter->setFont(m_list->font());
        painter->drawText(cause, Qt::TextWordWrap, index.data(CauseRole).toString());
        painter->setPen(palette.windowText().color());
        painter->drawText(remedy, Qt::TextWordWrap, index.data(RemedyRole).toString());
        painter->setFont(codeFont(TypeSize::Small));
        painter->drawText(edit, index.data(EditRole).toString(), wrappingOfCode());
        painter->restore();
    }

private:
    static constexpr int padding = 9;

    static QTextOption wrappingOfCode() {
        QTextOption option;
        option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        return option;
    }

    static int heightOfCode(const QString& text, int width) {
        QImage nothing(1, 1, QImage::Format_RGB32);
        QPainter painter(&nothing);
        painter.setFont(codeFont(TypeSize::Small));
        return qCeil(painter.boundingRect(QRectF(0, 0, width, 0), text, wrappingOfCode()).height());
    }

    std::array<QRect, 4> layOut(const QModelIndex& index) const {
        std::array<QRect, 4> parts;
        QRect free(padding, padding - 2, m_list->viewport()->width() - 2 * padding, 0);
        for (std::size_t part = 0; const FindingRole role : {CostRole, CauseRole, RemedyRole, EditRole}) {
            const QString text = index.data(role).toString();
            free.setHeight(text.isEmpty()     ? 0
                           : role == CostRole ? 18
                           : role == EditRole
                               ? heightOfCode(text, free.width())
                               : m_list->fontMetrics().boundingRect(free, Qt::TextWordWrap, text).height());
            parts.at(part++) = free;
            free.translate(0, free.height() + (text.isEmpty() ? 0 : 3));
        }
        return parts;
    }

    QListWidget* m_list;
};

Tone toneOf(const Finding& finding) {
    const bool isMinor =
        finding.isAboutCompiling() || finding.changesPixels() || finding.kind == Finding::Kind::NotCompared;
    return isMinor                                           ? Tone::Compiled
           : finding.edit != nullptr && !finding.repeatsEdit ? toneOf(Origin::Memory)
                                                             : Tone::Failed;
}

} // namespace

FindingList::FindingList(Inspection& inspection) : m_inspection(inspection) {
    setAccessibleName("Findings");
    setItemDelegate(new FindingCards(this));
    setFrameShape(NoFrame);
    setVerticalScrollMode(ScrollPerItem);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFont(fontOf(TypeSize::Caption));
    viewport()->setBackgroundRole(QPalette::Window);
    const auto pick = [this](int row) {
        if (row >= 0 && row < std::ssize(m_inspection.findings()))
            m_inspection.selectFinding(m_inspection.findings()[row]);
    };
    connect(this, &QListWidget::itemSelectionChanged, this,
            [this, pick] { pick(selectedItems().isEmpty() ? -1 : currentRow()); });
    auto* copy = new QAction("Copy the edit", this);
    copy->setShortcut(QKeySequence::Copy);
    copy->setShortcutContext(Qt::WidgetShortcut);
    const auto selectedEdit = [this] {
        const int row = selectedItems().isEmpty() ? -1 : currentRow();
        return row >= 0 && row < std::ssize(m_inspection.findings()) ? m_inspection.findings()[row].edit : nullptr;
    };
    connect(copy, &QAction::triggered, this, [selectedEdit] {
        if (const TriedEdit* edit = selectedEdit())
            QGuiApplication::clipboard()->setText(qs(edit->code()));
    });
    addAction(copy);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(&inspection, &Inspection::changed, this, &FindingList::refresh);
    connect(&inspection, &Inspection::selectionChanged, this, &FindingList::followSelection);
}

void FindingList::resizeEvent(QResizeEvent* event) {
    QListWidget::resizeEvent(event);
    // A scroll bar that appears narrows the cards, and their text then needs more lines.
    if (event->size().width() != event->oldSize().width())
        scheduleDelayedItemsLayout();
}

void FindingList::refresh() {
    constexpr std::size_t mostCards = 100;
    const Watch& watch = m_inspection.watch();
    QList<QVariantList> cards;
    for (const Finding& finding :
         std::span(m_inspection.findings()).first(std::min(m_inspection.findings().size(), mostCards)))
        cards.append({costText(finding, m_inspection.frames()), placeText(*finding.line),
                      shortened(qs(finding.text), 400), qs(finding.remedy), editLines(finding).join('\n'),
                      static_cast<int>(toneOf(finding))});
    if (watch.summary() != nullptr && watch.isComplete() && !watch.isDamaged()) {
        for (const std::string& remark :
             remarksOn(*watch.summary(), m_inspection.frames(),
                       watch.isLive() ? std::optional(watch.state().layerUse) : std::nullopt))
            cards.append({"", "", qs(remark), "", "", 0});
        if (cards.isEmpty())
            cards.append({"", "", "The record shows nothing to change.", "", "", 0});
    }
    const QSignalBlocker silence(this);
    while (count() > cards.size())
        delete takeItem(count() - 1);
    for (int row = 0; row < cards.size(); ++row) {
        QListWidgetItem* card = row < count() ? item(row) : new QListWidgetItem(this);
        for (int role = CostRole; role <= ToneRole; ++role)
            card->setData(role, cards[row][role - CostRole]);
        card->setText(QVariant(cards[row].first(5)).toStringList().join(' ').trimmed());
    }
    doItemsLayout();
}

void FindingList::followSelection() {
    const std::optional<std::uint64_t> call = m_inspection.call();
    const Profile& profile = m_inspection.profile();
    const std::vector<Finding>& findings = m_inspection.findings();
    const auto isOfCall = [&](const Finding& finding) {
        return call && m_inspection.watch().selected() &&
               finding.line == &profile.lines()[profile.calls()[*call].line] &&
               (!finding.isAboutCompiling() || finding.occurrences.call == call);
    };
    if (!selectedItems().isEmpty() && currentRow() < std::ssize(findings) && isOfCall(findings[currentRow()]))
        return;
    const QSignalBlocker silence(this);
    const auto found = std::ranges::find_if(findings, isOfCall);
    found != findings.end() ? setCurrentRow(static_cast<int>(found - findings.begin())) : clearSelection();
    viewport()->update();
}

} // namespace umatscope
