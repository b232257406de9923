#include "gui/image/view/SourcePanel.h"

#include "gui/core/Format.h"
#include "gui/image/view/ContrastPanel.h"
#include "gui/image/view/StackBar.h"
#include "gui/look/Label.h"
#include "gui/look/WidgetMakers.h"
#include <QComboBox>
#include <QHBoxLayout>
#include <QMenu>
#include <QToolButton>
#include <QWidgetAction>

namespace umatscope {

SourcePanel::SourcePanel(Workbench& workbench)
    : m_workbench(workbench), m_title(Label::heading("Channel")), m_channel(new QComboBox),
      m_contrast(new QToolButton) {
    m_channel->setAccessibleName("Channel");
    m_channel->setToolTip("What to threshold. \"all\" treats each colour channel on its own.");
    m_channel->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_channel->setMinimumContentsLength(7);
    auto* controls = new QWidgetAction(this);
    controls->setDefaultWidget(new ContrastPanel(workbench));
    m_contrast->setText("Contrast");
    m_contrast->setToolTip("The values that show as black and as white. The result stays the same.");
    m_contrast->setFocusPolicy(Qt::TabFocus);
    m_contrast->setPopupMode(QToolButton::InstantPopup);
    m_contrast->setMenu(new QMenu(this));
    m_contrast->menu()->addAction(controls);
    auto* stack = new StackBar(workbench);
    QHBoxLayout* row = makeRow({m_title, m_channel, stack, nullptr, m_contrast});
    row->setStretchFactor(stack, 100);
    setLayout(row);
    row->setContentsMargins(6, 4, 6, 4);
    connect(stack, &StackBar::left, this, &SourcePanel::left);
    connect(m_channel, &QComboBox::activated, this, &SourcePanel::chooseChannel);
    connect(&workbench, &Workbench::documentChanged, this, &SourcePanel::showDocument);
    connect(&workbench, &Workbench::recipeChanged, this, &SourcePanel::showChannel);
    hide();
}

void SourcePanel::chooseChannel(int index) {
    const int choice = m_channel->itemData(index).toInt();
    const Decoded& decoded = m_workbench.document().decoded;
    m_workbench.edit([&](Recipe& recipe) {
        // With a channel of a hyperstack, pages count only its planes.
        if (decoded.hasChannelPlanes && recipe.band.empty() != (choice >= 0))
            recipe.page = choice >= 0    ? decoded.filePage
                          : decoded.axes ? (recipe.page - 1) / decoded.axes->channels + 1
                                         : 1;
        recipe.channel = choice >= 0 ? allChannels.at(choice) : Channel::Grey;
        recipe.band = choice >= 0 ? "" : std::to_string(-choice);
    });
}

void SourcePanel::showDocument() {
    const Document& document = m_workbench.document();
    const Decoded& decoded = document.decoded;
    const std::vector<std::string>& names = decoded.channelNames;
    m_channel->clear();
    if (decoded.hasChannelPlanes || decoded.channel > 0 || decoded.image.channels() == 1) {
        m_channel->addItem(decoded.hasChannelPlanes ? "every page" : "grey", static_cast<int>(Channel::Grey));
    } else {
        for (const Channel channel : allChannels) {
            if (offers(decoded.image.shape(), channel))
                m_channel->addItem(qs(name(channel)), static_cast<int>(channel));
        }
    }
    const bool hasBands = decoded.hasChannelPlanes || decoded.channel > 0 ||
                          std::ssize(names) > decoded.image.channels() ||
                          std::ranges::any_of(names, [](const std::string& each) { return !each.empty(); });
    for (int band = 1; hasBands && band <= std::ssize(names); ++band)
        m_channel->addItem(names[band - 1].empty() ? QString("channel %1").arg(band)
                                                   : qs(names[band - 1]).simplified().left(60),
                           -band);
    m_title->setVisible(m_channel->count() > 1);
    m_channel->setVisible(m_channel->count() > 1);
    m_contrast->setVisible(document.shape().depth != Depth::U8);
    setVisible((m_channel->count() > 1 || decoded.pages > 1 || !m_contrast->isHidden()) && !document.source.capture);
}

void SourcePanel::showChannel() {
    const Recipe& recipe = m_workbench.recipe();
    if (recipe.band.empty())
        m_channel->setCurrentIndex(m_channel->findData(static_cast<int>(recipe.channel)));
    else if (recipe.band == m_workbench.document().band)
        m_channel->setCurrentIndex(m_channel->findData(-m_workbench.document().decoded.channel));
}

} // namespace umatscope
