// Which of a kernel's pointers are sources, results, weights and buffers, and which pictures the images hold.

#include "engine/base/Text.h"
#include "engine/platform/Error.h"
#include "engine/userkernel/binding/Binder.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;
using Form = BoundArgument::Form;
using Space = KernelParameter::Space;

class RoleBinder {
public:
    explicit RoleBinder(Binder& binder) : m_binder(binder), m_survey(binder.survey), m_bound(binder.pass.arguments) {}

    void bind() {
        for (std::size_t i = 0; i < m_bound.size(); ++i) {
            const KernelParameter& parameter = m_binder.parameter(i);
            if (parameter.type == "sampler_t")
                m_bound[i].gets = Gets::Sampler;
            else if (parameter.isImageObject() && parameter.type != "image2d_t")
                m_binder.refuse(i, "an image has two dimensions", "read_only image2d_t " + parameter.name);
            else if (parameter.isImageObject())
                m_bound[i].gets = parameter.isConst ? Gets::Source : Gets::Result;
            else if (parameter.isPointer() && !m_bound[i].isIndirect)
                m_bound[i].gets = roleOf(i);
        }
        keepArraysApart();
        settleDoubtfulOnes();
        findPlanes(Gets::Source);
        findPlanes(Gets::Result);
        assignSources();
        assignResults();
        if (m_binder.placesOf(Gets::Result).empty() && m_binder.placesOf(Gets::Buffer).empty())
            throw Error(
                fmt::format("the kernel has no result, since {} writes to none of its pointers. This form works:\n"
                            "__kernel void name(__global const uchar* in, __global uchar* out, int width, int height)",
                            m_binder.kernel.entry));
        if (pinWeights())
            m_survey.repeat();
    }

private:
    const Footprint& footprintOf(std::size_t index) const { return m_survey.footprintOf(m_bound[index].name); }
    bool isReadOnly(std::size_t index) const {
        const KernelParameter& pointer = m_binder.parameter(index);
        return pointer.isConst || pointer.space == Space::Constant ||
               (footprintOf(index).reads.isInText && !footprintOf(index).writes.isInText);
    }

    Gets roleOf(std::size_t index) const {
        const KernelParameter& pointer = m_binder.parameter(index);
        if (pointer.space == Space::Local)
            return Gets::Local;
        if (m_binder.declared.binds.contains(pointer.name))
            return m_binder.declared.binds.at(pointer.name).front() == "result" ? Gets::Result : Gets::Source;
        if (m_binder.directives.buffers.contains(pointer.name) || m_binder.history.buffers.contains(pointer.name))
            return Gets::Buffer;
        if (std::ranges::count(m_binder.plan.tables, pointer.name, &KernelTable::name) > 0)
            return Gets::Table;
        if (m_bound[index].form == Form::Stepped)
            return isReadOnly(index) || (lowered(pointer.name).starts_with("src") && hasOtherStepped(index))
                       ? Gets::Source
                       : Gets::Result;
        return roleByUse(index);
    }

    Gets roleByUse(std::size_t index) const {
        const KernelParameter& pointer = m_binder.parameter(index);
        const Footprint& footprint = footprintOf(index);
        const bool isUnused = !footprint.main().isInText;
        const bool isLost = !isUnused && !footprint.main().isKnown() && !footprint.followsPixels;
        const bool counts =
            footprint.isAtomic || (footprint.followsPixels && footprint.isReadFirst && footprint.writes.isInText);
        const bool walks = m_survey.moves(pointer.name) && !counts;
        if (isReadOnly(index))
            return walks || (isLost && !namesWeights(pointer.name) && pointer.space != Space::Constant) ? Gets::Source
                   : isUnused                                                                           ? Gets::Buffer
                                                                                                        : Gets::Weights;
        return (walks || (isLost && !footprint.isAtomic)) && !sumsRows(index) ? Gets::Result : Gets::Buffer;
    }

    bool hasOtherStepped(std::size_t index) const {
        return std::ranges::any_of(m_bound,
                                   [&](const BoundArgument& each) {
                                       return &each != &m_bound[index] &&
                                              (each.form == Form::Stepped || each.type.starts_with("image"));
                                   }) ||
               !footprintOf(index).writes.isInText;
    }

    /// Whether each work-item goes through a row or a column of another buffer, and leaves one number in this one.
    bool sumsRows(std::size_t index) const {
        const std::optional<Indexing> own = m_binder.indexingOf(index);
        for (std::size_t other = 0; own && own->span == Indexing::Span::Pixels && other < m_bound.size(); ++other) {
            const Reach& reach = footprintOf(other).reads;
            if (m_survey.trace().dimensions == 1 && other != index && reach.isKnown() &&
                m_binder.indexingOf(other).value_or(Indexing()).span == Indexing::Span::Row)
                return true;
        }
        return false;
    }

