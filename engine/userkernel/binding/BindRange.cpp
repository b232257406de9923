// The global and the local size of a pass, and the values of the arguments that describe its images.

#include "engine/base/Memory.h"
#include "engine/base/Text.h"
#include "engine/platform/Error.h"
#include "engine/userkernel/binding/Binder.h"
#include "engine/userkernel/binding/PassSizes.h"

#include <fmt/format.h>

#include <bit>
#include <numeric>

namespace umatscope {
namespace {

using Gets = BoundArgument::Gets;
using Form = BoundArgument::Form;

/// `divisor` is a number or the name of a define.
std::string dividedUpBy(const std::string& formula, const std::string& divisor) {
    const std::optional<double> number = numberIn(divisor);
    return number && *number >= 1 ? dividedUp(formula, static_cast<std::size_t>(*number))
                                  : fmt::format("({0} + {1} - 1) / {1}", formula, divisor);
}

class RangeBinder {
public:
    explicit RangeBinder(Binder& binder)
        : m_binder(binder), m_plan(binder.plan), m_pass(binder.pass), m_survey(binder.survey),
          m_indexing(binder.mainIndexing()), m_image(m_pass.result() != nullptr ? m_pass.result() : m_pass.source()) {}

    void bind() {
        bindGlobal();
        for (const std::size_t index : m_binder.placesOf(Gets::Formula)) {
            if (m_pass.arguments[index].formulas.empty())
                m_pass.arguments[index].formulas = split(formulaFor(index), ',');
        }
        m_pass.mindsGroups =
            std::ranges::count(m_survey.trace().mindsGroup, true) > 0 || (isLost() && mentions("get_local_id"));
        bindLocal();
        bindFit();
    }

private:
    static constexpr std::size_t rowGroup = 64;

    bool calls(const std::string& function) const { return m_survey.trace().calls.contains(function); }
    bool mentions(std::string_view word) const { return std::ranges::count(tokensOf(m_plan.source), word) > 0; }
    /// The dry run has not found the work-item functions that the text has, or may include.
    bool isLost() const {
        return m_survey.trace().dimensions == 0 && (m_survey.trace().pointers.empty() || mentions("include"));
    }
    bool isStepped() const { return m_image != nullptr && m_image->form == Form::Stepped; }
    /// The samples that the kernel counts for each pixel of an image. Bytes that are packed into an int count as one.
    static std::size_t samplesOf(const BoundArgument& image) {
        const bool isOneWord = image.format.depth == Depth::U8 && image.type.ends_with("int");
        return image.isImageObject() || image.format.isPlanar || isOneWord ? 1 : image.format.channels;
    }
    std::size_t samples() const { return m_image != nullptr ? samplesOf(*m_image) : 1; }
    /// As with OpenCV, a T that is wider than a pixel makes `cols` count vectors.
    std::string columns() const {
        return isStepped() && m_plan.vectorWidth > 0 ? dividedUp(scaled("width", samples()), m_plan.vectorWidth)
                                                     : "width";
    }

