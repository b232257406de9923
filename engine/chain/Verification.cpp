// The part of an Evaluation that compares its outputs with the host version or with a reference.

#include "engine/chain/Evaluation.h"
#include "engine/chain/ValidPixels.h"
#include "engine/devices/PlaneSamples.h"
#include "engine/ops/nodata/NoDataMask.h"
#include "engine/platform/Error.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

bool areAlike(std::span<const Column> columns, const std::vector<double>& found, const std::vector<double>& expected) {
    double largestSample = 0;
    for (std::size_t i = 0; i < columns.size(); ++i)
        largestSample = columns[i].decimals < 0 ? std::max(largestSample, std::abs(expected[i])) : largestSample;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const bool isSame = found[i] == expected[i] || (std::isnan(found[i]) && std::isnan(expected[i]));
        const bool isNear = std::abs(found[i] - expected[i]) <= columns[i].tolerance * largestSample;
        if (!isSame && !isNear)
            return false;
    }
    return true;
}

} // namespace

std::size_t Evaluation::countWrong(std::size_t step) {
    const Operands& operands = m_operands.at(step);
    const auto [operation, values, isOn, isOpen] =
        heldAt(m_planes.at(step)->shape().depth, m_report.steps.at(step).step);
    const Image& input = (operands.input ? operands.input : m_planes.at(step))->onHost();
    const Image& output = (operands.output ? operands.output : m_planes.at(step + 1))->onHost();
    if (operation->countWrong != nullptr)
        return operation->countWrong(input, values, output);
    return countDifferences(output,
                            operation->onHost({.src = input,
                                               .values = values,
                                               .other = operands.other ? operands.other->onHost() : Image(),
                                               .maskValue = step > 0 ? m_report.steps[step - 1].gave.maskValue : 0,
                                               .measurand = m_request.source.measurand}));
}

Difference Evaluation::differenceFromHost(std::size_t step) {
    const Step& ran = m_report.steps.at(step).step;
    const auto validPartOf = [noDataMask = m_planes.at(step)->noDataOnHost()](const Image& image) {
        return noDataMask.empty() ? image : hostStamp(image, noDataMask, 0, image.depth());
    };
    return differenceOf(validPartOf(m_planes.at(step + 1)->onHost()),
                        validPartOf(ran.operation->onHost({m_planes.at(step)->onHost(), ran.values})),
                        m_request.tolerance);
}

Difference Evaluation::differenceFromReference() {
    const std::shared_ptr<Plane>& reference = m_made[Picture::Reference];
    if (!reference) {
        const auto text = [](const Shape& shape) {
            return fmt::format("{} x {} {} with {} channel{}", shape.width, shape.height, name(shape.depth),
                               shape.channels, shape.channels == 1 ? "" : "s");
        };
        throw Error(fmt::format("the reference is {}, and the result {}", text(m_request.reference.image.shape()),
                                text(m_planes.back()->shape())));
    }
    return differenceOf(m_planes.back()->onHost(), reference->onHost(), m_request.tolerance);
}

void Evaluation::verifyChoice(std::size_t step) {
    const auto& [operation, values, isOn, isOpen] = m_report.steps.at(step).step;
    Plane onHost(m_planes.at(step)->onHost());
    onHost.noDataMask = m_planes.at(step)->noDataMask;
    PlaneSamples samples(*m_host, *m_recorder, onHost, values);
    if (samples.histogram() != m_report.histogram->histogram)
        throw Error("the histogram differs from the host version");
    const Value expected =
        (m_request.chosen ? *m_request.chosen : operation->choose(samples, values)).values[operation->chooses];
    if (const Value& found = selector().values[operation->chooses]; found != expected) {
        throw Error(fmt::format("{} is {}, where the host version chooses {}", operation->chooses, valueText(found),
                                valueText(expected)));
    }
}

void Evaluation::verifyObjects() {
    const std::shared_ptr<const Table> expected = runOnObjects(*m_host, m_report.steps.back().step).found.table;
    if (m_objects->size != expected->size)
        throw Error(
            fmt::format("there are {} objects, where the host version finds {}", m_objects->size, expected->size));
    for (std::size_t row = 0; row < expected->size; ++row) {
        if (!areAlike(expected->columns, m_objects->row(row), expected->row(row)))
            throw Error(fmt::format("object {} has other measures than in the host version", row + 1));
    }
}

std::size_t Evaluation::verify() {
    if (m_objects)
        verifyObjects();
    std::size_t wrong = 0;
    for (std::size_t step = 0; step < m_report.steps.size(); ++step) {
        const Operation& operation = *m_report.steps[step].step.operation;
        if (operation.stage == Stage::Choose)
            verifyChoice(step);
        else if (operation.givesImage() && operation.hasHostVersion() &&
                 (!m_request.reference || m_request.reference.truth || !operation.comparesWithHost))
            wrong += operation.comparesWithHost ? differenceFromHost(step).pixels : countWrong(step);
    }
    return wrong;
}

bool isComparable(const Evaluation& evaluation) {
    const Reference& reference = evaluation.request().reference;
    return !reference.truth && (reference || evaluation.report().comparesWithHost());
}

Comparison compare(Evaluation& evaluation) {
    if (const Reference& reference = evaluation.request().reference)
        return {evaluation.differenceFromReference(), reference.from};
    return {evaluation.differenceFromHost(evaluation.report().selectorIndex())};
}

} // namespace umatscope