    /// A pass that reads only earlier buffers makes another one for a later pass, such as a table from a histogram.
    void keepArraysApart() {
        const PassHistory& history = m_binder.history;
        const bool readsBuffer = std::ranges::any_of(
            m_bound, [&](const BoundArgument& each) { return history.buffers.contains(each.name); });
        for (const std::size_t index : m_binder.placesOf(Gets::Result)) {
            BoundArgument& array = m_bound[index];
            if (readsBuffer && m_binder.placesOf(Gets::Source).empty() && array.isGuessed &&
                array.form == Form::Packed && !footprintOf(index).isReadFirst && m_survey.trace().dimensions == 1 &&
                history.namesToCome.contains(array.name) && !m_binder.parameter(index).isImageObject())
                array.gets = Gets::Buffer;
        }
    }

    /// A pass takes the step's own image once more if it calls that as the first did, and the latest result is for a
    /// later pass.
    bool runsBeside(const BoundArgument& source, const BoundArgument* first) const {
        const BoundArgument* latest = first != nullptr ? m_binder.plan.passes.back().result() : nullptr;
        return latest != nullptr && source.name == first->name && source.type == first->type && source.isGuessed &&
               !namesResult(latest->name) && m_binder.history.namesToCome.contains(latest->name) &&
               std::ranges::count(m_bound, latest->name, &BoundArgument::name) == 0;
    }

    /// Where the dry run has shown no source or no result, the names and the order tell them.
    void settleDoubtfulOnes() {
        const auto promote = [&](Gets gets, const std::function<bool(std::size_t)>& suits) {
            for (std::size_t i = 0; i < m_bound.size() && m_binder.placesOf(gets).empty(); ++i) {
                const bool isOpen = m_bound[i].gets == Gets::Weights || m_bound[i].gets == Gets::Buffer;
                if (isOpen && m_bound[i].isGuessed && !m_binder.history.buffers.contains(m_bound[i].name) && suits(i))
                    m_bound[i].gets = gets;
            }
        };
        const bool isInPlace = std::ranges::any_of(m_binder.placesOf(Gets::Result), [this](std::size_t i) {
            return footprintOf(i).isReadFirst && !namesResult(m_bound[i].name);
        });
        promote(Gets::Source, [&](std::size_t i) { return namesSource(m_bound[i].name); });
        promote(Gets::Source,
                [&](std::size_t i) { return !isInPlace && isReadOnly(i) && !namesWeights(m_bound[i].name); });
        const auto mayBeResult = [this](std::size_t i) {
            const Footprint& footprint = footprintOf(i);
            return !isReadOnly(i) && !footprint.isAtomic && !footprint.followsPixels && !footprint.main().isKnown();
        };
        promote(Gets::Result, [&](std::size_t i) { return mayBeResult(i) && namesResult(m_bound[i].name); });
        promote(Gets::Result, [&](std::size_t i) {
            return mayBeResult(i) && m_survey.trace().pointers.empty() && m_binder.parameter(i).type.ends_with("char");
        });
    }

    void findPlanes(Gets gets) {
        const std::vector<std::size_t> images = m_binder.placesOf(gets);
        for (std::size_t first = 0; first + 3 <= images.size(); ++first) {
            std::array planes{images[first], images[first + 1], images[first + 2]};
            for (bool goesOn = true; goesOn; goesOn = std::ranges::next_permutation(planes).found) {
                if (!nameColours(m_bound[planes[0]].name, m_bound[planes[1]].name, m_bound[planes[2]].name))
                    continue;
                for (int colour = 0; colour < 3; ++colour)
                    m_bound[planes.at(colour)].format.plane = colour;
                return;
            }
        }
    }

    std::optional<std::string> declaredPictureOf(std::size_t index) const {
        const auto line = m_binder.declared.binds.find(m_bound[index].name);
        if (line == m_binder.declared.binds.end() || line->second.front() == "source")
            return std::nullopt;
        const std::vector<BoundPass>& passes = m_binder.plan.passes;
        const auto maker = std::find_if(passes.rbegin(), passes.rend(),
                                        [&](const BoundPass& each) { return each.entry == line->second.front(); });
        if (maker == passes.rend() && line->second.front() != "image")
            m_binder.refuse(index, "the pass " + line->second.front() + " has not run before this one",
                            "// umat: bind " + line->first + " = image");
        return maker != passes.rend() ? maker->picture : "";
    }