    void bindGlobal() {
        const std::size_t dimensions = m_survey.trace().dimensions;
        std::vector<std::string> item = m_binder.declared.item;
        if (m_plan.kind == KernelPlan::Kind::Threshold)
            item = {std::to_string(m_plan.item.x), std::to_string(m_plan.item.y)};
        const bool isSwapped = m_indexing && m_indexing->isSwapped;
        if (!m_binder.declared.global.empty())
            takeDeclaredGlobal(isSwapped);
        else if (const std::string length = lengthOfArrays(); dimensions == 1 && !length.empty())
            std::tie(m_pass.global, m_pass.order) = std::tuple(std::vector{length}, BoundPass::Order::Flat);
        else if (dimensions == 1 && takesRowInGroups())
            std::tie(m_pass.global, m_pass.order) =
                std::tuple(std::vector{scaled("height", rowGroup)}, BoundPass::Order::Flat);
        else if (dimensions == 1)
            bindFlat(item);
        else if (dimensions == 0 && !isLost())
            std::tie(m_pass.global, m_pass.order) = std::tuple(std::vector<std::string>{"1"}, BoundPass::Order::Flat);
        else
            bindGrid(item, isSwapped);
        if (m_binder.declared.global.empty() && dimensions == 3)
            m_pass.global.push_back(
                std::to_string(m_indexing && m_indexing->hasChannelAxis ? m_indexing->channels : 1));
        const bool isPacked = m_image != nullptr && m_image->form == Form::Packed;
        if (isPacked && !m_indexing && m_binder.declared.global.empty() && (dimensions > 0 || isLost()))
            m_plan.doubts.push_back(fmt::format(
                "The indices of the kernel {} could not be followed, so its channels and its range, {}, are plain "
                "guesses. "
                "Lines such as \"// umat: source u8 3\" and \"// umat: global width, height\" correct them.",
                m_pass.entry, join(m_pass.global, " x ")));
        noteItem();
    }

    /// A pass without an image has a work-item for each entry of the earlier buffer that it reads.
    std::string lengthOfArrays() const {
        const auto& earlier = m_binder.history.buffers;
        const auto read = std::ranges::find_if(m_pass.arguments,
                                               [&](const BoundArgument& each) { return earlier.contains(each.name); });
        return m_image == nullptr && read != m_pass.arguments.end() ? earlier.at(read->name).formulas[0] : "";
    }

    /// Whether each group, and not each work-item, has a row of its own.
    bool takesRowInGroups() const {
        if (m_image == nullptr || !m_survey.trace().mindsGroup[0] || m_survey.trace().dimensions != 1)
            return false;
        const DryTrace next = m_survey.traceWith([](DryLaunch& launch) { launch.item[0] += Survey::groupSide; });
        return m_survey.shiftIn(next, m_image->name) == Survey::width * m_survey.strideOf(m_image->name, 0) &&
               calls("get_local_size");
    }

    /// Whether the last work-item along an axis leaves out what an image of one pixel less does not have.
    bool trimsItsItem(std::size_t axis, std::size_t item) const {
        const double side = axis == 0 ? Survey::width : Survey::height;
        const DryTrace trace = m_survey.traceWith([&](DryLaunch& launch) {
            launch.item = {};
            launch.item.at(axis) = static_cast<std::size_t>(side) / item - 1;
            for (std::size_t i = 0; i < m_pass.arguments.size(); ++i) {
                if (m_survey.meanings[i] == (axis == 0 ? Meaning::Width : Meaning::Height))
                    launch.values[m_pass.arguments[i].name] = side - 1;
            }
        });
        const double pixels = (side - 1) * (axis == 0 ? static_cast<double>(m_indexing->item.y) : Survey::width);
        const Reach& writes = Survey::footprintIn(trace, m_image->name).writes;
        const double bytes = m_image->isImageObject()
                                 ? 1
                                 : static_cast<double>(sampleBytes(m_image->format.depth) * m_image->format.channels);
        return item > 1 && writes.isReached && writes.end <= pixels * bytes;
    }

    void takeDeclaredGlobal(bool isSwapped) {
        m_pass.global = m_binder.declared.global;
        m_pass.order = m_pass.global.size() == 1 && m_pass.global[0] != "width" ? BoundPass::Order::Flat
                       : isSwapped                                              ? BoundPass::Order::Swapped
                                                                                : BoundPass::Order::Grid;
    }

    /// What the indices give, in the samples of the image that they belong to, as a share of a pixel.
    std::pair<std::size_t, std::size_t> samplesPerItemAndPixel() const {
        if (!m_indexing || isStepped())
            return {1, 1};
        const bool isPointwise = m_indexing->channels == 1 && samples() > 1 && m_survey.trace().dimensions == 1;
        return {m_indexing->item.x, m_indexing->isPlanar || m_indexing->hasChannelAxis ? 1
                                    : isPointwise                                      ? samples()
                                                                                       : m_indexing->channels};
    }

