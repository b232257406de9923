#include "gui/model/Document.h"

#include "engine/base/Error.h"
#include "engine/files/ImageWriter.h"
#include "gui/support/Format.h"

#include <QFileInfo>

namespace umatscope {

Document Document::make(QString path, int page, Decoded decoded, Channel channel) {
    Document document{.path = std::move(path), .page = page, .channel = channel, .decoded = std::move(decoded)};
    try {
        document.source = selectChannel(document.decoded.image, channel);
    } catch (const Error& error) {
        throw Error("cannot use " + document.path.toStdString() + ": " + error.what());
    }
    document.range = document.source.depth() == Depth::U8 ? limits(Depth::U8) : finiteRange(document.source);
    return document;
}

QString Document::title() const {
    return path.isEmpty() ? "Pasted image" : QFileInfo(path).fileName();
}

QString Document::resultName() const {
    return QFileInfo(title()).completeBaseName() + "-threshold." + qs(extensionFor(source.depth()));
}

} // namespace umatscope
