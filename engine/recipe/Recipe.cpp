#include "engine/recipe/Recipe.h"

#include "engine/base/Text.h"
#include "engine/capture/Capture.h"
#include "engine/ops/objects/Measures.h"
#include "engine/ops/objects/Objects.h"
#include "engine/ops/sieve/Keep.h"
#include "engine/recipe/Labels.h"
#include "engine/recipe/OperationTable.h"
#include "engine/userkernel/Comparing.h"
#include "engine/userkernel/UserKernelOperation.h"

namespace umatscope {

Values Recipe::options() const {
    Values all = idle;
    all.take(optionsOf(chain));
    return all;
}

void Recipe::setOptions(const Values& given) {
    chain = selecting(given, chain);
    idle = given;
    for (const Values used = optionsOf(chain); const auto& [name, value] : used.entries()) {
        // A shared value outlives the last step that has it.
        if (!selectionParameter(name).isShared)
            idle.unset(name);
    }
}

std::size_t Recipe::add(const Step& step) {
    const Values before = options();
    const std::size_t entry = chain.add(step);
    setOptions(before);
    return entry;
}

void Recipe::setMeasuring(bool measures) {
    if (!measures)
        chain.remove(Stage::Measure);
    else if (!chain.measures())
        add({&objectsOperation()});
}

Reading Recipe::reading() const {
    Reading reading{page, channel, band, noData, chain.pagesBack(), within, pixelSize};
    for (const Step& step : chain.steps()) {
        const std::optional<KeepRule> rule = KeepRule::of(step);
        for (const std::string& column : rule ? std::vector{rule->column} : columnsAskedBy(step.values)) {
            if (const std::string name = channelOfColumn(column);
                !name.empty() && std::ranges::count(reading.measured, name) == 0)
                reading.measured.push_back(name);
        }
    }
    return reading;
}

Request Recipe::requestFor(const Document& document) const {
    Request request{.source = document.source,
                    .chain = chain,
                    .device = device,
                    .reference = reference,
                    .tolerance = tolerance,
                    .asOpenCv = asOpenCv};
    if (const auto& capture = document.source.capture) {
        request.reference = {document.source.image, Reference::From::Capture};
        request.chain = replayChain(*capture);
        Step& replay = request.chain.selector();
        const Values given = options();
        for (const Parameter& parameter : replay.operation->parameters) {
            if (const Value& value = given[parameter.name]; isSet(value) && value != Value(""))
                replay.values.set(parameter.name, value);
        }
    }
    return request;
}

FilePlan Recipe::filePlan() const {
    FilePlan plan;
    plan.reads(reference.path, reference.truth ? "the truth" : "the reference");
    plan.reads(within.file(), "the mask of the area");
    for (const Step& step : chain.row) {
        plan.reads(step.values.find(key::kernel).value_or(SourceFile()).path, "the kernel");
        for (const auto& [name, file] : step.values.find(key::input).value_or(NamedImages()))
            plan.reads(file.path, "the kernel's source " + name);
    }
    return plan;
}

void Recipe::readInputs(ImageOpener open) {
    within.read(open);
    for (Step& step : chain.row) {
        std::optional<NamedImages> images = step.values.find(key::input);
        if (!images)
            continue;
        for (auto& [name, file] : *images) {
            if (!file.image.empty())
                continue;
            const Source source = Document::read(file.path, {.channel = channel, .noData = {false}}, open).source;
            file.image = source.image;
            file.colours = source.coloursOfGrey();
        }
        step.values.set(key::input, *images);
    }
}

Reference truthOf(const Document& page, Connectivity connectivity) {
    const Labels labels = labelsIn(page.decoded, page.path);
    const auto truth = std::make_shared<const Truth>(Truth::of(labels.values, labels.noDataMask, connectivity));
    return {.image = truth->mask,
            .from = Reference::From::Truth,
            .path = page.path,
            .pages = page.decoded.pages,
            .truth = truth};
}

void requireTruthFor(const Document& document, int pages) {
    if (pages > 1 && pages != document.decoded.pages)
        throw Error("the truth has " + counted(pages, "page") + ", and " + document.title() + " has " +
                    std::to_string(document.decoded.pages) +
                    (document.decoded.hasChannelPlanes && document.decoded.channel == 0
                         ? " in all its channels. Choose one"
                         : ""));
}

Reference readReference(const Path& path, ImageOpener open, int page) {
    const Document document = Document::read(path, {.page = page, .channel = Channel::All, .noData = {false}}, open);
    return {.image = document.source.image, .path = path, .pages = document.decoded.pages};
}

} // namespace umatscope
