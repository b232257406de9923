#include "gui/image/controls/MethodGallery.h"

#include "gui/core/Format.h"
#include "gui/look/FrameImage.h"
#include "gui/look/Theme.h"

#include <QGridLayout>
#include <QKeyEvent>
#include <QPointer>
#include <QResizeEvent>
#include <QToolButton>

namespace umatscope {
namespace {

constexpr int columns = 6;

QPixmap thumbnailOf(const Frame& frame, double pixelRatio) {
    const Rect& covered = frame.view.geometry.covered;
    QPixmap pixmap = QPixmap::fromImage(asQImage(frame).copy(covered.x, covered.y, covered.width, covered.height));
    pixmap.setDevicePixelRatio(pixelRatio);
    return pixmap;
}

} // namespace

MethodGallery::MethodGallery(Workbench& workbench, QWidget* parent) : QDialog(parent), m_workbench(workbench) {
    setWindowTitle("Try all methods: click one to apply it");
    setAttribute(Qt::WA_DeleteOnClose);
    setModal(true);
    QPalette legible = palette();
    legible.setColor(QPalette::Disabled, QPalette::ButtonText, quietText(legible));
    setPalette(legible);
    auto* grid = new QGridLayout(this);
    grid->setSpacing(4);
    for (const Method& method : allMethods()) {
        if (method.choice.name.empty())
            continue;
        grid->addWidget(m_tiles.emplace_back(method, makeTile(method)).second, grid->count() / columns,
                        grid->count() % columns);
    }
    connect(&workbench.runs(), &Runs::stopped, this, [this] { m_stop.request_stop(); });
    m_resting.setSingleShot(true);
    m_resting.setInterval(200);
    connect(&m_resting, &QTimer::timeout, this, &MethodGallery::tryAll);
    resize(parent->window()->size() * 0.92);
    const auto present =
        std::ranges::find_if(m_tiles, [&](const auto& tile) { return tile.first.isIn(workbench.recipe()); });
    (present != m_tiles.end() ? present->second : m_tiles.front().second)->setFocus();
}

QToolButton* MethodGallery::makeTile(const Method& method) {
    auto* tile = new QToolButton;
    tile->setAccessibleName(qs(method.choice.title));
    tile->setText(tile->accessibleName() + ": …");
    tile->setToolTip(qs(method.choice.help));
    tile->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    tile->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    tile->setMinimumSize(120, 80);
    tile->setFocusPolicy(Qt::StrongFocus);
    tile->installEventFilter(this);
    connect(tile, &QToolButton::clicked, this, [this, method] {
        m_stop.request_stop();
        applyMethod(m_workbench, method, sensibleSettings(m_workbench, method));
        accept();
    });
    return tile;
}

bool MethodGallery::eventFilter(QObject* watched, QEvent* event) {
    static const QHash<int, int> distances{
        {Qt::Key_Left, -1}, {Qt::Key_Right, 1}, {Qt::Key_Up, -columns}, {Qt::Key_Down, columns}};
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        qobject_cast<QToolButton*>(watched)->click();
        return true;
    }
    if (!distances.contains(key))
        return false;
    std::ptrdiff_t place =
        std::ranges::find_if(m_tiles, [&](const auto& tile) { return tile.second == watched; }) - m_tiles.begin();
    for (place += distances[key]; place >= 0 && place < std::ssize(m_tiles); place += distances[key]) {
        if (m_tiles[place].second->isEnabled()) {
            m_tiles[place].second->setFocus(Qt::TabFocusReason);
            break;
        }
    }
    return true;
}

void MethodGallery::resizeEvent(QResizeEvent* event) {
    if (event->oldSize().isValid())
        m_resting.start();
    else
        tryAll();
}

/// By object F1 where the chain counts objects, and else by Dice.
void MethodGallery::rank(QToolButton* tile, const Score& score) {
    tile->setText(tile->text() + "\nDice " + decimalText(score.dice, 3) + ", F1 " + decimalText(score.objectF1, 3));
    m_merits[tile] = {m_workbench.chain().measures() ? score.objectF1 : score.dice, score.dice};
    std::ranges::stable_sort(m_tiles, std::greater(), [this](const auto& each) { return m_merits[each.second]; });
    auto* grid = qobject_cast<QGridLayout*>(layout());
    for (const auto& each : m_tiles)
        grid->removeWidget(each.second);
    for (const auto& each : m_tiles)
        grid->addWidget(each.second, grid->count() / columns, grid->count() % columns);
    setWindowTitle(QString("Try all methods, the best %1 first: click one to apply it")
                       .arg(m_workbench.chain().measures() ? "object F1" : "Dice"));
}

void MethodGallery::tryAll() {
    std::exchange(m_stop, {}).request_stop();
    const QSize size = m_tiles.front().second->size() -
                       QSize(10, fontMetrics().height() * (m_workbench.recipe().reference.truth ? 2 : 1) + 14);
    const double ratio = devicePixelRatioF();
    for (const auto& [method, button] : m_tiles) {
        tryMethod(m_workbench, method, size * ratio, m_stop.get_token(),
                  [this, tile = button, size, ratio, depth = m_workbench.stepInput().shape.depth](const Trial& trial) {
                      const bool hasAnswer = !trial.thumbnail.pixels.empty();
                      tile->setEnabled(hasAnswer);
                      tile->setText(tile->accessibleName() + (trial.thresh ? ": " + sampleText(*trial.thresh, depth)
                                                              : hasAnswer  ? ""
                                                                           : ": no answer"));
                      tile->setIconSize(size);
                      tile->setIcon(hasAnswer ? thumbnailOf(trial.thumbnail, ratio) : QIcon());
                      if (trial.score)
                          rank(tile, *trial.score);
                  });
    }
}

} // namespace umatscope
