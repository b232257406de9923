#include "engine/chain/HeldSource.h"

#include "engine/image/Channel.h"
#include "engine/ops/colour/Colour.h"

namespace umatscope {
namespace {

bool holdsDenormals(const Image& image) {
    for (int y = 0; !image.empty() && image.depth() == Depth::F32 && y < image.height(); ++y) {
        if (std::ranges::any_of(image.row<float>(y),
                                [](float sample) { return std::fpclassify(sample) == FP_SUBNORMAL; }))
            return true;
    }
    return false;
}

} // namespace

std::shared_ptr<Plane> greyOf(const std::shared_ptr<Plane>& plane) {
    return plane->shape().channels == 1 ? plane
                                        : std::make_shared<Plane>(selectChannel(plane->onHost(), Channel::Grey));
}

HeldSource::HeldSource(const Source& source, const DeviceInfo& device, std::shared_ptr<Plane> sent)
    : m_source(source), m_plane(source.resident ? source.resident
                                : sent          ? std::move(sent)
                                                : std::make_shared<Plane>(source.stored())),
      m_notice(device.flushesDenormals && holdsDenormals(source.image)
                   ? device.remarks().front() + " This image has some."
                   : "") {
    if (source.noData && !m_plane->noDataMask)
        m_plane->noDataMask = std::make_shared<Plane>(source.noData.mask);
    m_original = source.original.isSame(source.image) ? m_plane : std::make_shared<Plane>(source.original);
}

void HeldSource::shareNoDataWith(const HeldSource& other) {
    if (m_source.noData && m_source.noData.mask.isSame(other.m_source.noData.mask))
        m_plane->noDataMask = other.m_plane->noDataMask;
}

void HeldSource::convertColours(Backend& backend, Recorder& recorder) {
    if (!m_source.coded || m_plane->shape() == shape())
        return;
    const Step step = colourStep(m_source.coded, m_source.codedChannel);
    backend.bringIn(step, *m_plane);
    const Timed timed(recorder, Event::Kind::Step, step.operation->name);
    m_plane = m_original = backend.run({step, *m_plane}).plane;
}

std::shared_ptr<Plane> HeldSource::otherInputOf(const Operation& operation) {
    const Port::From from = operation.takes.back().from;
    if (from == Port::From::GreyOfSource && !m_grey)
        m_grey = greyOf(m_plane);
    return from == Port::From::GreyOfSource     ? m_grey
           : from == Port::From::NoDataOfSource ? m_plane->noDataMask
                                                : nullptr;
}

} // namespace umatscope
