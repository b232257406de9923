#include "engine/batch/output/ObjectCsv.h"

#include "engine/base/Memory.h"
#include "engine/base/Parallel.h"
#include "engine/base/Text.h"
#include "engine/ops/objects/Measures.h"

#include <fmt/compile.h>
#include <fmt/format.h>

namespace umatscope {
namespace {

/// Most cells hold whole numbers, whose digits take a fraction of the time.
void addNumber(fmt::memory_buffer& text, double value) {
    if (!std::signbit(value) && value < 1e15 && static_cast<double>(static_cast<std::int64_t>(value)) == value)
        fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), static_cast<std::int64_t>(value));
    else
        fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), value);
}

/// The cells `channel`, `z` and `t`, each behind a comma.
std::string placeCells(const Document& document) {
    const Decoded& decoded = document.decoded;
    const StackAxes axes =
        decoded.axes.value_or(document.isFootage() ? StackAxes() : StackAxes{.slices = decoded.pages});
    const int plane = (document.page - 1) / axes.channels;
    std::string channel = document.channelName();
    if (const int index = (document.page - 1) % axes.channels;
        axes.channels > 1 && index < std::ssize(decoded.channelNames))
        channel = decoded.channelNames[index].empty() ? std::to_string(index + 1) : decoded.channelNames[index];
    if (decoded.hasUnkeptAxes)
        return ',' + (decoded.channel > 0 ? textCell(channel) : "") + ",,";
    return fmt::format(",{},{},{}", textCell(channel), plane % axes.slices + 1, plane / axes.slices + 1);
}

} // namespace

std::string objectHeading(const Chain& chain, bool hasTimes) {
    std::string heading = "file,page,id,";
    for (const Column& column : tableOf(0, {}).columns)
        heading.append(column.name) += ',';
    heading += hasTimes ? "calibrated_area,unit,time_s" : "calibrated_area,unit";
    const std::vector<std::string> further = columnsAskedBy(chain.row.back().values);
    heading += further.empty() ? "" : ",channel,z,t";
    for (const std::string& name : further)
        heading += ',' + (name.find_first_of("\"\r\n") == std::string::npos ? name : textCell(name));
    return heading + (std::ranges::any_of(further, isCalibrated) ? ",length_unit\r\n" : "\r\n");
}

void writeObjectRows(const Table& objects, const Document& document, bool hasTimes,
                     const std::function<void(std::string)>& write) {
    const std::string start =
        fmt::format("{},{},", textCell(document.isFile() ? document.path.string() : document.title()), document.page);
    const std::optional<PixelSize> size = document.metadata().pixelSize;
    const std::size_t plain = tableOf(0, {}).columns.size();
    std::string middle = ',' + (size ? textCell(size->unit + "²") : "");
    if (hasTimes)
        middle += document.isFootage() ? fmt::format(",{}", *document.decoded.seconds) : ",";
    if (objects.columns.size() > plain)
        middle += placeCells(document);
    const std::string end =
        (!isCalibrated(objects.columns.back().name) ? "" : ',' + (size ? textCell(size->unit) : "")) + "\r\n";

    const auto addRow = [&](fmt::memory_buffer& text, std::size_t row, std::span<double> values) {
        objects.read(row, values);
        text.append(start);
        fmt::format_to(fmt::appender(text), FMT_COMPILE("{},"), row + 1);
        for (const double value : values.first(plain)) {
            addNumber(text, value);
            text.push_back(',');
        }
        if (size)
            fmt::format_to(fmt::appender(text), FMT_COMPILE("{:.7g}"), values[areaColumn] * size->width * size->height);
        text.append(middle);
        for (std::size_t column = plain; column < values.size(); ++column) {
            text.push_back(',');
            if (size || !isCalibrated(objects.columns[column].name))
                addNumber(text, values[column]);
        }
        text.append(end);
    };
    // Further columns take far longer than their text does.
    const std::size_t rowsAtOnce = objects.columns.size() > plain ? 64 : 512;
    makeInOrder(
        divideUp(objects.size, rowsAtOnce),
        [&](std::size_t band) {
            fmt::memory_buffer text;
            std::vector<double> values(objects.columns.size());
            for (std::size_t row = band * rowsAtOnce; row < std::min(objects.size, (band + 1) * rowsAtOnce); ++row)
                addRow(text, row, values);
            return fmt::to_string(text);
        },
        [&](std::size_t /*band*/, std::string& text) { write(std::move(text)); });
}

} // namespace umatscope
