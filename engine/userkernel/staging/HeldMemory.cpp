#include "engine/userkernel/staging/HeldMemory.h"

namespace umatscope {
namespace {

std::optional<ImageForm> formOf(const Holding& holding) {
    return holding.argument.isImageObject() ? std::optional(holding.imageForm()) : std::nullopt;
}

const ImageForm* pointerTo(const std::optional<ImageForm>& form) {
    return form ? &*form : nullptr;
}

} // namespace

HeldMemory::HeldMemory(const Holding& wanted, const Device& device)
    : holding(wanted), memory(device, wanted.bytes, pointerTo(formOf(wanted))) {}

bool HeldMemory::suits(const Holding& wanted) const {
    return holding.step == wanted.step && holding.shape == wanted.shape && holding.border == wanted.border &&
           memory.suits(wanted.bytes, pointerTo(formOf(wanted)));
}

void HeldMemory::upload(const Image& image) const {
    if (holding.argument.isImageObject())
        memory.write(image);
    else
        memory.buffer().mat(holding.shape, holding.step).upload(image);
}

void HeldMemory::download(Image& into) const {
    if (holding.argument.isImageObject())
        memory.read(into);
    else
        memory.buffer().mat(holding.shape, holding.step).download(into);
}

Image HeldMemory::download() const {
    Image image(holding.shape);
    download(image);
    return image;
}

} // namespace umatscope
