#include "engine/ops/Listing.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"

#include <array>
#include <cmath>
#include <fmt/format.h>
#include <regex>

namespace umatscope {

void Listing::add(std::string_view python, std::string_view cpp, const std::vector<std::string>& values) {
    std::string text(m_language == Language::Python ? python : cpp);
    for (std::size_t i = 0; i < values.size(); ++i)
        text = replaced(text, fmt::format("${}", i + 1), values[i]);
    for (const std::string& line : split(m_language == Language::Cpp ? replaced(text, "cv2.", "cv::") : text, '\n'))
        addAsItIs(line);
}

void Listing::addAsItIs(const std::string& line) {
    m_body += std::string((m_language == Language::Cpp ? 4 : 0) + (m_loops ? 4 : 0), ' ') + line + '\n';
}

void Listing::addImageReading(const std::string& flags) {
    note("Read");
    add("image = cv2.imread(sys.argv[1], $1)\nif image is None:\n    sys.exit(\"cannot read the input\")",
        "cv::Mat image = cv::imread(argv[1], $1);\nif (image.empty())\n    return fail(\"cannot read the input\");",
        {flags});
}

void Listing::addImageWriting(const std::string& variable, bool isUncompressed) {
    add(fmt::format("if not cv2.imwrite(sys.argv[2], $1{}):\n    sys.exit(\"cannot write the output\")",
                    isUncompressed ? ", [$2]" : ""),
        fmt::format("if (!cv::imwrite(argv[2], $1{}))\n    return fail(\"cannot write the output\");",
                    isUncompressed ? ", {$2}" : ""),
        {variable, "cv2.IMWRITE_TIFF_COMPRESSION, 1"});
}

void Listing::addFrameWriting(const std::string& variable, const std::string& inPython, const std::string& inCpp) {
    add("if not writer.isOpened() and not writer.open(\n    sys.argv[2], cv2.VideoWriter_fourcc(*\"FFV1\"), "
        "capture.get(cv2.CAP_PROP_FPS), $1.shape[1::-1], $2\n):\n    sys.exit(\"cannot write the "
        "output\")\nwriter.write($1)",
        "if (!writer.isOpened() && !writer.open(argv[2], cv::VideoWriter::fourcc('F', 'F', 'V', '1'),\n"
        "                                       capture.get(cv::CAP_PROP_FPS), $1.size(), $3))\n"
        "    return fail(\"cannot write the output\");\nwriter.write($1);",
        {variable, inPython, inCpp});
}

void Listing::note(std::string_view text) {
    m_body += '\n';
    add("# $1", "// $1", {std::string(text)});
}

void Listing::noteApproximation(std::string_view title) {
    note(std::string(title) + ". OpenCV lacks it, so these lines stand in for it.");
}

void Listing::call(std::string_view variable, std::string_view function, std::string_view arguments,
                   const std::vector<std::string>& values) {
    static const std::regex tuple(R"(, \(([^()]*)\))");
    add(fmt::format("{} = cv2.{}({})", variable, function, replaced(arguments, ", @", "")),
        fmt::format("cv::{}({});", function, std::regex_replace(replaced(arguments, "@", variable), tuple, ", {$1}")),
        values);
}

void Listing::addKeeping() {
    add("keep[0] = False\nmask = keep[labels].astype(np.uint8) * 255",
        "    keep[0] = false;\n    mask.forEach<uchar>([&](uchar& pixel, const int* at) { pixel = "
        "keep[labels.at<int>(at)] ? 255 : 0; });\n}");
}

void Listing::startFrameLoop() {
    note("Read a video, or a camera by its number.");
    add("capture = cv2.VideoCapture(int(sys.argv[1]) if sys.argv[1].isdigit() else sys.argv[1])\n"
        "if not capture.isOpened():\n    sys.exit(\"cannot read the input\")\nwriter = cv2.VideoWriter()\n"
        "while True:\n    has_frame, image = capture.read()\n    if not has_frame:\n        break",
        "const std::string input = argv[1];\ncv::VideoCapture capture;\n"
        "if (!(input.find_first_not_of(\"0123456789\") == input.npos ? capture.open(std::stoi(input)) : "
        "capture.open(input)))\n"
        "    return fail(\"cannot read the input\");\ncv::VideoWriter writer;\nfor (cv::Mat image; "
        "capture.read(image);) {");
    m_loops = true;
}

void Listing::startResultLoop() {
    note("OpenCV would read other pixels from this video, so it gives only the frame rate.");
    add("capture = cv2.VideoCapture(sys.argv[1])\nwriter = cv2.VideoWriter()\n"
        "for page in range(1, chain.run_file(sys.argv[1]).pages + 1):\n    result = chain.run_file(sys.argv[1], page)",
        "cv::VideoCapture capture(argv[1]);\ncv::VideoWriter writer;\n"
        "for (int page = 1, pages = chain.runFile(argv[1]).pages(); page <= pages; ++page) {\n"
        "    const umatscope::Result result = chain.runFile(argv[1], page);");
    m_loops = true;
}

std::string Listing::number(double value) const {
    if (std::isinf(value))
        return fmt::format("{}{}", value < 0 ? "-" : "", m_language == Language::Python ? "np.inf" : "HUGE_VAL");
    return std::abs(value) < 1e9 ? fmt::format("{}", value) : fmt::format("{:.17e}", value);
}

std::string Listing::text() const {
    const bool isOurs = m_library == Library::UMatScope;
    const auto uses = [this](std::string_view part) { return m_body.find(part) != std::string::npos; };
    if (m_language == Language::Python) {
        return std::string(uses("os.fsdecode") ? "import os\n" : "") + "import sys\n\nimport cv2\n" +
               (isOurs        ? "import umatscope\n"
                : uses("np.") ? "import numpy as np\n"
                              : "") +
               "\nif len(sys.argv) != 3:\n    sys.exit(\"usage: program INPUT OUTPUT\")\n" + m_body +
               (m_loops ? "\nwriter.release()\n" : "");
    }
    return std::string(m_loops ? "#include <opencv2/videoio.hpp>\n" : "#include <opencv2/imgcodecs.hpp>\n") +
           (isOurs ? "#include <umatscope/opencv.hpp>\n\n#include <iostream>\n" +
                         std::string(uses("std::regex") ? "#include <regex>\n\n" : "\n")
                   : "#include <opencv2/imgproc.hpp>\n\n#include <cmath>\n#include <iostream>\n#include <vector>\n\n") +
           "int fail(const char* why)\n{\n    std::cerr << why << '\\n';\n    return 1;\n}\n\n"
           "int main(int argc, char** argv)\n{\n    if (argc != 3)\n        return fail(\"usage: program INPUT "
           "OUTPUT\");\n" +
           m_body + (m_loops ? "    }\n}\n" : "}\n");
}

void refuseCode(const std::string& what) {
    throw Error("there is no OpenCV code for " + what);
}

std::vector<std::string> typeNames(Depth depth) {
    constexpr std::array numpy{"uint8", "int8", "uint16", "int16", "int32", "float32", "float64"};
    constexpr std::array openCv{"8U", "8S", "16U", "16S", "32S", "32F", "64F"};
    const auto index = static_cast<std::size_t>(depth);
    return {fmt::format("np.{}", numpy.at(index)), fmt::format("CV_{}", openCv.at(index))};
}

void requireCommonDepth(const std::string& step, Depth depth) {
    if (depth == Depth::S8 || depth == Depth::S32)
        refuseCode(fmt::format("{} on {}", step, name(depth)));
}

} // namespace umatscope