    void bindFlat(const std::vector<std::string>& item) {
        const Indexing::Span span = m_indexing ? m_indexing->span : Indexing::Span::Pixels;
        const auto [perItem, perPixel] = samplesPerItemAndPixel();
        const std::string all = span == Indexing::Span::Column ? "width" : "width * height";
        const std::size_t common = std::gcd(perItem, perPixel);
        m_pass.order = span == Indexing::Span::Column ? BoundPass::Order::Grid : BoundPass::Order::Flat;
        m_pass.global = {span == Indexing::Span::Row ? "height"
                         : !item.empty()             ? dividedUpBy(dividedUpBy(all, item[0]), item[1])
                         : isStepped() && m_indexing && m_indexing->item.x == 1 && m_image->format.depth == Depth::U8
                             ? scaled(all, samples())
                             : dividedUp(scaled(all, perPixel / common), perItem / common)};
    }

    void bindGrid(const std::vector<std::string>& item, bool isSwapped) {
        const auto [perItem, perPixel] = samplesPerItemAndPixel();
        if (!item.empty() || isStepped() || !m_indexing)
            m_pass.global = {item.empty() ? columns() : dividedUpBy(columns(), item[0]),
                             item.empty() ? "height" : dividedUpBy("height", item[1])};
        else
            m_pass.global = {scaled("width", perPixel, m_indexing->hasChannelAxis ? 1 : perItem),
                             scaled("height", 1, m_indexing->item.y)};
        if (item.empty() && !isStepped() && m_indexing && !isSwapped && perItem % perPixel == 0) {
            if (const std::size_t across = perItem / perPixel; across > 1 && trimsItsItem(0, across))
                m_pass.global[0] = dividedUp("width", across);
            if (m_indexing->item.y > 1 && trimsItsItem(1, m_indexing->item.y))
                m_pass.global[1] = dividedUp("height", m_indexing->item.y);
        }
        if (!m_binder.inset.empty())
            m_pass.global = {"width - 2 * (" + m_binder.inset + ')', "height - 2 * (" + m_binder.inset + ')'};
        if (isSwapped) {
            std::swap(m_pass.global[0], m_pass.global[1]);
            m_pass.order = BoundPass::Order::Swapped;
        }
    }

    /// The plan for an image of another size, and no further ones.
    KernelPlan planFor(int width, int height) const {
        KernelPlan plan = m_plan;
        plan.inputs = {{"", {width, height}}};
        return plan;
    }

    /// On a large image, rounding hides no item.
    void noteItem() {
        constexpr std::size_t side = 16380;
        constexpr std::size_t largest = 1024;
        const KernelPlan plan = planFor(side, side);
        NdRange::Sizes global = PassSizes(plan, m_pass).range().global;
        if (m_pass.order == BoundPass::Order::Swapped)
            std::swap(global[0], global[1]);
        const bool isFlat = m_pass.order == BoundPass::Order::Flat;
        const WorkSize item{divideUp(side * m_pass.shown.channels * (isFlat ? side : 1), global[0]),
                            isFlat ? 1 : divideUp(side, std::max<std::uint64_t>(1, global[1]))};
        m_pass.item = {item.x > largest ? 0 : item.x, item.y > largest ? 0 : item.y};
    }

    std::string formulaFor(std::size_t index) const {
        const BoundArgument& argument = m_pass.arguments[index];
        switch (m_survey.meanings[index]) {
        case Meaning::Width:
            return m_pass.arguments[argument.owner].form == Form::Stepped ? columns() : "width";
        case Meaning::Height:
            return "height";
        case Meaning::Size:
            return "width,height";
        case Meaning::Channels:
            return "channels";
        case Meaning::Pitch:
            return pitchFor(index);
        case Meaning::Count:
            return countFor(argument.name);
        default:
            return "0";
        }
    }

