// Which of a kernel's numbers are sizes, steps and offsets. Their names tell it first, and then their use.

#include "engine/base/Text.h"
#include "engine/userkernel/binding/Binder.h"

#include <fmt/format.h>

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;
using Space = KernelParameter::Space;

bool isSide(Meaning meaning) {
    return meaning == Meaning::Width || meaning == Meaning::Height;
}

class NumberBinder {
public:
    explicit NumberBinder(Binder& binder)
        : m_binder(binder), m_survey(binder.survey), m_meanings(binder.survey.meanings),
          m_bound(binder.pass.arguments) {}

    void bind() {
        for (std::size_t i = 0; i < m_meanings.size(); ++i)
            bindDeclared(i);
        std::vector<std::size_t> stepped;
        for (std::size_t i = 0; i < m_bound.size(); ++i) {
            if (mayHaveStep(i))
                stepped.push_back(i);
        }
        // Without a step, the two ints after a pointer are open to other meanings.
        for (std::size_t before = SIZE_MAX; std::exchange(before, stepped.size()) != stepped.size();) {
            assume(stepped);
            std::erase_if(stepped, [this](std::size_t image) { return !followsStep(image); });
        }
        if (!m_hasPlacedSizes) {
            forgetSecondSides();
            bindByUse();
            bindCount();
        }
        for (const std::size_t image : stepped)
            bindStep(image);
        turnIfRowsHaveTheHeight();
        for (std::size_t i = 0; i < m_bound.size(); ++i) {
            if (m_meanings[i] != Meaning::None && m_bound[i].gets == Gets::Sliders) {
                m_bound[i].gets = Gets::Formula;
                m_bound[i].isIndirect = parameter(i).isPointer();
                m_binder.history.meanings[m_bound[i].name] = m_meanings[i];
            }
        }
    }

private:
    const KernelParameter& parameter(std::size_t index) const { return m_binder.parameter(index); }
    Meaning named(std::size_t index) const {
        return meaningOf(m_bound[index].name, parameter(index).element().lanes > 1);
    }
    bool has(Meaning meaning) const { return std::ranges::count(m_meanings, meaning) > 0; }
    bool isCompared(std::size_t index) const { return m_survey.trace().comparedWith.contains(m_bound[index].name); }

    void bindDeclared(std::size_t index) {
        const KernelParameter& own = parameter(index);
        BoundArgument& argument = m_bound.emplace_back(BoundArgument{own.name, Gets::Sliders, own.type});
        const bool isNumber = own.space == Space::Private && !own.isImageObject() && own.type != "sampler_t";
        if (isNumber && own.element().scalar == nullptr)
            m_binder.refuse(index, "sliders set numbers, such as an int, a float or a float4", "float " + own.name);
        const auto bound = m_binder.declared.binds.find(own.name);
        argument.isGuessed = bound == m_binder.declared.binds.end() &&
                             !m_binder.directives.buffers.contains(own.name) &&
                             std::ranges::count(m_binder.plan.tables, own.name, &KernelTable::name) == 0 &&
                             std::ranges::count(m_binder.directives.parameters, own.name, &Parameter::name) == 0;
        if (bound == m_binder.declared.binds.end())
            return;
        const std::vector<std::string>& formulas = bound->second;
        const bool isImage = isAmong(formulas.front(), {"source", "result"}) ||
                             (!isNumber && (formulas.front() == "image" ||
                                            std::ranges::count(m_binder.plan.entries, formulas.front()) > 0));
        if (isImage ? isNumber : !isNumber && (!own.isPointer() || own.element().scalar == nullptr))
            m_binder.refuse(index, isImage ? "it is a number" : "it is no number",
                            fmt::format("// umat: bind {} = {}", own.name, isImage ? "width" : "source"));
        argument.isIndirect = !isImage && own.isPointer();
        if (isImage || formulas.front() == "slider")
            return;
        if (formulas.size() != 1 && formulas.size() != own.element().lanes)
            m_binder.refuse(index, "it has " + counted(own.element().lanes, "lane"),
                            "// umat: bind " + own.name + " = width");
        argument.gets = Gets::Formula;
        argument.formulas = formulas;
        const Variables sizes{{"width", {Survey::width}}, {"height", {Survey::height}}, {"channels", {3}}};
        for (std::size_t lane = 0; lane < own.element().lanes; ++lane) {
            if (const std::optional<Number> number = evaluate(formulas[lane % formulas.size()], sizes))
                m_survey.fixed[laneName(own.name, lane, own.element().lanes)] = number->value;
        }
    }

