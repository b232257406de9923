#include "gui/model/DocumentLoader.h"

#include "engine/ops/edited/CaptureFile.h"
#include "gui/model/Files.h"

namespace umatscope {
namespace {

Document complete(Document document, int page, Channel channel, const std::stop_token& stop) {
    if (!document.file && looksLikeCapture(document.path))
        return Document::ofCapture(document.path);
    if (!document.file)
        document.file = std::make_shared<ImageSource>(openImage(document.path));
    if (document.decoded.image.empty() || document.page != page)
        document.decoded = document.file->read(page, stop);
    document.page = page;
    if (!offers(document.decoded.image.shape(), channel)) {
        document.decoded.notices.push_back("The image has no " + std::string(name(channel)) +
                                           " channel, so grey is used.");
        channel = Channel::Grey;
    }
    document.select(channel);
    return document;
}

} // namespace

void DocumentLoader::load(const Document& start, int page, Channel channel) {
    m_askedPath = start.path;
    m_thread.start([this, start, page, channel](const std::stop_token& stop) -> TaskThread::Continuation {
        try {
            return [this, document = complete(start, page, channel, stop)] {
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
    m_loading = start;
}

} // namespace umatscope
