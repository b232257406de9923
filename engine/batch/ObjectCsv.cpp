#include "engine/batch/ObjectCsv.h"
#include "engine/base/Text.h"

#include <fmt/compile.h>
#include <fmt/format.h>

namespace umatscope {

std::string objectHeading(bool hasTimes) {
    std::string heading = "file,page,id,";
    for (const Column& column : tableOf(0, {}).columns)
        heading.append(column.name) += ',';
    return heading + "calibrated_area,unit" + (hasTimes ? ",time_s" : "") + "\r\n";
}

void writeObjectRows(std::ostream& out, const Table& objects, const Document& document, bool hasTimes) {
    const std::string file = textCell(document.isFile() ? document.path.string() : document.title());
    const std::optional<PixelSize>& size = document.decoded.metadata.pixelSize;
    const std::string unit = size ? textCell(size->unit + "²") : "";
    const std::string time = !hasTimes              ? ""
                             : document.isFootage() ? fmt::format(",{}", *document.decoded.seconds)
                                                    : ",";
    std::string line;
    std::vector<double> values(objects.columns.size());
    for (std::size_t row = 0; row < objects.size; ++row) {
        objects.read(row, values);
        line.clear();
        fmt::format_to(std::back_inserter(line), FMT_COMPILE("{},{},{},"), file, document.page, row + 1);
        for (const double value : values)
            fmt::format_to(std::back_inserter(line), FMT_COMPILE("{},"), value);
        if (size)
            fmt::format_to(std::back_inserter(line), FMT_COMPILE("{:.7g}"),
                           values[areaColumn] * size->width * size->height);
        out << line << ',' << unit << time << "\r\n";
    }
}

} // namespace umatscope
