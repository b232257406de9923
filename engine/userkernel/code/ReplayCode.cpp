#include "engine/userkernel/code/KernelCode.h"

#include "engine/base/Memory.h"
#include "engine/base/Text.h"
#include "engine/capture/BufferView.h"
#include "engine/userkernel/UserKernelRun.h"
#include "engine/userkernel/binding/ArgumentNames.h"
#include "engine/userkernel/code/CppFunction.h"

#include <CL/opencl.hpp>
#include <fmt/format.h>

#include <numeric>

namespace umatscope {
namespace {

using Kind = Capture::Passed::Kind;

/// As the number that the panel shows, in the first type that gives those bytes for it, or else as the bytes.
std::string capturedValueCode(const std::string& bytes, const Argument& shown) {
    const double number = numberIn(shown.value).value_or(NAN);
    for (const char* name : {"int", "float", "double", "uint", "uchar", "char", "ushort", "short", "long"}) {
        const ScalarType& type = *ScalarType::find(name);
        if (!std::isnan(number) && visitScalar(type, [&]<class Number>(Number) {
                                       return ByteWriter()(static_cast<Number>(type.held(number))).bytes();
                                   }) == bytes)
            return fmt::format("{} /* {} */", numberLiteral(number, type), shown.name);
    }
    std::vector<std::string> numbers;
    for (const unsigned char byte : bytes)
        numbers.push_back(std::to_string(byte));
    return fmt::format("std::array<std::uint8_t, {}>{{{}}} /* {} */", bytes.size(), join(numbers, ", "), shown.name);
}

/// A buffer of the capture that a step follows, and what the other arguments say of it.
struct CapturedImage {
    BufferView view;
    std::string mat;
    std::size_t rows = 0;
    std::size_t columns = 0;
    /// The bytes that each of the `columns` stands for, or 0 if that is unknown.
    std::size_t unit = 0;
    bool hasOffset = false;
    /// The kernel is told where in a larger image it lies.
    bool isLocated = false;

    std::string rowBytesCode() const { return fmt::format("{0}.cols * {0}.elemSize()", mat); }
    std::string columnsCode() const {
        return unit == view.shape().pixelBytes() ? mat + ".cols" : fmt::format("int({} / {})", rowBytesCode(), unit);
    }
};

/// Takes steps, offsets and sizes from the UMats, where the arguments' names and values show which they are.
class ReplayCoder {
public:
    ReplayCoder(const StepReport& done, const Capture& capture)
        : m_run(*UserKernelRun::of(done)), m_capture(capture), m_shown(done.kernels.back().launch.arguments),
          m_options(splitOptions(capture.options)), m_function(m_run.plan), m_derived(capture.arguments.size()) {}

    std::string code() {
        if (m_capture.range.offset != NdRange::Sizes{})
            throw Error("cv::ocl::Kernel cannot launch with a global offset, which this capture has");
        for (const BufferView& view : guessViews(m_capture)) {
            m_mats[view.buffer] = "mat_" + m_shown.at(view.argument).name;
            m_function.addParameter("cv::UMat& " + m_mats[view.buffer]);
            if (view.followsConvention && m_capture.formOf(view.buffer) == nullptr &&
                meaningAt(view.argument + 1) == Meaning::Pitch)
                m_images.push_back({view, m_mats[view.buffer]});
            else
                requireAsCaptured(view);
        }
        for (std::size_t i = 0; i < m_derived.size(); ++i)
            deriveLayout(i);
        for (std::size_t i = 0; i < m_derived.size(); ++i)
            deriveSize(i);
        CppFunction::Launch launch = rangeOfLaunch();
        m_hasFixedSizes = m_hasFixedSizes || dependsOnSizes();
        for (const CapturedImage& image : m_images)
            requireLayout(image);
        for (std::size_t i = 0; i < m_derived.size(); ++i)
            launch.arguments.push_back(argumentAt(i));
        m_function.launch(launch);
        return m_function.text(
            "void", "run_" + m_run.found.entry,
            {m_hasFixedSizes
                 ? "This kernel's sizes cannot all be derived, so its UMats must have the captured ones."
                 : "Sizes, steps and offsets are those of the UMats, whose types must be the captured ones."});
    }

private:
    std::optional<std::size_t> intAt(std::size_t index) const {
        const Capture::Passed& passed = m_capture.arguments.at(index);
        std::int32_t value = -1;
        if (passed.kind == Kind::Bytes && passed.bytes.size() == sizeof(value))
            ByteReader{passed.bytes}(value);
        return value >= 0 && m_shown[index].value == std::to_string(value) ? std::optional<std::size_t>(value)
                                                                           : std::nullopt;
    }
    Meaning meaningAt(std::size_t index) const {
        return index < m_shown.size() && intAt(index) ? meaningOf(m_shown[index].name) : Meaning::None;
    }