    /// A count is the first value that the kernel's own comparison turns away.
    std::string countFor(const std::string& name) const {
        const double growth = m_survey.growthOf(name, 0);
        if (growth == 1 && m_image == nullptr && m_pass.global.size() == 1)
            return m_pass.global[0];
        if (growth < 1 || growth > 64 || m_image == nullptr || (m_indexing && m_indexing->isSwapped))
            return "width * height";
        return scaled(m_pass.global.size() == 1 ? m_pass.global[0] : m_pass.global[0] + " * height",
                      static_cast<std::size_t>(growth));
    }

    std::string pitchFor(std::size_t pitch) const {
        const auto rowOf = [](const BoundArgument& image, std::size_t unit) {
            return scaled("width",
                          sampleBytes(image.format.depth) * (image.format.isPlanar ? 1 : image.format.channels), unit);
        };
        const BoundArgument* before = m_image;
        for (std::size_t i = 0; i < m_pass.arguments.size(); ++i) {
            const BoundArgument& image = m_pass.arguments[i];
            if (const std::optional<Indexing> indexing = image.isImage() ? m_binder.indexingOf(i) : std::nullopt;
                indexing && indexing->pitch == pitch)
                return rowOf(image, indexing->pitchUnit);
            before = image.isImage() && i < pitch ? &image : before;
        }
        const ValueType type = ValueType::of(before != nullptr ? before->type : "");
        return before == nullptr ? "width" : rowOf(*before, type.scalar != nullptr ? type.bytes() : 1);
    }

    /// The size that the kernel's own arithmetic gives its groups along an axis, or 0 if it asks the launch for that.
    std::size_t groupSideOf(std::size_t axis) const {
        if (m_image == nullptr || !m_survey.trace().mindsGroup.at(axis))
            return 0;
        const DryTrace next =
            m_survey.traceWith([axis](DryLaunch& launch) { launch.item.at(axis) += Survey::groupSide; });
        const double side = m_survey.shiftIn(next, m_image->name) / m_survey.strideOf(m_image->name, axis);
        if (side >= 1 && side <= 1024 && side != Survey::groupSide && side == std::trunc(side))
            return static_cast<std::size_t>(side);
        const WorkSize tile = m_survey.trace().tile.value_or(WorkSize());
        const bool isSmallTile = std::min(tile.x, tile.y) >= 4 && std::max(tile.x, tile.y) < Survey::groupSide;
        return isSmallTile ? std::bit_floor(axis == 0 ? tile.x : tile.y) : 0;
    }

    /// Kernels that share local memory are mostly written for 16 x 16, or for a line along the one axis that they ask
    /// about.
    WorkSize guessedLocal() {
        const std::array<bool, 3>& minds = m_survey.trace().mindsGroup;
        WorkSize wish = m_binder.device.kind == DeviceKind::Cpu ? WorkSize{128, 1} : WorkSize{64, 4};
        if (!m_pass.mindsGroups)
            return wish;
        if (m_pass.isLocalFixed = takesRowInGroups(); m_pass.isLocalFixed)
            return {rowGroup, 1};
        const bool sharesMemory = calls("barrier");
        if (calls("get_local_id") || isLost())
            wish = sharesMemory && minds[0] != minds[1] && m_pass.global.size() > 1 && !isStepped()
                       ? WorkSize{minds[0] ? 64U : 1U, minds[1] ? 64U : 1U}
                       : WorkSize{16, 16};
        const WorkSize own{groupSideOf(0), groupSideOf(1)};
        m_pass.isLocalFixed = own.x + own.y > 0 || (calls("get_local_id") && !calls("get_local_size"));
        if (m_pass.global.size() == 1 && own.x > 0)
            return {own.x, 1};
        return {own.x > 0 ? own.x : wish.x, own.y > 0 ? own.y : wish.y};
    }

