#include "engine/recipe/ChainCode.h"

#include "engine/base/Text.h"
#include "engine/image/Channel.h"
#include "engine/ops/Listing.h"
#include "engine/ops/Presentation.h"

#include <fmt/format.h>

namespace umatscope {

namespace {

void addReading(Listing& code, const Document& document) {
    const Channel channel = document.channel;
    const std::string flags =
        channel == Channel::Alpha ? "cv2.IMREAD_UNCHANGED" : "cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR";
    if (document.within)
        refuseCode("an area that limits the analysis");
    if (document.source.noData)
        refuseCode("pixels that hold no data");
    if (document.decoded.channel > 0 && !document.decoded.hasChannelPlanes)
        refuseCode("a band by its number or name");
    if (!document.decoded.unlikeOpenCv.empty())
        refuseCode(document.decoded.unlikeOpenCv +
                   ", since OpenCV may read other pixels from it, or none. Convert it to " +
                   (document.isFootage()
                        ? "a lossless RGB video first, as in: ffmpeg -i FILE -c:v ffv1 -pix_fmt bgr0 plain.mkv"
                        : "a PNG or a plain TIFF first"));
    if (document.isFootage()) {
        if (document.shape().width % 2 != 0 || document.shape().height % 2 != 0)
            refuseCode("a video with an odd width or height, since cv::VideoWriter drops its last column or row");
        if (document.shape().depth != Depth::U8 || channel == Channel::Alpha)
            refuseCode("a video's deep samples or its alpha, since cv::VideoCapture gives 8 bits of colour");
        code.startFrameLoop();
    } else if (document.decoded.filePage == 1) {
        code.addImageReading(flags);
    } else {
        code.note("Read");
        code.add("_, pages = cv2.imreadmulti(sys.argv[1], flags=$1)\nif len(pages) < $2:\n    sys.exit(\"cannot read "
                 "page $2 of the input\")\nimage = pages[$2 - 1]",
                 "std::vector<cv::Mat> pages;\nif (!cv::imreadmulti(argv[1], pages, $1) || pages.size() < $2)\n    "
                 "return fail(\"cannot read page $2 of the input\");\ncv::Mat image = pages[$2 - 1];",
                 {flags, std::to_string(document.decoded.filePage)});
    }
}

void addChannel(Listing& code, const Document& document) {
    const Channel channel = document.channel;
    const Shape& opened = document.decoded.image.shape();
    if (channel == Channel::Grey || (channel == Channel::All && colourChannels(opened) == 1)) {
        if (colourChannels(opened) > 1 && opened.depth != Depth::U8 && opened.depth != Depth::U16 &&
            opened.depth != Depth::F32)
            refuseCode(fmt::format("the grey of {} colours", name(opened.depth)));
        // cv::cvtColor would round each product to f32.
        if (colourChannels(opened) > 1 && opened.depth == Depth::F32)
            code.add(
                "image = cv2.transform(image.astype(np.float64), np.array([[0.114, 0.587, 0.299]])).astype(np.float32)",
                "image.convertTo(image, CV_64F);\ncv::transform(image, image, cv::Matx13d(0.114, 0.587, 0.299));\n"
                "image.convertTo(image, CV_32F);");
        else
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

void addWriting(Listing& code, const Content& last, bool isFootage) {
    const Shape& shape = last.shape;
    const double maxval = last.maskValue;
    const bool isMaskItself = !code.holdsResult && shape.depth == Depth::U8 && maxval == 255;
    code.note("Write");
    if (!code.holdsResult && !isMaskItself) {
        code.add("result = np.where(mask, $3, 0).astype($1)",
                 "result = cv::Mat::zeros(mask.size(), $2);\nresult.setTo($3, mask);",
                 {typeNames(shape.depth)[0], typeNames(shape.depth)[1], code.number(maxval)});
    }
    const std::string variable = isMaskItself ? "mask" : "result";
    if (isFootage)
        code.addFrameWriting(variable, shape.channels > 1 ? "True" : "False", shape.channels > 1 ? "true" : "false");
    else
        code.addImageWriting(variable, isFloat(shape.depth) && shape.channels > 1);
}

} // namespace

std::string chainCode(const Report& report, const Document& document, Language language) {
    for (const StepReport& done : report.steps) {
        if (presentationOf(*done.step.operation).code == nullptr && done.step.operation->stage != Stage::Choose)
            refuseCode(done.step.operation->takesSource()
                           ? "the kernel " + done.name() + ", which is your own. Only C++ can run it with plain OpenCV"
                           : "the step " + done.name());
    }
    Listing code(language);
    addReading(code, document);
    addChannel(code, document);
    Content input = document.source.stepInput();
    for (const StepReport& done : report.steps) {
        const Operation& operation = *done.step.operation;
        if (!operation.givesImage() && !done.objects)
            continue;
        if (operation.takes.front().kind == DataKind::Mask && std::exchange(code.holdsResult, false))
            code.add("mask = (result != 0).astype(np.uint8) * 255", "mask = result != 0;");
        presentationOf(operation).code(code, operation.stage == Stage::Select ? report.selection() : done.step.values,
                                       input);
        input = done.gave;
    }
    addWriting(code, input, document.isFootage());
    return code.text();
}

} // namespace umatscope