    /// The image whose name starts as the argument's does, else the nearest one before it.
    CapturedImage* ownerOf(std::size_t index) {
        CapturedImage* owner = nullptr;
        for (CapturedImage& image : m_images) {
            const std::string pointer = lowered(m_shown[image.view.argument].name);
            const bool isNamed =
                lowered(m_shown[index].name).starts_with(pointer.substr(0, 3)) && image.view.argument + 2 < index;
            if (index == image.view.argument + 1 || index == image.view.argument + 2)
                return &image;
            if (isNamed && std::ranges::count_if(m_images, [&](const CapturedImage& each) {
                               return lowered(m_shown[each.view.argument].name).starts_with(pointer.substr(0, 3));
                           }) == 1)
                return &image;
            owner = image.view.argument < index ? &image : owner;
        }
        return owner;
    }

    void deriveLayout(std::size_t index) {
        CapturedImage* image = ownerOf(index);
        const char axis = lowered(m_shown[index].name).back();
        if (image == nullptr)
            return;
        if (index == image->view.argument + 1) {
            m_derived[index] = fmt::format("int({}.step)", image->mat);
        } else if (meaningAt(index) == Meaning::Offset && (axis == 'x' || axis == 'y')) {
            m_derived[index] = fmt::format("origin_of_{}.{}", image->mat, axis);
            if (!std::exchange(image->isLocated, true))
                m_function.add(fmt::format(
                    "cv::Size whole_of_{0};\ncv::Point origin_of_{0};\n{0}.locateROI(whole_of_{0}, origin_of_{0});",
                    image->mat));
        } else if (meaningAt(index) == Meaning::Offset && index == image->view.argument + 2) {
            m_derived[index] = fmt::format("int({}.offset)", image->mat);
            image->hasOffset = true;
        }
    }

    void deriveSize(std::size_t index) {
        CapturedImage* image = ownerOf(index);
        const Meaning meaning = meaningAt(index);
        if (image == nullptr || (meaning != Meaning::Width && meaning != Meaning::Height))
            return;
        if (lowered(m_shown[index].name).find("whole") != std::string::npos ||
            (image->isLocated && !image->hasOffset)) {
            if (image->isLocated)
                m_derived[index] =
                    fmt::format("whole_of_{}.{}", image->mat, meaning == Meaning::Width ? "width" : "height");
        } else if (meaning == Meaning::Height) {
            image->rows = *intAt(index);
            m_derived[index] = image->mat + ".rows";
        } else {
            image->columns = *intAt(index);
            image->unit = unitOf(*image);
            m_derived[index] = image->unit > 0 ? image->columnsCode() : "";
        }
    }

    /// OpenCV counts columns in pixels, or in the vectors that a define names.
    std::size_t unitOf(const CapturedImage& image) const {
        std::size_t unit = image.view.shape().pixelBytes();
        for (const char* name : {"T", "dstT"}) {
            if (const ValueType type = ValueType::of(definedValue(name, m_options).value_or(""));
                type.scalar != nullptr && type.scalar->bytes == sampleBytes(image.view.depth))
                unit = std::max(unit, type.scalar->bytes * type.lanes);
        }
        const std::size_t row = image.columns * unit;
        // A row that is a whole part of its step may as well be counted in larger units.
        return row == 0 || row > image.view.step ||
                       (row < image.view.step && image.view.step % row == 0 && image.view.offset == 0)
                   ? 0
                   : unit;
    }

    const CapturedImage* sizedImage() const {
        const auto found = std::find_if(m_images.rbegin(), m_images.rend(),
                                        [](const CapturedImage& each) { return each.rows > 0 && each.unit > 0; });
        return found != m_images.rend() ? &*found : nullptr;
    }