    /// A source takes the earlier result of its name. Of the others the first takes the latest picture, and the rest
    /// take the step's input in a later pass, and are further sources in the first.
    void assignSources() {
        const PassHistory& history = m_binder.history;
        std::vector<std::size_t> sources = m_binder.placesOf(Gets::Source);
        std::ranges::stable_partition(sources, [&](std::size_t i) {
            return history.pictures.contains(m_bound[i].name) || !m_bound[i].isGuessed;
        });
        const BoundArgument* first = m_binder.plan.passes.empty() ? nullptr : m_binder.plan.passes.front().source();
        std::ranges::stable_partition(
            sources, [&](std::size_t i) { return first == nullptr || m_bound[i].name != first->name; });
        bool isLatestTaken = false;
        for (const std::size_t index : sources) {
            BoundArgument& source = m_bound[index];
            const bool isGiven = m_binder.plan.inputs.contains(source.name);
            if (const std::optional<std::string> declared = declaredPictureOf(index))
                source.picture = *declared;
            else if (!isGiven && history.pictures.contains(source.name))
                source.picture = history.pictures.at(source.name);
            else if (!isGiven && runsBeside(source, first))
                source.picture.clear();
            else if (!isGiven && (!isLatestTaken || source.format.plane))
                source.picture = history.latest;
            else if (isGiven || history.latest.empty())
                std::tie(source.gets, source.picture) = std::tuple(Gets::Further, source.name);
            else if (first == nullptr || first->name != source.name)
                m_binder.plan.doubts.push_back(
                    fmt::format("The source {0} of the pass {1} gets the step's own image. The line \"// umat: bind "
                                "{0} = {2}\" above a pass gives "
                                "it the result of {2}, and \"// umat: bind {0} = image\" that image.",
                                source.name, m_binder.pass.entry, m_binder.plan.passes.front().entry));
            isLatestTaken = isLatestTaken || source.picture == history.latest;
        }
    }

    /// Without a source, a result that is read or drawn on starts as a copy of the latest picture.
    void assignResults() {
        const std::vector<std::size_t> results = m_binder.placesOf(Gets::Result);
        const bool hasSource = !m_binder.placesOf(Gets::Source).empty();
        std::pair<int, std::string> main{0, m_binder.history.latest};
        for (const std::size_t index : results) {
            BoundArgument& result = m_bound[index];
            result.picture =
                fmt::format("{} {}", m_binder.plan.passes.size() + 1, result.format.plane ? "colours" : result.name);
            const bool isPacked = result.form == Form::Packed && !m_binder.parameter(index).isImageObject();
            const bool isDrawnOn =
                isPacked && results.size() == 1 && !namesResult(result.name) && footprintOf(index).writes.isInText;
            result.isInPlace = !hasSource && (footprintOf(index).isReadFirst || isDrawnOn) &&
                               (index == results.front() || result.format.plane);
            result.startsAsZeros = !result.isInPlace && isPacked && footprintOf(index).isReadFirst;
            result.original = result.isInPlace ? m_binder.history.latest : "";
            const int rank = !result.isGuessed ? 4 : result.isInPlace ? 1 : namesResult(result.name) ? 3 : 2;
            main = rank > main.first ? std::pair(rank, result.picture) : main;
        }
        for (const std::size_t index : results)
            m_binder.history.pictures[m_bound[index].name] = m_bound[index].picture;
        m_binder.pass.picture = main.second;
    }

    /// Later dry runs must not take weights for pixels. An array of which only one entry is read gets a slider.
    bool pinWeights() {
        bool hasAny = false;
        for (std::size_t i = 0; i < m_bound.size(); ++i) {
            if (m_bound[i].gets != Gets::Weights && m_bound[i].gets != Gets::Table && m_bound[i].gets != Gets::Buffer)
                continue;
            const ValueType type = m_binder.parameter(i).element();
            if (type.scalar == nullptr || !m_binder.parameter(i).members.empty())
                m_binder.refuse(i, "an array holds numbers, such as ints or floats",
                                "__global float* " + m_bound[i].name);
            const Reach& reads = footprintOf(i).reads;
            if (m_bound[i].gets == Gets::Weights && reads.isKnown() && reads.end == static_cast<double>(type.bytes()) &&
                reads.first == 0)
                std::tie(m_bound[i].gets, m_bound[i].isIndirect) = std::tuple(Gets::Sliders, true);
            m_survey.fixed[m_bound[i].name] = m_bound[i].isIndirect ? 3 : NAN;
            hasAny = true;
        }
        return hasAny;
    }

    Binder& m_binder;
    Survey& m_survey;
    std::vector<BoundArgument>& m_bound;
};

} // namespace

void Binder::bindRoles() {
    RoleBinder(*this).bind();
}

} // namespace umatscope
