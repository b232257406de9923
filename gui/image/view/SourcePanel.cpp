#include "gui/image/view/SourcePanel.h"

#include "gui/core/Format.h"
#include "gui/image/view/AreaPen.h"
#include "gui/image/view/ContrastPanel.h"
#include "gui/look/FactList.h"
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
      m_contrast(new ContrastPanel(workbench)), m_facts(new FactList("Source facts")) {
    m_channel->setAccessibleName("Channel");
    m_channel->setToolTip("What to threshold. \"all\" treats each colour channel on its own.");
    m_channel->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_channel->setMinimumContentsLength(11);
    QVBoxLayout* column = makeColumn(this, 10);
    column->addWidget(m_facts);
    column->addLayout(makeRow({m_title, nullptr, m_channel}));
    column->addWidget(makeAreaRow(workbench));
    column->addWidget(m_contrast);
    for (QWidget* part : QList<QWidget*>{m_title, m_channel, m_contrast})
        part->hide();

    connect(m_channel, &QComboBox::activated, this, &SourcePanel::chooseChannel);
    connect(&workbench, &Workbench::documentChanged, this, &SourcePanel::showDocument);
    connect(&workbench, &Workbench::recipeChanged, this, &SourcePanel::showChannel);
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
    for (QWidget* part : QList<QWidget*>{m_title, m_channel})
        part->setVisible(m_channel->count() > 1 && !document.source.capture);
    m_contrast->setVisible(document.shape().depth != Depth::U8);
    const Shape& shape = document.shape();
    const Range& range = document.source.range;
    QList<Fact> facts{{"size", QString("%1 × %2").arg(shape.width).arg(shape.height)},
                      {"depth", qs(name(shape.depth))}};
    if (shape.depth != Depth::U8)
        facts << Fact{"values", roundedText(range.lowest, 6) + " to " + roundedText(range.highest, 6)};
    if (decoded.pages > 1)
        facts << Fact{document.isFootage() ? "frames" : "pages", QString::number(decoded.pages)};
    if (decoded.isLive)
        facts << Fact{"mode", qs(decoded.cameraMode)};
    m_facts->setFacts(facts);
}

void SourcePanel::showChannel() {
    const Recipe& recipe = m_workbench.recipe();
    if (recipe.band.empty())
        m_channel->setCurrentIndex(m_channel->findData(static_cast<int>(recipe.channel)));
    else if (recipe.band == m_workbench.document().band)
        m_channel->setCurrentIndex(m_channel->findData(-m_workbench.document().decoded.channel));
}

} // namespace umatscope
