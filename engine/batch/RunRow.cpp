#include "engine/batch/RunRow.h"

#include "engine/image/Channel.h"
#include "engine/recipe/ReportJson.h"

#include <cmath>

namespace umatscope {
namespace {

void addMetadata(Json& image, const Metadata& metadata, std::size_t gaps) {
    if (const auto& dpi = metadata.resolution)
        image["dpi"] = {dpi->x, dpi->y};
    if (const auto& size = metadata.pixelSize)
        image["pixel_size"] = {{"width", size->width}, {"height", size->height}, {"unit", size->unit}};
    if (const auto& value = metadata.noData)
        image["nodata"] = std::isnan(*value) ? Json("nan") : toJson(Value(*value));
    if (metadata.noData || gaps > 0)
        image["nodata_pixels"] = gaps;
}

} // namespace

RunSubject::RunSubject(const Document& document)
    : path(document.path), page(document.page), pages(document.decoded.pages), shape(document.decoded.image.shape()),
      channel(document.channelName()), metadata(document.metadata()), seconds(document.decoded.seconds),
      isLive(document.decoded.isLive), cameraMode(document.decoded.cameraMode) {}

Json RunRow::json() const {
    Json json = toJson(report);
    Json& image = json["image"];
    image["channels"] = colourChannels(subject.shape);
    image["alpha"] = hasAlpha(subject.shape);
    image["pages"] = subject.isLive ? Json() : Json(subject.pages);
    addMetadata(image, subject.metadata, report.gaps);
    if (subject.isLive)
        image["camera_mode"] = subject.cameraMode;
    for (const KernelProblem& problem : problems)
        json["problems"].push_back(toJson(problem));
    json["page"] = subject.page;
    if (subject.seconds)
        json["time_s"] = *subject.seconds;
    json["share"] = share ? Json(*share) : Json();
    json["channel"] = subject.channel;
    json["input"] = subject.path.string();
    json["output"] = textOrNull(output.string());
    return json;
}

const char* whatWasCompared(const Comparison& comparison) {
    return comparison.against == Comparison::Against::Host ? "the host version" : "the reference";
}

} // namespace umatscope
