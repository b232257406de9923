#include "gui/window/actions/ClipboardActions.h"

#include "engine/recipe/CommandText.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"

#include <QApplication>
#include <QBuffer>
#include <QClipboard>
#include <QMenu>
#include <QMimeData>
#include <QUrl>

namespace umatscope {
namespace {

/// Null for a depth that the clipboard cannot hold exactly.
QImage toQImage(const Image& picture) {
    const bool grey = picture.channels() == 1;
    if (picture.depth() != Depth::U8 && picture.depth() != Depth::U16)
        return {};
    if (picture.depth() == Depth::U8 || grey) {
        const auto format = !grey                          ? QImage::Format_RGB888
                            : picture.depth() == Depth::U8 ? QImage::Format_Grayscale8
                                                           : QImage::Format_Grayscale16;
        const auto* pixels = reinterpret_cast<const uchar*>(picture.rowData(0));
        return QImage(pixels, picture.width(), picture.height(), static_cast<qsizetype>(picture.step()), format).copy();
    }
    QImage image(picture.width(), picture.height(), QImage::Format_RGBX64);
    for (int y = 0; y < image.height(); ++y) {
        const std::uint16_t* from = picture.row<std::uint16_t>(y).data();
        for (QRgba64& pixel : std::span(reinterpret_cast<QRgba64*>(image.scanLine(y)), image.width())) {
            pixel = QRgba64::fromRgba64(from[0], from[1], from[2], 65535);
            from += 3;
        }
    }
    return image;
}

void putOnClipboard(Workbench& workbench, const Image& result, Product product) {
    if (const QImage image = toQImage(result); image.isNull()) {
        workbench.messages().refuse("The clipboard cannot hold this " + qs(name(result.depth())) +
                                    " result exactly. Save it as TIFF.");
    } else {
        QApplication::clipboard()->setImage(image);
        workbench.messages().confirm(product == Product::Result   ? "Copied the result"
                                     : product == Product::Labels ? "Copied the labels"
                                                                  : "Copied the overlay");
    }
    workbench.runs().releaseFetched();
}

void copyCommand(Workbench& workbench) {
    if (!workbench.document().isFile()) {
        workbench.messages().refuse("A command needs a file, and this image is a sample or was pasted.");
        return;
    }
    const auto isUnsaved = [](const Step& step) {
        return step.values.has(key::kernel) && valueText(step.values[key::kernel]).empty();
    };
    if (std::ranges::any_of(workbench.chain().steps(), isUnsaved)) {
        workbench.messages().refuse("A command needs the edited kernel in a file. Save it first.");
        return;
    }
    const QString command = qs(commandText(workbench.recipe(), workbench.document()));
    QApplication::clipboard()->setText(command);
    workbench.messages().confirm("Copied: " + command);
}

void paste(Workbench& workbench) {
    const QMimeData nothing;
    const QMimeData* offered = QApplication::clipboard()->mimeData();
    const QMimeData& data = offered != nullptr ? *offered : nothing;
    const Path file =
        data.urls().value(0).isLocalFile() ? localPath(data.urls().first()) : toPath(data.text().trimmed());
    if (std::error_code ignored; file.is_absolute() && is_regular_file(file, ignored)) {
        workbench.open(file);
        return;
    }
    // Encoded bytes go through our own decoders, which keep the samples exact.
    for (const char* type : {"image/png", "image/tiff", "image/jpeg"}) {
        if (const QByteArray bytes = data.data(type); !bytes.isEmpty()) {
            workbench.openPasted(bytes);
            return;
        }
    }
    constexpr int uncompressed = 100;
    if (QBuffer png; data.imageData().value<QImage>().save(&png, "png", uncompressed))
        workbench.openPasted(png.data());
    else
        workbench.messages().refuse("The clipboard holds no image.");
}

} // namespace

void copyToClipboard(Workbench& workbench, Product product) {
    if (workbench.isOpening()) {
        workbench.messages().refuse("Nothing was copied, since the image is still being opened.");
        return;
    }
    if (workbench.lacksResult()) {
        workbench.messages().refuse("Nothing was copied, since the current settings have no result.");
        return;
    }
    workbench.runs().fetch(
        workbench.request(), "Making the result to copy. Ctrl+. stops it",
        [&workbench, product](const Image& result) { putOnClipboard(workbench, result, product); },
        [&workbench](const Failure& failure) { workbench.messages().refuse("Nothing was copied: " + failure.message); },
        product);
}

void addClipboardActions(QMenu* menu, Workbench& workbench) {
    menu->addAction("&Copy result", QKeySequence("Ctrl+C"), &workbench,
                    [&workbench] { copyToClipboard(workbench, Product::Result); });
    menu->addAction("Copy as co&mmand", QKeySequence("Ctrl+Shift+C"), &workbench,
                    [&workbench] { copyCommand(workbench); });
    menu->addAction("&Paste image", QKeySequence("Ctrl+V"), &workbench, [&workbench] { paste(workbench); });
}

} // namespace umatscope
