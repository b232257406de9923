#include "gui/model/Recipe.h"

#include "engine/base/Text.h"
#include "engine/chain/Comparing.h"

namespace umatscope {
namespace {

/// A define among the extra options takes the place of the captured one.
std::string optionsWith(const std::string& captured, const std::string& extra) {
    const BuildOptions added = splitOptions(extra);
    BuildOptions options = splitOptions(captured);
    std::erase_if(options,
                  [&](const std::string& option) { return definedValue(Define::of(option).name, added).has_value(); });
    options.insert(options.end(), added.begin(), added.end());
    return join(options, " ");
}

} // namespace

Request Recipe::requestFor(const Document& document) const {
    Request request{.source = document.source,
                    .chain = chain,
                    .device = device.toStdString(),
                    .reference = reference,
                    .asOpenCv = asOpenCv};
    if (const auto& capture = document.source.capture) {
        request.reference = {};
        request.chain = replayChain(*capture);
        Values& values = request.chain.selection;
        for (const Parameter& parameter : request.chain.selector().parameters) {
            if (const Value& given = chain.selection[parameter.name]; isSet(given) && given != Value(""))
                values.set(parameter.name, given);
        }
        values.set("build-options", optionsWith(capture->options, valueText(chain.selection["build-options"])));
    }
    return request;
}

Reference readReference(const Path& path) {
    return {Document::read(path, {.channel = Channel::All, .noData = {false}}).source.image, path};
}

} // namespace umatscope
