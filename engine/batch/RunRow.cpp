#include "engine/batch/RunRow.h"

#include "engine/image/Channel.h"
#include "engine/recipe/ReportJson.h"

#include <cmath>

namespace umatscope {
namespace {

void addMetadata(Json& image, const Metadata& metadata, std::size_t noDataPixels) {
    if (const auto& dpi = metadata.resolution)
        image["dpi"] = {dpi->x, dpi->y};
    if (const auto& size = metadata.pixelSize)
        image["pixel_size"] = {{"width", size->width}, {"height", size->height}, {"unit", size->unit}};
    if (const auto& value = metadata.noData)
        image["nodata"] = std::isnan(*value) ? Json("nan") : toJson(Value(*value));
    if (metadata.noData || noDataPixels > 0)
        image["nodata_pixels"] = noDataPixels;
}

} // namespace

RunSource::RunSource(const Document& document)
    : path(document.path), page(document.page), pages(document.decoded.pages), shape(document.decoded.image.shape()),
      channel(document.channelName()), metadata(document.metadata()), seconds(document.decoded.seconds),
      isLive(document.decoded.isLive), cameraMode(document.decoded.cameraMode) {}

Json RunRow::json() const {
    Json json = toJson(report);
    Json& image = json["image"];
    image["channels"] = colourChannels(source.shape);
    image["alpha"] = hasAlpha(source.shape);
    image["pages"] = source.isLive ? Json() : Json(source.pages);
    addMetadata(image, source.metadata, report.noDataPixels);
    if (source.isLive)
        image["camera_mode"] = source.cameraMode;
    for (const KernelProblem& problem : problems)
        json["problems"].push_back(toJson(problem));
    Json& ms = json["ms"];
    const double startMs = times.start + report.startingMs;
    const double restMs = totalMs() - startMs - times.read - report.trace.ms - times.save;
    ms.update({{"other", ms["other"].get<double>() + std::max(0.0, restMs)},
               {"start", startMs},
               {"read", times.read},
               {"save", times.save},
               {"total", totalMs()}});
    json["page"] = source.page;
    if (source.seconds)
        json["time_s"] = *source.seconds;
    json["share"] = share ? Json(*share) : Json();
    json["channel"] = source.channel;
    json["input"] = source.path.string();
    json["output"] = textOrNull(output.string());
    return json;
}

const char* whatWasCompared(const Comparison& comparison) {
    return comparison.against == Comparison::Against::Host ? "the host version" : "the reference";
}

} // namespace umatscope
