#include "gui/model/Document.h"

#include "engine/files/ImageWriter.h"
#include "engine/ops/edited/CaptureFile.h"
#include "gui/model/Files.h"
#include "gui/support/Format.h"

namespace umatscope {

Document Document::read(const Path& path, int page, Channel channel) {
    Document document{path, std::make_shared<ImageSource>(openImage(path)), page};
    document.decoded = document.file->read(page);
    document.select(channel);
    return document;
}

Document Document::ofCapture(const Path& path) {
    Document document{path};
    const auto capture = std::make_shared<const Capture>(readCapture(path));
    document.source.capture = capture;
    document.views = guessViews(*capture);
    const auto written = std::ranges::find_if(
        document.views, [&](const BufferView& view) { return !capture->buffers[view.buffer].changed.empty(); });
    document.showBuffer(written != document.views.end() ? *written : document.views.back());
    return document;
}

void Document::showBuffer(const BufferView& view) {
    const std::shared_ptr<const Capture> capture = source.capture;
    const Image after = view.imageOf(capture->buffers[view.buffer].after());
    // What went in is another buffer of that size if there is one, and else this one as it was.
    const auto input = std::ranges::find_if(views, [&](const BufferView& other) {
        return capture->buffers[other.buffer].changed.empty() && !capture->buffers[view.buffer].changed.empty() &&
               other.shape().width == after.width() && other.rows == after.height() && other.depth == view.depth;
    });
    const BufferView before = input != views.end() ? *input : view;
    decoded.image = before.imageOf(capture->buffers[before.buffer].before);
    source = {after, decoded.image};
    source.capture = capture;
    source.view = view;
    *std::ranges::find(views, view.buffer, &BufferView::buffer) = source.view;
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

Path Document::objectsName() const {
    return (path.empty() ? "Pasted image" : path.stem().string()) + "-objects.csv";
}

} // namespace umatscope
