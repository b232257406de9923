#include "engine/userkernel/binding/Binding.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"
#include "engine/userkernel/binding/Binder.h"
#include "engine/userkernel/source/Preprocessed.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;

/// A line for an argument that no pass has is most likely a typing mistake.
void doubtBinds(KernelPlan& plan, const Directives& directives) {
    const auto isArgument = [&](const std::string& name) {
        return std::ranges::any_of(plan.passes, [&](const BoundPass& pass) {
            return std::ranges::count(pass.arguments, name, &BoundArgument::name) > 0;
        });
    };
    for (const auto& [name, formulas] : directives.ofKernel(plan.passes.back().entry).binds) {
        if (!isArgument(name))
            plan.doubts.push_back(
                fmt::format("The line that binds {} has no effect, since no argument has that name.", name));
    }
}

/// A kernel from the middle of a file may be written for what the one above it leaves.
void doubtSinglePass(KernelPlan& plan, const Directives& directives, std::string_view text) {
    const BoundPass& pass = plan.passes.front();
    const std::vector<std::string> names = kernelNamesIn(tokensOf(text));
    const auto own = std::ranges::find(names, pass.entry);
    if (plan.passes.size() > 1 || own == names.begin() || own == names.end() || pass.source() == nullptr)
        return;
    const std::optional<Depth> above = directives.ofKernel(own[-1]).result.depth;
    if (above && above != pass.source()->format.depth && above != directives.ofKernel(*own).result.depth)
        plan.doubts.push_back(
            fmt::format("The kernel {0} gets an image of {2}, but {1} above it makes one of {3}. The line "
                        "\"// umat: passes {1}, {0}\" runs both.",
                        *own, own[-1], name(pass.source()->format.depth), name(*above)));
}

bool wantsColours(const BoundPass& pass) {
    return std::ranges::any_of(pass.arguments, [](const BoundArgument& each) {
        return each.takesPixels() && each.format.hasColours() &&
               (each.isInPlace ? each.original : each.picture).empty();
    });
}

} // namespace

void Binder::refuse(std::size_t index, const std::string& cause, const std::string& form) const {
    throw Error(fmt::format("cannot bind argument {}{}, \"{}{} {}\": {}. This form works:\n{}", index + 1,
                            plan.entries.size() > 1 ? " of " + kernel.entry : "", parameter(index).type,
                            parameter(index).isPointer() ? "*" : "", parameter(index).name, cause, form));
}

std::vector<std::size_t> Binder::placesOf(Gets gets) const {
    std::vector<std::size_t> places;
    for (std::size_t i = 0; i < pass.arguments.size(); ++i) {
        if (pass.arguments[i].gets == gets)
            places.push_back(i);
    }
    return places;
}

std::optional<Indexing> Binder::mainIndexing() const {
    for (const Gets gets : {Gets::Result, Gets::Source}) {
        for (const std::size_t image : placesOf(gets)) {
            if (const std::optional<Indexing> indexing = indexingOf(image))
                return indexing;
        }
    }
    return std::nullopt;
}

std::optional<std::string> Binder::fitted(const std::function<double(const Survey&)>& measure,
                                          const std::vector<std::string>& forms) const {
    Survey other = survey;
    std::array<Variables, 2> variables;
    for (const auto& [name, value] : survey.sliders()) {
        variables[0][name] = {value};
        // Each moves by another amount, so that two of one value can be told apart.
        variables[1][name] = {other.fixed[name] = value + 2 * static_cast<double>(1 + variables[1].size() % 3)};
    }
    other.repeat();
    const std::array measured{measure(survey), measure(other)};
    const auto gives = [&](const std::string& formula, const Variables& known, double wanted) {
        return evaluate(replaced(formula, "][", ") * ("), known).value_or(Number{NAN}).value == wanted;
    };
    for (const std::string& form : forms) {
        for (const auto& [first, unused] : survey.sliders()) {
            for (const auto& [second, ignored] : survey.sliders()) {
                std::string formula = fmt::format(fmt::runtime(form), first, second);
                if (gives('(' + formula + ')', variables[0], measured[0]) &&
                    gives('(' + formula + ')', variables[1], measured[1]))
                    return formula;
            }
        }
    }
    return std::nullopt;
}

KernelPlan boundPlan(KernelPlan plan, const std::vector<BuiltKernel>& kernels, std::string_view text,
                     const DeviceInfo& device) {
    const bool isThreshold = plan.kind == KernelPlan::Kind::Threshold;
    const Directives directives = Directives::of(isThreshold ? "" : text);
    std::set<std::string> kept;
    NamedNumbers defines;
    for (const Parameter& define : directives.parameters) {
        if (const auto value = numberIn(definedValue(define.name, plan.options).value_or(""));
            value && define.role != Role::Argument)
            defines[*kept.insert(define.name).first] = *value;
    }
    // A header that the host shares tells the two apart by this macro.
    BuildOptions options = plan.options;
    options.push_back("-D " + *kept.insert("__OPENCL_VERSION__").first + "=120");
    const Preprocessed expanded(isThreshold ? "" : text, options, kept);
    const Tokens lexemes = expanded.words();
    PassHistory history;
    for (const BuiltKernel& kernel : kernels) {
        history.isLastPass = &kernel == &kernels.back();
        history.namesToCome.clear();
        for (const BuiltKernel& later : std::span(kernels).subspan(plan.passes.size() + 1))
            std::ranges::transform(later.signature, std::inserter(history.namesToCome, history.namesToCome.end()),
                                   &KernelParameter::name);
        Binder binder{
            plan,   directives, directives.ofKernel(kernel.entry), kernel,
            device, history,    {lexemes, kernel, defines},        {.entry = kernel.entry, .limits = kernel.limits}};
        binder.bindNumbers();
        binder.bindRoles();
        binder.bindFormats();
        binder.bindRange();
        binder.bindArrays();
        plan.passes.push_back(std::move(binder.pass));
    }
    plan.result = plan.input();
    plan = plan.upTo(plan.passes.size() - 1);
    plan.takesColours = plan.colours.contains("") && std::ranges::any_of(plan.passes, wantsColours);
    for (auto& [picture, shape] : plan.inputs)
        shape = plan.takesColours && plan.colours.contains(picture) ? plan.colours.at(picture) : shape;
    doubtBinds(plan, directives);
    doubtSinglePass(plan, directives, text);
    return plan;
}

} // namespace umatscope
