#include "gui/core/worker/DocumentLoader.h"

#include "engine/base/Stopwatch.h"
#include "engine/own/capture/CaptureFile.h"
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

Document complete(Document document, const Reading& reading, const std::stop_token& stop) {
    if (!document.file && looksLikeCapture(document.path))
        return Document::ofCapture(document.path);
    if (!document.file)
        document.file = std::make_shared<ImageSource>(openImage(document.path));
    document.substitutions.clear();
    const bool isNew = document.empty();
    Channel channel = isNew ? decodeNew(document, reading, stop) : document.decode(reading, stop);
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
    return document;
}

} // namespace

void DocumentLoader::start(const Document& from, const Reading& reading,
                           const std::function<void(const Document&)>& use) {
    m_thread.start([this, from, reading, use](const std::stop_token& stop) -> TaskThread::Continuation {
        try {
            const Stopwatch stopwatch;
            Document document = complete(from, reading, stop);
            document.readingMs = stopwatch.ms();
            return [this, document, use] {
                m_loading.reset();
                use(document);
            };
        } catch (const std::exception& exception) {
            return [this, failure = Failure::from(exception)] {
                m_loading.reset();
                emit failed(failure);
            };
        }
    });
}

void DocumentLoader::load(const Document& from, const Reading& reading) {
    m_askedPath = from.path;
    start(from, reading, [this](const Document& document) { emit loaded(document); });
    m_loading = from;
}

void DocumentLoader::readAhead(const Document& from, const Reading& reading,
                               const std::function<void(const Document&)>& use) {
    if (!m_loading)
        start(from, reading, use);
}

} // namespace umatscope
