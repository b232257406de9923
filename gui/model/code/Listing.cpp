#include "gui/model/code/Listing.h"

#include "engine/base/Text.h"
#include "gui/support/Format.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <cmath>

namespace umatscope {

void Listing::add(std::string_view python, std::string_view cpp, const std::vector<std::string>& values) {
    QString text = qs(m_language == Language::Python ? python : cpp);
    for (std::size_t i = 0; i < values.size(); ++i)
        text.replace(QString("$%1").arg(i + 1), qs(values[i]));
    if (m_language == Language::Cpp)
        text.replace("cv2.", "cv::");
    for (const std::string& line : split(text.toStdString(), '\n'))
        m_body += (m_language == Language::Cpp ? "    " : "") + line + '\n';
}

void Listing::note(std::string_view text) {
    m_body += '\n';
    add("# $1", "// $1", {std::string(text)});
}

void Listing::call(std::string_view variable, std::string_view function, std::string_view arguments,
                   const std::vector<std::string>& values) {
    add(fmt::format("{} = cv2.{}({})", variable, function, qs(arguments).remove(", @").toStdString()),
        fmt::format("cv::{}({});", function,
                    qs(arguments)
                        .replace('@', qs(variable))
                        .replace(QRegularExpression(R"((?<=, )\(([^()]*)\))"), "{\\1}")
                        .toStdString()),
        values);
}

std::string Listing::number(double value) const {
    if (std::isinf(value))
        return fmt::format("{}{}", value < 0 ? "-" : "", m_language == Language::Python ? "np.inf" : "HUGE_VAL");
    return std::abs(value) < 1e9 ? fmt::format("{}", value) : fmt::format("{:.17e}", value);
}

std::string Listing::text() const {
    if (m_language == Language::Python) {
        return "import sys\n\nimport cv2\n" +
               std::string(m_body.find("np.") != std::string::npos ? "import numpy as np\n" : "") +
               "\nif len(sys.argv) != 3:\n    sys.exit(\"usage: program INPUT OUTPUT\")\n" + m_body;
    }
    return "#include <opencv2/imgcodecs.hpp>\n#include <opencv2/imgproc.hpp>\n\n#include <cmath>\n#include "
           "<iostream>\n#include <vector>\n\n"
           "int fail(const char* why)\n{\n    std::cerr << why << '\\n';\n    return 1;\n}\n\n"
           "int main(int argc, char** argv)\n{\n    if (argc != 3)\n        return fail(\"usage: program INPUT "
           "OUTPUT\");\n" +
           m_body + "}\n";
}

} // namespace umatscope