    /// A number for which neither a line nor the user has given a value.
    bool isFree(std::size_t index) const {
        return index < m_bound.size() && m_bound[index].isGuessed && parameter(index).element().scalar != nullptr &&
               !m_binder.plan.values.contains(m_bound[index].name) && m_meanings[index] == Meaning::None;
    }
    bool isFreeInt(std::size_t index) const {
        return isFree(index) && parameter(index).space == Space::Private && parameter(index).element().lanes == 1 &&
               parameter(index).element().scalar->isWhole && parameter(index).element().scalar->bytes > 1;
    }

    bool isImageCandidate(std::size_t index) const {
        return parameter(index).isPointer() && parameter(index).space != Space::Local && !m_bound[index].isIndirect &&
               m_meanings[index] == Meaning::None &&
               (m_bound[index].isGuessed || m_binder.declared.binds.contains(m_bound[index].name));
    }

    bool mayHaveStep(std::size_t image) const {
        const auto mayBe = [&](std::size_t index, Meaning meaning) {
            return isFreeInt(index) && isAmong(parameter(index).type, {"int", "uint"}) &&
                   (named(index) == meaning || named(index) == Meaning::None);
        };
        return isImageCandidate(image) && mayBe(image + 1, Meaning::Pitch) && mayBe(image + 2, Meaning::Offset);
    }

    void assume(const std::vector<std::size_t>& stepped) {
        std::ranges::fill(m_meanings, Meaning::None);
        for (const std::size_t image : stepped) {
            m_meanings[image + 1] = Meaning::Pitch;
            m_meanings[image + 2] = Meaning::Offset;
        }
        // Where the names of one pair say so, two ints after the other image are parameters.
        m_hasPlacedSizes = false;
        for (const bool needsNames : {true, false}) {
            for (const std::size_t image : stepped) {
                if (needsNames || !m_hasPlacedSizes)
                    placeSizes(image, needsNames);
            }
        }
        for (std::size_t i = 0; i < m_bound.size() && !m_hasPlacedSizes; ++i)
            m_meanings[i] = isFree(i) && suits(i, named(i)) ? named(i) : m_meanings[i];
        m_survey.repeat();
        if (forgetIdleNames(stepped))
            m_survey.repeat();
    }

    void placeSizes(std::size_t image, bool needsNames) {
        const std::size_t first = image + 3;
        if (!isFreeInt(first) || !isFreeInt(first + 1) ||
            (needsNames && (!isSide(named(first)) || !isSide(named(first + 1)) || named(first) == named(first + 1))))
            return;
        const bool isSwapped = named(first) == Meaning::Width || named(first + 1) == Meaning::Height;
        m_meanings[first] = isSwapped ? Meaning::Width : Meaning::Height;
        m_meanings[first + 1] = isSwapped ? Meaning::Height : Meaning::Width;
        m_bound[first].owner = m_bound[first + 1].owner = image;
        m_hasPlacedSizes = true;
    }

    bool readsOnlyFirstEntry(std::size_t pointer) const {
        Survey plain = m_survey;
        plain.repeat();
        const Footprint& footprint = plain.footprintOf(m_bound[pointer].name);
        return !footprint.writes.isInText && footprint.reads.isKnown() && footprint.reads.end <= footprint.widest;
    }

    bool suits(std::size_t index, Meaning meaning) const {
        const ValueType type = parameter(index).element();
        const bool isSpelledOut = isSide(meaning) && m_bound[index].name.size() > 3;
        if (parameter(index).space != Space::Private)
            return (isSpelledOut || meaning == Meaning::Count) && type.scalar->isWhole && type.scalar->bytes >= 4 &&
                   type.lanes == 1 && readsOnlyFirstEntry(index);
        return meaning == Meaning::Size ? type.lanes == 2 : type.scalar->isWhole || isSpelledOut;
    }

    /// A "step" or an "offset" that moves no image is a parameter. Tells whether there was one.
    bool forgetIdleNames(const std::vector<std::size_t>& stepped) {
        bool hasForgotten = false;
        for (std::size_t i = 0; i < m_bound.size(); ++i) {
            const bool isOfStepped = std::ranges::count(stepped, i - 1) + std::ranges::count(stepped, i - 2) > 0;
            if (isOfStepped || (m_meanings[i] != Meaning::Pitch && m_meanings[i] != Meaning::Offset))
                continue;
            const bool isPitch = m_meanings[i] == Meaning::Pitch;
            if (isPitch ? pitchesRows(i) : has(Meaning::Pitch) && movesAnImage(i))
                continue;
            m_meanings[i] = Meaning::None;
            hasForgotten = true;
        }
        return hasForgotten;
    }

    bool pitchesRows(std::size_t pitch) const {
        bool isLost = false;
        for (std::size_t i = 0; i < m_bound.size(); ++i) {
            const std::optional<Indexing> indexing = isImageCandidate(i) ? m_binder.indexingOf(i) : std::nullopt;
            if (indexing && indexing->pitch == pitch)
                return true;
            isLost = isLost || (isImageCandidate(i) && (!indexing || m_survey.trace().dimensions == 1));
        }
        return isLost && lowered(m_bound[pitch].name) != "step";
    }

