#include "engine/Workspace.h"

namespace umatscope {

bool Workspace::hold(const Image& image) {
    if (image.isSame(m_uploaded))
        return false;
    if (image.shape() != m_source.shape())
        release();
    m_uploaded = {};
    m_source.upload(image);
    m_uploaded = image;
    return true;
}

void Workspace::release() {
    m_uploaded = {};
    m_source = UMat(m_device);
    m_results.release();
    m_local = {};
}

} // namespace umatscope
