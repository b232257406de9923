#pragma once

#include "gui/model/Document.h"

namespace umatscope {

/// What the user has chosen, by options or by controls.
struct Recipe {
    Chain chain;
    Channel channel = Channel::Grey;
    int page = 1;
    QString device;

    Request requestFor(const Document& document) const { return {document.source, chain, device.toStdString()}; }

    bool operator==(const Recipe&) const = default;
};

} // namespace umatscope