    bool movesAnImage(std::size_t offset) const {
        const DryTrace moved = m_survey.traceWith([&](DryLaunch& launch) { launch.values[m_bound[offset].name] = 64; });
        return std::ranges::any_of(moved.pointers,
                                   [&](const auto& each) { return m_survey.shiftIn(moved, each.first) > 0; });
    }

    bool followsStep(std::size_t image) const {
        if (named(image + 1) == Meaning::Pitch && named(image + 2) == Meaning::Offset)
            return true;
        for (std::size_t other = 0; other < m_bound.size(); ++other) {
            const std::optional<Indexing> indexing =
                isImageCandidate(other) ? m_binder.indexingOf(other) : std::nullopt;
            if (indexing && (indexing->pitch == image + 1) != (other == image) &&
                (other == image || !mayHaveStepNow(other)))
                return false;
        }
        const bool isArray =
            m_survey.footprintOf(m_bound[image].name).main().isKnown() && !m_survey.moves(m_bound[image].name);
        return !isArray && !isCompared(image + 1) && !isCompared(image + 2) &&
               (m_bound[image + 2].name.size() <= 2 || m_survey.trace().pointers.empty() || movesAnImage(image + 2));
    }

    bool mayHaveStepNow(std::size_t image) const {
        return image + 2 < m_bound.size() && m_meanings[image + 1] == Meaning::Pitch &&
               m_meanings[image + 2] == Meaning::Offset;
    }

    /// A step that counts elements and not bytes is a pitch of packed rows.
    void bindStep(std::size_t image) {
        const std::optional<Indexing> indexing = m_binder.indexingOf(image);
        const ScalarType* scalar = parameter(image).element().scalar;
        if (indexing && scalar != nullptr && parameter(image).element().bytes() > 1 &&
            indexing->pitchUnit == parameter(image).element().bytes() && m_binder.declared.item.empty())
            return;
        m_bound[image].form = BoundArgument::Form::Stepped;
        m_bound[image + 1].gets = Gets::Step;
        m_bound[image + 2].gets = Gets::Offset;
        m_bound[image + 1].owner = m_bound[image + 2].owner = image;
    }

    bool hasRowsOfTheWidth() const {
        for (std::size_t i = 0; i < m_bound.size(); ++i) {
            const std::optional<Indexing> indexing = isImageCandidate(i) ? m_binder.indexingOf(i) : std::nullopt;
            if (indexing && indexing->rowLength == Survey::width &&
                (m_survey.trace().dimensions > 1 || indexing->span != Indexing::Span::Pixels))
                return true;
        }
        return false;
    }

    /// Whether the distance between neighbouring pixels of an image is that argument's value.
    bool spreadsPixels(std::size_t index) const {
        const double value = m_survey.launch().values.at(m_bound[index].name);
        const DryTrace more =
            m_survey.traceWith([&](DryLaunch& launch) { launch.values[m_bound[index].name] = 2 * value; });
        return std::ranges::any_of(more.pointers, [&](const auto& each) {
            const double first = m_survey.footprintOf(each.first).main().first;
            return first > 20 && each.second.main().first == 2 * first;
        });
    }

    /// Keeps those meanings if the kernel then passes the test.
    bool tryMeanings(std::vector<Meaning> tried, const std::function<bool()>& test) {
        const std::vector<Meaning> before = std::exchange(m_meanings, std::move(tried));
        m_survey.repeat();
        if (test())
            return true;
        m_meanings = before;
        m_survey.repeat();
        return false;
    }

    /// The width is what gives the rows their length, and any other size is what keeps a work-item from working.
    void bindByUse() {
        for (std::size_t i = 0;
             i < m_bound.size() && !has(Meaning::Width) && !has(Meaning::Size) && !hasRowsOfTheWidth(); ++i) {
            std::vector<Meaning> tried = m_meanings;
            tried[i] = Meaning::Width;
            if (isFreeInt(i))
                tryMeanings(tried, [this] { return hasRowsOfTheWidth(); });
        }
        for (std::size_t i = 0; i < m_bound.size() && !has(Meaning::Channels); ++i) {
            if (isFreeInt(i) && mayNameChannels(m_bound[i].name) &&
                (m_survey.trace().dimensions == 3 || spreadsPixels(i))) {
                m_meanings[i] = Meaning::Channels;
                m_survey.repeat();
            }
        }
        // First one argument alone may be the limit, and then all that are compared with the work-item's place.
        std::vector<Meaning> all = m_meanings;
        const auto works = [this] { return Survey::works(m_survey.trace()); };
        for (std::size_t i = 0; i < m_bound.size() && !works(); ++i) {
            std::vector<Meaning> one = m_meanings;
            if (isFreeInt(i))
                one[i] = all[i] = limitMeaning(i, all);
            if (one != m_meanings)
                tryMeanings(one, works);
        }
        if (!works() && all != m_meanings)
            tryMeanings(all, works);
    }

