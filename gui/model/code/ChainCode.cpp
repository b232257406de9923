#include "gui/model/code/ChainCode.h"

#include "engine/chain/ShownRange.h"
#include "engine/image/Channel.h"
#include "gui/model/code/StepCode.h"

#include <fmt/format.h>

namespace umatscope {

namespace {

void addReading(Listing& code, const Document& document) {
    const Channel channel = document.channel;
    const std::string flags =
        channel == Channel::Alpha ? "cv2.IMREAD_UNCHANGED" : "cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR";
    if (document.source.noData)
        refuseCode("pixels that hold no data");
    if (document.decoded.channel > 0 && !document.decoded.hasChannelPlanes)
        refuseCode("a band by its number or name");
    code.note("Read");
    if (document.decoded.filePage == 1) {
        code.add(
            "image = cv2.imread(sys.argv[1], $1)\nif image is None:\n    sys.exit(\"cannot read the input\")",
            "cv::Mat image = cv::imread(argv[1], $1);\nif (image.empty())\n    return fail(\"cannot read the input\");",
            {flags});
    } else {
        code.add("_, pages = cv2.imreadmulti(sys.argv[1], flags=$1)\nif len(pages) < $2:\n    sys.exit(\"cannot read "
                 "page $2 of the input\")\nimage = pages[$2 - 1]",
                 "std::vector<cv::Mat> pages;\nif (!cv::imreadmulti(argv[1], pages, $1) || pages.size() < $2)\n    "
                 "return fail(\"cannot read page $2 of the input\");\ncv::Mat image = pages[$2 - 1];",
                 {flags, std::to_string(document.decoded.filePage)});
    }
    const Shape& opened = document.decoded.image.shape();
    if (channel == Channel::Grey || (channel == Channel::All && colourChannels(opened) == 1)) {
        if (colourChannels(opened) > 1 && opened.depth != Depth::U8 && opened.depth != Depth::U16 &&
            opened.depth != Depth::F32)
            refuseCode(fmt::format("the grey of {} colours", name(opened.depth)));
        code.add("if image.ndim == 3:\n    image = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)",
                 "if (image.channels() > 1)\n    cv::cvtColor(image, image, cv::COLOR_BGR2GRAY);");
    } else if (channel != Channel::All) {
        code.call("image", "extractChannel", "image, @, $1",
                  {channel == Channel::Alpha   ? "3"
                   : channel == Channel::Red   ? "2"
                   : channel == Channel::Green ? "1"
                                               : "0"});
    }
    code.add("", "cv::Mat mask, result;");
}

void addWriting(Listing& code, const StepReport& last, Made made, double maxval) {
    const Shape& shape = last.shape;
    const bool isMaskItself = made == Made::Mask && shape.depth == Depth::U8 && maxval == 255;
    code.note("Write");
    if (made == Made::Mask && !isMaskItself) {
        code.add("result = np.where(mask, $3, 0).astype($1)",
                 "result = cv::Mat::zeros(mask.size(), $2);\nresult.setTo($3, mask);",
                 {typeNames(shape.depth)[0], typeNames(shape.depth)[1], code.number(maxval)});
    }
    // OpenCV's usual compression of colour floats is lossy.
    const bool isPlain = isFloat(shape.depth) && shape.channels > 1;
    code.add(fmt::format("if not cv2.imwrite(sys.argv[2], $1{}):\n    sys.exit(\"cannot write the output\")",
                         isPlain ? ", [$2]" : ""),
             fmt::format("if (!cv::imwrite(argv[2], $1{}))\n    return fail(\"cannot write the output\");",
                         isPlain ? ", {$2}" : ""),
             {isMaskItself ? "mask" : "result", "cv2.IMWRITE_TIFF_COMPRESSION, 1"});
}

} // namespace

std::string chainCode(const Report& report, const Document& document, Language language) {
    if (report.isEdited())
        refuseCode("the kernel " + report.ownStep()->title() +
                   ", which is your own. The Kernel tab copies the C++ that runs it");
    Listing code(language);
    addReading(code, document);
    Made made = Made::Result;
    for (const StepReport& done : report.steps) {
        const Stage stage = done.step.operation->stage;
        if (stage == Stage::Prepare)
            addPreparation(code, done);
        if (stage == Stage::Select)
            made = addSelection(code, report);
        if ((stage == Stage::Clean || done.objects) && std::exchange(made, Made::Mask) == Made::Result)
            code.add("mask = (result != 0).astype(np.uint8) * 255", "mask = result != 0;");
        if (stage == Stage::Clean)
            addCleaning(code, done.step);
        if (done.objects)
            addCounting(code, done.step);
    }
    addWriting(code, report.steps.back(), made, writtenMaxval(report.selection(), report.selected.shape.depth));
    return code.text();
}

} // namespace umatscope
