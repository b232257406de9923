#include "engine/recipe/Document.h"

#include "engine/base/Text.h"
#include "engine/capture/CaptureFile.h"
#include "engine/files/ImageWriter.h"
#include "engine/files/Sidecars.h"
#include "engine/files/video/Video.h"
#include "engine/ops/nodata/NoDataMask.h"
#include "engine/userkernel/source/SourceText.h"
#include <fmt/format.h>

namespace umatscope {

namespace {

std::string scaleNotice(const ValueScale& scale, std::optional<double> thresh, const Range& stored) {
    const std::string offset = fmt::format(" {} {:g}", scale.offset < 0 ? '-' : '+', std::abs(scale.offset));
    std::string notice = fmt::format("The file's values mean {:g} × stored{}, and thresh is a stored value.",
                                     scale.factor, scale.offset == 0 ? "" : offset);
    if (!thresh)
        return notice;
    notice += fmt::format(" So thresh {:g} means {:g}.", *thresh, *thresh * scale.factor + scale.offset);
    // The user may have meant a scaled value, if the data has any near it.
    const double meant = (*thresh - scale.offset) / scale.factor;
    const double span = stored.highest - stored.lowest;
    if (meant >= stored.lowest - span && meant <= stored.highest + span)
        notice += fmt::format(" The stored thresh that means {:g} is {:.10g}.", *thresh, meant);
    return notice;
}

/// At most 40 bytes, with one underscore for each run of signs that a file name is better without.
std::string asPartOfName(std::string_view text) {
    std::string part;
    for (const char c : text) {
        const bool goesOnWithLetter = (static_cast<unsigned char>(c) & 0xc0U) == 0x80;
        if (part.size() >= 40 && !goesOnWithLetter)
            break;
        if (static_cast<unsigned char>(c) >= 0x80 || isWordCharacter(c) || c == '+')
            part += c;
        else if (!part.ends_with('_'))
            part += '_';
    }
    return asUtf8(part);
}

std::string stemOf(const Path& path) {
    return path.empty()           ? "Pasted image"
           : cameraNumberOf(path) ? replaced(path.string(), ":", "")
                                  : path.stem().string();
}

/// Whether the file gives that keyword to a channel as its name.
bool isNamedIn(ImageSource& file, Channel keyword) {
    return keyword != Channel::Grey && keyword != Channel::All &&
           std::ranges::count(file.channelNames(), name(keyword),
                              [](const std::string& each) { return lowered(each); }) > 0;
}

/// The pixels at which `samples`, which are that channel of the page, hold no data.
Image noDataOf(const Decoded& page, Channel channel, const Image& samples, const NoDataChoice& choice) {
    const std::optional<double> value = choice.followsFile ? page.metadata.noData : choice.value;
    // A grey value is made of all colours, and the colours of u8 hold no data only together.
    const Image& whole = page.colours.empty() ? page.image : page.colours;
    const bool asksAllColours = channel == Channel::Grey || (channel != Channel::Alpha && whole.depth() == Depth::U8);
    return findNoData(value && asksAllColours ? selectChannel(whole, Channel::All) : samples, value,
                      value || choice.followsFile ? page.missing : Image());
}

/// The document's page, or the plane at its slice and time, narrowed to a band. An empty band gives the whole page.
Decoded pageInBand(const Document& document, const std::string& band, const std::stop_token& stop) {
    Decoded page = document.decoded;
    if (page.hasChannelPlanes) {
        if (page.channel == 0 && !page.axes)
            throw Error("its pages mix the channels. Choose one channel to threshold");
        return document.file->read(page.channel > 0 ? document.page : (document.page - 1) / page.axes->channels + 1,
                                   stop, band);
    }
    if (!page.colours.empty()) {
        page.image = std::exchange(page.colours, {});
        page.channel = 0;
    }
    // A TIFF can have more bands than its decoded page holds.
    if (page.channel == 0 && (band.empty() || std::ssize(page.channelNames) == page.image.channels())) {
        page.narrowTo(band);
        return page;
    }
    if (page.isLive)
        throw Error("a camera gives each frame once. Choose the channel to threshold by its colour");
    return document.file->read(document.page, stop, band);
}

/// The samples and the no-data pixels that the document's page would have with that channel chosen.
Measurand::OtherChannel otherChannelOf(const Document& document, const std::string& wanted, const NoDataChoice& choice,
                                       const std::stop_token& stop) {
    const std::optional<Channel> keyword = parseChannel(wanted);
    const bool isKeyword = keyword && !document.decoded.hasChannelPlanes && !isNamedIn(*document.file, *keyword);
    const Channel channel = isKeyword ? *keyword : Channel::Grey;
    if (channel == Channel::All)
        throw Error("it is no single channel of the image");
    const Decoded page = pageInBand(document, isKeyword ? "" : wanted, stop);
    const Image samples = selectChannel(page.image, channel);
    if (samples.width() != document.decoded.image.width() || samples.height() != document.decoded.image.height())
        throw Error("it has another size than the channel that is thresholded");
    return {samples, noDataOf(page, channel, samples, choice)};
}

/// Empty unless a step that looks back gets another page than the user would expect.
std::string noticeOnPageBefore(const Document& document) {
    const StackAxes axes = document.decoded.axes.value_or(StackAxes());
    if (!document.decoded.hasMorePages())
        return "The file has only one image, so the page before is this image itself.";
    if (document.earlier && !document.source.previous)
        return fmt::format("The {0} before has another size or depth, so this {0} stands in for it.",
                           document.pageNoun());
    if (axes.channels > 1)
        return "The page before belongs to another channel. Choose one channel to compare its own pages.";
    if (axes.slices > 1 && axes.frames > 1)
        return "The page before is the slice before, and not the same slice at the time before.";
    return document.decoded.hasUnkeptAxes
               ? "The page before can belong to another channel or slice. Choose one channel to get its pages in order."
               : "";
}

/// The page before the one that is to be read. It comes from `held` where that has it, since a camera cannot go back.
std::shared_ptr<const Document> pageBefore(const Document& held, bool holdsBand, Reading reading,
                                           const std::stop_token& stop, const FrameWish& wish) {
    const bool isLive = held.decoded.isLive;
    const bool holdsPage = held.page == reading.page;
    const Document* known = !holdsBand                                ? nullptr
                            : holdsPage                               ? held.earlier.get()
                            : isLive || held.page + 1 == reading.page ? &held
                                                                      : nullptr;
    if (reading.pagesBack == 0 || (isLive ? known == nullptr : reading.page == 1))
        return nullptr;
    Document before = known != nullptr ? *known : Document{held.path, held.file};
    before.source.previous.reset();
    reading.page = known != nullptr ? known->page : reading.page - 1;
    --reading.pagesBack;
    before.decode(reading, stop, wish);
    return std::make_shared<const Document>(std::move(before));
}

} // namespace

Document Document::read(const Path& path, const Reading& reading, ImageOpener open, const FrameWish& wish) {
    Document document{path, std::make_shared<ImageSource>(open(path))};
    document.select(document.decode(reading, {}, wish), reading);
    return document;
}

Channel Document::decode(const Reading& reading, const std::stop_token& stop, const FrameWish& wish) {
    const bool isNamed = reading.band.empty() && isNamedIn(*file, reading.channel);
    const std::string wanted = isNamed ? std::string(name(reading.channel)) : reading.band;
    const bool holdsBand = decoded.hasPicture() && band == wanted;
    const bool holdsPage = holdsBand && page == reading.page;
    looksBack = reading.pagesBack > 0;
    earlier = pageBefore(*this, holdsBand, reading, stop, wish);
    if (!holdsPage)
        decoded = file->read(reading.page, stop, wanted, wish);
    page = isFootage() ? decoded.filePage : reading.page;
    band = wanted;
    otherChannels.clear();
    for (const std::string& other : decoded.hasPicture() ? reading.measured : std::vector<std::string>()) {
        try {
            otherChannels[other] = otherChannelOf(*this, other, reading.noData, stop);
        } catch (const Error& error) {
            // The page still opens, and the step that needs the channel fails.
            otherChannels[other].failure = error.what();
        }
    }
    return isNamed ? Channel::Grey : reading.channel;
}

Document Document::ofCapture(const Path& path) {
    Document document{path};
    const auto capture = std::make_shared<Capture>(readCapture(path));
    capture->source = indented(capture->source);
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
    BufferView before = input != views.end() ? *input : view;
    before.isBgr = view.isBgr;
    decoded.image = before.imageOf(capture->buffers[before.buffer].before);
    source = {after, decoded.image};
    source.capture = capture;
    source.view = std::make_shared<const BufferView>(view);
    *std::ranges::find(views, view.buffer, &BufferView::buffer) = view;
}

void Document::select(Channel wanted, const Reading& reading) {
    selectSamples(wanted, reading);
    linkPagesBefore(reading);
}

/// A page that was the open one keeps its samples, by which the evaluator knows that it has run them already.
void Document::linkPagesBefore(const Reading& reading) {
    const auto shapeOf = [](const Decoded& each) { return each.coded ? each.coded.shape : each.image.shape(); };
    if (!earlier || shapeOf(earlier->decoded) != shapeOf(decoded))
        return;
    Document before = *earlier;
    if (before.empty() || before.channel != channel || before.noData != noData || before.within != within ||
        before.pixelSize != pixelSize)
        before.selectSamples(channel, reading);
    before.source.measurand.channels = before.otherChannels;
    before.linkPagesBefore(reading);
    source.previous = std::make_shared<const Source>(std::move(before.source));
}

void Document::selectSamples(Channel wanted, const Reading& reading) {
    within = reading.within;
    pixelSize = reading.pixelSize;
    if (decoded.coded) {
        source = {decoded.coded, channel = wanted};
        source.measurand.pixelSize = metadata().pixelSize;
        return;
    }
    try {
        const Image samples = selectChannel(decoded.image, wanted);
        noData = reading.noData;
        const Image noDataMask = noDataOf(decoded, wanted, samples, noData);
        source = {
            samples,
            wanted == Channel::Grey ? decoded.image : Image(),
            {within.addOutside(noDataMask, samples.shape(), decoded.hasMorePages()), metadata().noData.value_or(0)}};
        source.measurand = {otherChannels, metadata().pixelSize};
        source.colours = colourChannels(decoded.image.shape()) == 3 ? decoded.image : Image();
        channel = wanted;
    } catch (const Error& error) {
        throw Error("cannot use " + path.string() + ": " + error.what());
    }
}

bool Document::isFile() const {
    return !path.empty() && (!file || file->isFile());
}

std::string Document::title() const {
    return path.empty() ? "Pasted image" : path.filename().string();
}

std::string Document::channelName() const {
    if (decoded.channel == 0)
        return std::string(name(channel));
    const std::string& given = decoded.channelNames.at(decoded.channel - 1);
    const bool isUnambiguous =
        !given.empty() && !parseChannel(given) && findChannel(decoded.channelNames, given) == decoded.channel;
    return isUnambiguous ? given : std::to_string(decoded.channel);
}

Metadata Document::metadata() const {
    Metadata kept = decoded.metadata;
    if (!noData.followsFile)
        kept.noData = noData.value;
    if (pixelSize)
        kept.pixelSize = pixelSize;
    return kept;
}

std::vector<std::string> Document::notices(std::optional<double> thresh) const {
    std::vector<std::string> all = decoded.notices;
    all.insert(all.end(), substitutions.begin(), substitutions.end());
    if (channel != Channel::Alpha && !source.capture && showsOnlyInAlpha(decoded.image))
        all.emplace_back("The colour is flat, and the picture lies in the alpha channel. Choose the channel alpha.");
    if (pixelSize && !decoded.metadata.place.empty())
        all.emplace_back(
            "The given pixel size calibrates the table. A saved map keeps the file's own place and scale.");
    if (within && source.noData.count == shape().pixels())
        all.push_back(fmt::format("A {} has no data within the area, so nothing is selected there.", pageNoun()));
    if (const std::string notice = looksBack ? noticeOnPageBefore(*this) : ""; !notice.empty())
        all.push_back(notice);
    if (source.noData && metadata().noData)
        all.push_back(fmt::format("Pixels of the no-data value {} are left out.", source.noData.value));
    if (const std::optional<ValueScale>& scale = decoded.metadata.scale)
        all.push_back(scaleNotice(*scale, thresh, source.range));
    if (isFile() && !isFootage())
        std::ranges::move(sidecarNotices(path), std::back_inserter(all));
    return all;
}

Path Document::resultName(bool allPages) const {
    std::string stem = stemOf(path);
    if (decoded.channel > 0)
        stem += '-' + asPartOfName(channelName());
    if (decoded.pages > 1 && !allPages)
        stem += fmt::format("-page{}", page);
    const bool needsTiff = allPages || metadata().pixelSize || !decoded.metadata.place.empty() || source.noData;
    if (allPages && isFootage() && shape().depth <= Depth::U16)
        return stem + "-threshold.mkv";
    return stem + "-threshold." + (needsTiff ? "tif" : extensionFor(shape().depth));
}

Path Document::objectsName(bool allPages) const {
    return nameWith("-objects.csv", allPages);
}

Path Document::nameWith(std::string_view ending, bool allPages) const {
    return (stemOf(path) + (decoded.pages > 1 && !allPages ? fmt::format("-page{}", page) : "")).append(ending);
}

} // namespace umatscope
