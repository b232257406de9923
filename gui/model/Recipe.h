#pragma once

#include "engine/files/FilePlan.h"
#include "gui/model/Document.h"

namespace umatscope {

/// What the user has chosen, by options or by controls.
struct Recipe {
    Chain chain;
    Channel channel = Channel::Grey;
    int page = 1;
    QString device;
    Reference reference;
    /// See Reading.
    std::string band;
    NoDataChoice noData;
    /// See Request.
    bool asOpenCv = false;

    Reading reading() const { return {page, channel, band, noData}; }

    /// With a capture, the chain only says what is to differ from the captured launch.
    Request requestFor(const Document& document) const;

    /// A plan that reads the reference and the kernels' files.
    FilePlan filePlan() const;

    bool operator==(const Recipe&) const = default;
};

/// Throws Error, naming the file.
Reference readReference(const Path& path, int page = 1);

} // namespace umatscope