    /// How many columns or rows each work-item of the captured launch took, or 0 if no usual number gives its size.
    std::size_t itemAlong(std::size_t axis, std::size_t extent) const {
        const NdRange& range = m_capture.range;
        const std::size_t group = range.hasLocal() ? range.local.at(axis) : axis == 0 ? 256 : 8;
        for (const std::size_t item : {1, 2, 4, 8, 16}) {
            if (const std::size_t needed = divideUp(extent, item);
                range.global.at(axis) == needed || range.global.at(axis) == roundUp(needed, group))
                return item;
        }
        return 0;
    }

    CppFunction::Launch rangeOfLaunch() {
        const NdRange range = replayRange(m_run.plan, m_capture.range);
        const CapturedImage* image = sizedImage();
        if (image != nullptr && range.dimensions == 2)
            m_item = {itemAlong(0, image->columns), itemAlong(1, image->rows)};
        m_hasFixedSizes = m_item.x == 0 || m_item.y == 0;
        CppFunction::Launch launch{.entry = m_run.found.entry};
        for (std::size_t axis = 0; axis < range.dimensions; ++axis) {
            launch.global.push_back(m_hasFixedSizes ? std::to_string(range.global.at(axis))
                                    : axis == 0     ? dividedUp(image->columnsCode(), m_item.x * m_run.plan.item.x)
                                                    : dividedUp(image->mat + ".rows", m_item.y * m_run.plan.item.y));
            if (range.hasLocal())
                launch.local.push_back(std::to_string(range.local.at(axis)));
        }
        // Only a launch that OpenCV has rounded shows that the kernel checks its bounds.
        const bool wasRounded =
            range.hasLocal() || (m_capture.range.global[0] % 256 == 0 && m_capture.range.global[1] % 8 == 0);
        launch.fit =
            range.hasLocal() || (wasRounded && !m_hasFixedSizes) ? BoundPass::Fit::RoundsUp : BoundPass::Fit::Exact;
        return launch;
    }

    /// Whether an argument that is not derived, or a build option, may hold a size.
    bool dependsOnSizes() const {
        const CapturedImage& image = *sizedImage();
        const std::set<std::size_t> sizes{
            image.rows, image.columns, image.rows - 1, image.columns - 1, image.rows * image.columns, image.view.step};
        const auto isSize = [&](double number) {
            return number > 16 && number != 255 && sizes.contains(static_cast<std::size_t>(number));
        };
        for (std::size_t i = 0; i < m_derived.size(); ++i) {
            if (m_derived[i].empty() && intAt(i) &&
                ((meaningAt(i) != Meaning::None && meaningAt(i) != Meaning::Channels) ||
                 isSize(static_cast<double>(*intAt(i)))))
                return true;
        }
        // On a square, nothing shows whether a kernel that turns its image swaps the sides.
        const std::string kernel = lowered(m_capture.kernel);
        if (m_images.size() > 1 &&
            (kernel.find("transpos") != std::string::npos || kernel.find("rotat") != std::string::npos))
            return true;
        return std::ranges::any_of(
                   m_options,
                   [&](const std::string& option) { return isSize(numberIn(Define::of(option).value).value_or(0)); }) ||
               std::ranges::any_of(
                   m_images, [&](const CapturedImage& other) { return other.rows > 0 && other.rows != image.rows; });
    }

    /// OpenCV rounds its buffers up to whole blocks.
    void requireAsCaptured(const BufferView& view) {
        const std::size_t bytes = m_capture.buffers[view.buffer].before.size();
        const std::size_t block = bytes < (1U << 20U) ? 1U << 12U : bytes < (1U << 24U) ? 1U << 16U : 1U << 20U;
        const ImageForm* form = m_capture.formOf(view.buffer);
        m_function.add(form != nullptr
                           ? fmt::format("CV_Assert({0}.cols == {1} && {0}.rows == {2} && {0}.elemSize() == {3});",
                                         m_mats[view.buffer], form->region[0], form->region[1], form->pixelBytes)
                           : fmt::format("CV_Assert({0}.offset == 0 && {0}.u != nullptr && {0}.u->size >= {1});",
                                         m_mats[view.buffer], bytes % block == 0 ? bytes - block + 1 : bytes));
    }

