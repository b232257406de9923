#include "gui/model/ObjectCsv.h"

#include "gui/model/Csv.h"
#include "gui/support/Format.h"

#include <fmt/compile.h>
#include <fmt/format.h>

namespace umatscope {

void writeObjectRows(std::ostream& out, const ObjectTable& objects, const Document& document) {
    const std::string file = textCell(document.isFile() ? pathText(document.path) : document.title()).toStdString();
    const std::optional<PixelSize>& size = document.decoded.metadata.pixelSize;
    const std::string unit = size ? textCell(qs(size->unit + "²")).toStdString() : "";
    std::string line;
    for (std::size_t row = 0; row < objects.size; ++row) {
        const Object object = objects.at(row);
        line.clear();
        fmt::format_to(std::back_inserter(line), FMT_COMPILE("{},{},{},{},{},{},{},{},{},{},{},{},{},"), file,
                       document.page, row + 1, object.area, object.x, object.y, object.box.x, object.box.y,
                       object.box.width, object.box.height, object.mean, object.lowest, object.highest);
        if (size)
            fmt::format_to(std::back_inserter(line), FMT_COMPILE("{:.7g}"),
                           static_cast<double>(object.area) * size->width * size->height);
        out << line << ',' << unit << "\r\n";
    }
}

} // namespace umatscope
