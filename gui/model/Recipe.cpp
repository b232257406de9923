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

FilePlan Recipe::filePlan() const {
    FilePlan plan;
    plan.reads(reference.path, "the reference");
    const auto addKernel = [&](const Values& values) {
        plan.reads(values.find<SourceFile>("kernel").value_or(SourceFile()).path, "the kernel");
    };
    addKernel(chain.selection);
    for (const Stage stage : {Stage::Prepare, Stage::Clean})
        std::ranges::for_each(chain.list(stage), addKernel, &Step::values);
    return plan;
}

Reference readReference(const Path& path, int page) {
    const Document document = Document::read(path, {.page = page, .channel = Channel::All, .noData = {false}});
    return {.image = document.source.image, .path = path, .pages = document.decoded.pages};
}

} // namespace umatscope