    /// In these tests, @ stands for the image's UMat.
    std::vector<std::string> testsOfCapturedSize(const CapturedImage& image) const {
        const CapturedImage* sized = sizedImage();
        const bool isLikeSized = sized != nullptr && sized->view.rows == image.view.rows;
        std::vector tests{fmt::format("@.rows == {}", image.rows > 0 ? image.rows
                                                      : isLikeSized  ? sized->rows
                                                                     : image.view.rows),
                          image.unit > 0 ? fmt::format("{} == {}", image.rowBytesCode(), image.columns * image.unit)
                                         : fmt::format("@.step == {}", image.view.step)};
        if (image.unit == 0 && image.view.offset == 0 &&
            (sized == nullptr || sized->columns * sized->unit == sized->view.step))
            tests.push_back(fmt::format("{} == {}", image.rowBytesCode(), image.view.step));
        return tests;
    }

    void requireLayout(const CapturedImage& image) {
        const CapturedImage* sized = sizedImage();
        std::vector<std::string> tests;
        const auto require = [&](const std::string& test) { tests.push_back(replaced(test, "@", image.mat)); };
        if (!image.hasOffset && !image.isLocated)
            require("@.offset == 0");
        if (m_hasFixedSizes)
            std::ranges::for_each(testsOfCapturedSize(image), require);
        else if (&image != sized && image.view.rows > 1)
            require(fmt::format("@.size() == {}.size()", sized->mat));
        if (image.unit == image.view.shape().pixelBytes() && !m_hasFixedSizes)
            require(fmt::format("@.elemSize() == {}", image.unit));
        // Vectors and items need the alignment that they had in the capture.
        const std::size_t wanted = sized != nullptr ? sized->unit * std::max<std::size_t>(1, m_item.x) : 16;
        if (const std::size_t alignment =
                std::gcd(std::gcd(wanted, std::size_t{128}), std::gcd(image.view.step, image.view.offset));
            alignment > 1)
            require(fmt::format("@.offset % {0} == 0 && @.step % {0} == 0", alignment));
        if (&image == sized && !m_hasFixedSizes && wanted > image.view.shape().pixelBytes())
            require(
                fmt::format("{} % {} == 0", image.rowBytesCode(), image.columns % m_item.x == 0 ? wanted : image.unit));
        if (&image == sized && !m_hasFixedSizes && m_item.y > 1 && image.rows % m_item.y == 0)
            require(fmt::format("@.rows % {} == 0", m_item.y));
        if (!tests.empty())
            m_function.add("CV_Assert(" + join(tests, " && ") + ");");
    }

    std::string argumentAt(std::size_t index) {
        const Capture::Passed& passed = m_capture.arguments[index];
        if (passed.kind == Kind::Bytes)
            return m_derived[index].empty() ? capturedValueCode(passed.bytes, m_shown[index]) : m_derived[index];
        if (passed.kind == Kind::Local)
            return fmt::format("Arg::Local({}) /* {} */", passed.number, m_shown[index].name);
        if (passed.kind == Kind::Sampler)
            return m_function.sampler(passed.samplerMode());
        const std::string& mat = m_mats.at(passed.number);
        const ImageForm* form = m_capture.formOf(passed.number);
        if (form == nullptr)
            return "Arg::PtrReadWrite(" + mat + ')';
        const auto [object, isNew] = m_objects.try_emplace(passed.number);
        if (isNew)
            object->second = m_function.imageObject(mat, form->channelType <= CL_UNORM_INT16);
        if (isNew && !m_capture.buffers[passed.number].changed.empty())
            m_function.readBack(object->second, mat);
        return object->second;
    }

    const UserKernelRun& m_run;
    const Capture& m_capture;
    const std::vector<Argument>& m_shown;
    BuildOptions m_options;
    CppFunction m_function;
    /// The code for each argument that comes from a UMat.
    std::vector<std::string> m_derived;
    /// The names of the UMats and of the images, by their buffers.
    std::map<std::size_t, std::string> m_mats;
    std::map<std::size_t, std::string> m_objects;
    std::vector<CapturedImage> m_images;
    WorkSize m_item{0, 0};
    bool m_hasFixedSizes = false;
};

} // namespace

std::string replayCode(const StepReport& done, const Capture& capture) {
    return ReplayCoder(done, capture).code();
}

} // namespace umatscope