    /// Beside a surer name, one such as "rectWidth" is a parameter, unless the images' rows or the bounds depend on it.
    void forgetSecondSides() {
        for (std::size_t i = 0; i < m_bound.size(); ++i) {
            std::optional<std::size_t> surer;
            for (std::size_t other = 0; other < m_bound.size() && isSide(m_meanings[i]); ++other) {
                const std::string& name = m_bound[other].name;
                if (m_meanings[other] == m_meanings[i] && certaintyOfSide(name) > certaintyOfSide(m_bound[i].name) &&
                    !namesSource(name) && !namesResult(name))
                    surer = other;
            }
            if (!surer)
                continue;
            const Survey before = m_survey;
            std::vector<Meaning> tried = m_meanings;
            tried[i] = Meaning::None;
            tryMeanings(tried, [&] {
                return (Survey::works(m_survey.trace()) || isCompared(*surer)) &&
                       std::ranges::all_of(before.trace().pointers, [&](const auto& each) {
                           const auto rows = [&](const Survey& survey) {
                               return std::max(survey.strideOf(each.first, 0), survey.strideOf(each.first, 1));
                           };
                           return !(rows(before) > 0) || rows(before) == rows(m_survey);
                       });
            });
        }
    }

    /// In a launch with one axis, a count lets a work-item get further than a small number does. Passes share it by
    /// name.
    void bindCount() {
        const auto reached = [this] {
            return std::ranges::count_if(m_survey.trace().pointers,
                                         [](const auto& each) { return each.second.main().isReached; });
        };
        for (std::size_t i = 0; i < m_bound.size(); ++i) {
            const auto earlier = m_binder.history.meanings.find(m_bound[i].name);
            const bool wasCount = earlier != m_binder.history.meanings.end() && earlier->second == Meaning::Count;
            std::vector<Meaning> tried = m_meanings;
            tried[i] = Meaning::Count;
            if (isFreeInt(i) && mayNameCount(m_bound[i].name) && (wasCount || m_survey.trace().dimensions == 1))
                tryMeanings(tried, [&, before = reached()] { return wasCount || reached() > before; });
        }
    }

    Meaning limitMeaning(std::size_t index, const std::vector<Meaning>& known) const {
        const bool growsAcross = m_survey.growthOf(m_bound[index].name, 0) > 0;
        const bool growsDown = m_survey.growthOf(m_bound[index].name, 1) > 0;
        if (!growsAcross && !growsDown)
            return Meaning::None;
        if (m_survey.trace().dimensions == 1 || (growsAcross && growsDown))
            return Meaning::Count;
        const auto lacks = [&](Meaning side) {
            return std::ranges::count(known, side) + std::ranges::count(known, Meaning::Size) == 0;
        };
        // With both sides known, a further limit is a parameter, such as the place of a divider.
        return growsAcross && lacks(Meaning::Width) ? Meaning::Width
               : lacks(Meaning::Height)             ? Meaning::Height
                                                    : Meaning::None;
    }

    /// A kernel that multiplies by the height, or by the second global size, has its rows along the first axis.
    void turnIfRowsHaveTheHeight() {
        bool hasSuchRows = false;
        for (std::size_t i = 0; i < m_bound.size(); ++i) {
            const std::optional<Indexing> indexing = isImageCandidate(i) ? m_binder.indexingOf(i) : std::nullopt;
            hasSuchRows =
                hasSuchRows || (indexing && std::fmod(indexing->rowLength * indexing->channels, Survey::height) == 0);
        }
        if (!hasSuchRows || m_survey.trace().dimensions < 2 || hasRowsOfTheWidth())
            return;
        std::vector<Meaning> turned = m_meanings;
        for (Meaning& meaning : turned)
            meaning = meaning == Meaning::Width    ? Meaning::Height
                      : meaning == Meaning::Height ? Meaning::Width
                                                   : meaning;
        m_survey.isSwapped = true;
        const auto test = [this] { return m_survey.isSwapped = hasRowsOfTheWidth(); };
        if (!tryMeanings(m_meanings, test)) {
            m_survey.isSwapped = true;
            tryMeanings(turned, test);
        }
    }

    Binder& m_binder;
    Survey& m_survey;
    std::vector<Meaning>& m_meanings;
    std::vector<BoundArgument>& m_bound;
    /// Rows and columns follow an offset, as OpenCV passes them, so no other argument is a size.
    bool m_hasPlacedSizes = false;
};

} // namespace

void Binder::bindNumbers() {
    NumberBinder(*this).bind();
}

} // namespace umatscope
