#include "gui/core/worker/DocumentLoader.h"

#include "engine/base/Stopwatch.h"
#include "engine/capture/CaptureFile.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"

namespace umatscope {
namespace {

/// A band that belongs to the file before this one gives way, with a notice.
Channel decodeNew(Document& document, Reading reading, const std::stop_token& stop) {
    const std::string band = std::exchange(reading.band, {});
    const Channel channel = document.decode(reading, stop);
    try {
        if (!band.empty())
            reading.band = std::to_string(findChannel(document.decoded.channelNames, band));
    } catch (const Error& error) {
        document.substitutions.push_back(sentence(error.what()).toStdString());
    }
    // Nameless channels with one plane each are as well seen as pages.
    const Decoded& whole = document.decoded;
    const bool isHyperstack =
        whole.hasChannelPlanes && (whole.pages > std::ssize(whole.channelNames) || !whole.channelNames.front().empty());
    if (reading.band.empty() && document.band.empty() && isHyperstack && reading.page == 1)
        reading.band = std::to_string(1);
    if (!reading.band.empty())
        document.decode(reading, stop);
    return channel;
}

/// Takes the document to the reading's page and channel.
void complete(Document& document, const Reading& reading, const std::stop_token& stop, const FrameWish& wish) {
    if (!document.file)
        document.file = std::make_shared<ImageSource>(openImage(document.path));
    document.substitutions.clear();
    const bool isNew = document.empty();
    Channel channel = isNew ? decodeNew(document, reading, stop) : document.decode(reading, stop, wish);
    if (!offers(document.decoded.image.shape(), channel)) {
        document.substitutions.push_back("The image has no " + std::string(name(channel)) +
                                         " channel, so grey is used.");
        channel = Channel::Grey;
    }
    try {
        document.select(channel, reading);
    } catch (const Error& error) {
        // An area that belongs to the file before this one gives way.
        if (!reading.within || !isNew)
            throw;
        Reading everywhere = reading;
        everywhere.within = {};
        document.select(channel, everywhere);
        document.substitutions.push_back(sentence(error.what()).toStdString() + " The whole image is used.");
    }
    if (!document.band.empty())
        document.band = document.channelName();
}

} // namespace

void DocumentLoader::load(const Document& from, const Reading& reading) {
    endFeed();
    m_askedPath = from.path;
    m_thread.start([this, from, reading](const std::stop_token& stop) -> TaskThread::Continuation {
        try {
            const Stopwatch stopwatch;
            const bool isCapture = !from.file && looksLikeCapture(from.path);
            Document document = isCapture ? Document::ofCapture(from.path) : from;
            if (!isCapture)
                complete(document, reading, stop, {});
            document.readingMs = stopwatch.ms();
            return [this, document] {
                m_loading.reset();
                emit loaded(document);
            };
        } catch (const std::exception& exception) {
            return [this, failure = Failure::from(exception)] {
                m_loading.reset();
                emit failed(failure);
            };
        }
    });
    m_loading = from;
}

void DocumentLoader::startFeed(const Document& from, int pagesBack, std::function<int(const Document&)> pageAfter) {
    endFeed();
    if (m_loading)
        return;
    const auto onChange = [this] {
        QMetaObject::invokeMethod(this, &DocumentLoader::followFeed, Qt::QueuedConnection);
    };
    m_feed = std::make_shared<PageFeed>(from, pagesBack,
                                        PageFeed::Course{std::move(pageAfter), complete, onChange, false, false, 1});
    // The feed starts with the open page.
    m_feed->next();
}

void DocumentLoader::endFeed() {
    // The engine's thread can still hold the feed, which must leave the file alone from now on.
    if (m_feed)
        std::exchange(m_feed, {})->end();
}

void DocumentLoader::followFeed() {
    try {
        if (m_feed && m_feed->hasFailed())
            m_feed->next();
    } catch (const std::exception& exception) {
        endFeed();
        emit failed(Failure::from(exception));
    }
    if (nextPage() != nullptr)
        emit pageRead();
}

} // namespace umatscope
