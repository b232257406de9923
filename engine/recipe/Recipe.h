#pragma once

#include "engine/files/FilePlan.h"
#include "engine/recipe/Document.h"

namespace umatscope {

/// What the user has chosen, by options or by controls.
struct Recipe {
    Chain chain;
    Channel channel = Channel::Grey;
    int page = 1;
    std::string device;
    Reference reference;
    /// See Reading.
    std::string band;
    NoDataChoice noData;
    Area within;
    std::optional<PixelSize> pixelSize;
    /// See Request.
    bool asOpenCv = false;
    double tolerance = 0;

    /// The options that no step of the chain has, so that going back to a method brings its settings back.
    Values idle;

    /// See optionsOf. The idle ones are among them.
    Values options() const;
    /// Makes the chain select as they ask.
    void setOptions(const Values& given);
    /// Adds a step, which gets the values that steps share, and gives its entry.
    std::size_t add(const Step& step);
    void setMeasuring(bool measures);

    Connectivity connectivity() const {
        return options().has(key::connectivity) ? connectivityOf(options()) : Connectivity::Corners;
    }
    Reading reading() const;

    /// With a capture, the chain only says what is to differ from the captured launch.
    Request requestFor(const Document& document) const;

    /// Reads the area's mask and the further sources of users' kernels, where they have only a path yet. Throws Error,
    /// naming the file.
    void readInputs(ImageOpener open);
    /// A plan that reads the reference and the kernels' files and images.
    FilePlan filePlan() const;

    bool operator==(const Recipe&) const = default;
};

/// Throws Error, naming the file.
Reference readReference(const Path& path, ImageOpener open, int page = 1);
/// For a page that has been read whole. Throws Error if it can be no mask.
Reference truthOf(const Document& page, Connectivity connectivity);
/// Throws Error unless a truth of so many pages has one for all pages of the document, or one for each.
void requireTruthFor(const Document& document, int pages);

} // namespace umatscope