    void bindLocal() {
        const KernelLimits& limits = m_pass.limits;
        std::optional<WorkSize> local = m_plan.local;
        m_pass.isLocalFixed = true;
        if (limits.requiresLocalSize() && (!local || m_plan.isLocalAWish)) {
            local = {limits.requiredLocal[0], limits.requiredLocal[1]};
        } else if (m_plan.kind == KernelPlan::Kind::Threshold ? local && m_plan.isLocalAWish : !local) {
            m_pass.isLocalFixed = false;
            local = local ? *local : guessedLocal();
            local->x = std::min<std::size_t>(local->x, limits.groupLimit);
            local->y = std::min<std::size_t>(local->y, limits.groupLimit / local->x);
        }
        if (!m_binder.declared.local.empty()) {
            m_pass.local = m_binder.declared.local;
            m_pass.isLocalFixed = true;
        } else if (local) {
            m_pass.local = {std::to_string(local->x), std::to_string(local->y)};
        } else {
            return;
        }
        if (m_pass.global.size() == 1 && m_pass.local[1] != "1")
            m_pass.local[0] = local && m_binder.declared.local.empty() ? std::to_string(local->x * local->y)
                                                                       : m_pass.local[0] + " * " + m_pass.local[1];
        m_pass.local.resize(m_pass.global.size(), "1");
    }

    /// Whether a work-item that lies so far beyond the range on that axis leaves all memory alone.
    bool idlesBeyond(std::size_t axis, std::uint64_t distance) const {
        const KernelPlan plan = planFor(Survey::width, Survey::height);
        const PassSizes sizes(plan, m_pass);
        return axis >= m_pass.global.size() || !Survey::works(m_survey.traceWith([&](DryLaunch& launch) {
                   launch.item.at(axis) = sizes.range().global.at(axis) + distance;
                   std::ranges::replace_copy(sizes.local(), launch.local.begin(), 0U, 1U);
                   for (const BoundArgument& argument : m_pass.arguments) {
                       if (argument.gets == Gets::Formula && argument.formulas.size() == 1)
                           launch.values[argument.name] =
                               evaluate(argument.formulas[0], sizes.variables()).value_or(Number{NAN}).value;
                   }
               }));
    }

    /// A kernel in OpenCV's form that tries to check its bounds is launched as OpenCV would, so that a slip shows.
    bool checksBounds() const {
        if (!Survey::works(m_survey.trace()))
            return isStepped();
        if (isStepped() && m_pass.global.size() > 1)
            return idlesBeyond(0, Survey::groupSide) || idlesBeyond(1, Survey::groupSide);
        return idlesBeyond(0, 0) && idlesBeyond(1, 0);
    }

    void bindFit() {
        const bool bearsMore = isStepped() || (m_pass.result() != nullptr && m_pass.result()->isImageObject());
        const bool needsItsSize = calls("get_global_size") || !m_binder.declared.global.empty();
        if (m_plan.kind == KernelPlan::Kind::Threshold ||
            (!needsItsSize && ((bearsMore && m_pass.mindsGroups) || checksBounds())))
            m_pass.fit = BoundPass::Fit::RoundsUp;
        else if (m_binder.declared.global.empty() &&
                 (needsItsSize ? !m_binder.placesOf(Gets::Formula).empty() && checksBounds() : bearsMore))
            m_pass.fit = BoundPass::Fit::PrefersExact;
        else
            m_pass.fit = BoundPass::Fit::Exact;
    }

    Binder& m_binder;
    KernelPlan& m_plan;
    BoundPass& m_pass;
    const Survey& m_survey;
    std::optional<Indexing> m_indexing;
    /// The one that the work-items are spread over. Null if the kernel has none.
    const BoundArgument* m_image;
};

} // namespace

void Binder::bindRange() {
    RangeBinder(*this).bind();
}

} // namespace umatscope
