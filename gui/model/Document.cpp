#include "gui/model/Document.h"

#include "engine/files/ImageWriter.h"
#include "gui/model/Files.h"
#include "gui/support/Format.h"

namespace umatscope {

Document Document::read(const Path& path, int page, Channel channel) {
    Document document{path, std::make_shared<ImageSource>(openImage(path)), page};
    document.decoded = document.file->read(page);
    document.select(channel);
    return document;
}

void Document::select(Channel wanted) {
    try {
        source = {selectChannel(decoded.image, wanted), wanted == Channel::Grey ? decoded.image : Image()};
        channel = wanted;
    } catch (const Error& error) {
        throw Error("cannot use " + path.string() + ": " + error.what());
    }
}

bool Document::isFile() const {
    return !path.empty() && !isBundled(path);
}

QString Document::title() const {
    return path.empty() ? "Pasted image" : pathText(path.filename());
}

Path Document::resultName() const {
    return (path.empty() ? "Pasted image" : path.stem().string()) + "-threshold." + extensionFor(shape().depth);
}

} // namespace umatscope
