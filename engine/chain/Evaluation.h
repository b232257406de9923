#pragma once

#include "engine/chain/Report.h"
#include "engine/chain/Request.h"
#include "engine/chain/ValidPixels.h"
#include "engine/devices/Backend.h"

#include <functional>

namespace umatscope {

/// One pixel before, within and after a chain. `prepared` is empty if no step prepares.
struct PixelValues {
    std::vector<double> source;
    std::vector<double> prepared;
    std::vector<double> result;
    /// Empty unless there is a reference to compare with.
    std::vector<double> reference;
};

/// A chain's result where it was made, and the answers that can be had from it without moving it.
/// It must not outlive its engine.
class Evaluation {
public:
    struct Outputs {
        /// The inputs of the steps and then the result. Those in between may be null.
        std::vector<std::shared_ptr<Plane>> planes;
        std::shared_ptr<Plane> original;
        /// What the objects were measured on, and their table, if they were.
        std::shared_ptr<Plane> grey;
        std::shared_ptr<const Table> objects;
        /// Of each step, for a request that keeps all.
        std::vector<Operands> operands;
    };

    Evaluation(Backend& backend, Backend& host, Recorder& recorder, Report report, Outputs outputs, Request request);

    Report& report() { return m_report; }
    const Report& report() const { return m_report; }
    const Appearance& appearance() const { return m_appearance; }
    const Request& request() const { return m_request; }

    /// Adds what `more` does to the run's trace.
    void extend(const std::function<void()>& more);

    /// Whether frames come from the device. If not, `picturesOnHost` costs next to nothing.
    bool isShownByDevice() const;

    Frame frame(const View& view);

    /// For drawing on another thread, in that mode or any that needs nothing made for it. They stay valid and unchanged
    /// for as long as they are held.
    PerPicture<Image> picturesOnHost(ViewMode mode);

    /// The source, for `card` 0, or what a step gave, as a frame whose longer side is `side`. It is empty if that
    /// output is gone, or if it `mustBeQuick` and would need another kernel compiled. A quick one shows objects as
    /// their mask.
    Image thumbnail(std::size_t card, int side, const Range& contrast, bool mustBeQuick);
    PixelValues sample(int x, int y) const;

    /// Null unless the chain has measured a mask.
    const std::shared_ptr<const Table>& objects() const { return m_objects; }
    /// The id of the object that has that pixel, or 0.
    std::size_t objectAt(int x, int y);
    /// Whether the result is 0 and one other value. After a user's kernel, that takes a look at the pixels.
    bool isMask();

    // These five throw Error unless the result is a mask.
    /// See labelImageOf.
    Image labels(Depth leastDepth = Depth::U16) { return labelImageOf(*runs(), m_report.shape, leastDepth); }
    /// The same as s32, where the result lies.
    std::shared_ptr<Plane> labelPlane(Connectivity connectivity);
    /// Gives a chain that did not measure its objects the table of that step.
    void measure(const Step& step);
    /// The outlines over the image, for a chain that measures.
    Image overlay();
    /// For a request with a truth. It also throws if that has another size.
    Score score();

    /// Puts the histograms of the selection's input into the report, if its controls show any.
    void countHistogram();

    /// For binned data: the same with all bins over a part of its range.
    Histogram histogramWithin(const Range& range);
    /// The selected part of the result's valid samples, from 0 to 1. Where the result is no mask, it is the
    /// selection's. Nothing if the result cannot tell.
    std::optional<double> selectedShare();

    /// The same if the histogram tells, which costs no pass over the pixels.
    std::optional<double> knownShare() const;

    const std::shared_ptr<Plane>& result() const { return m_planes.back(); }
    /// The whole result. It stays valid and unchanged for as long as it is held, on any thread.
    Image download() const { return m_planes.back()->download(); }

    /// The same, and it keeps that copy for verifying.
    Image holdResult() { return m_planes.back()->onHost(); }

    /// For a request that keeps all.
    Image outputOf(std::size_t step) const { return m_planes.at(step + 1)->download(); }

    /// For a request with a reference. Throws if the reference has another shape than the result.
    Difference differenceFromReference();
    /// The same between a step that is compared with its host version, and that version.
    Difference differenceFromHost(std::size_t step);
    /// The pixels of one step's output that the host version finds wrong, given that step's input.
    std::size_t countWrong(std::size_t step);

    /// Their sum over the steps that have a host version, for a request that keeps all. A reference takes that
    /// version's place for a step that is always compared with it. Throws if a step chose or measured other values than
    /// the host does.
    std::size_t verify();

private:
    Plane& prepared() const { return *m_planes[m_report.selectorIndex()]; }
    const Step& selector() const { return m_report.selector().step; }
    Backend& viewer() const { return isShownByDevice() ? *m_backend : *m_host; }
    Image expectedResult();
    Plane& planeOf(Picture picture);
    Plane& planeUnderOutlines();
    std::optional<std::size_t> countSelectedSamples();
    std::size_t validSamples() const;
    void requireMask();
    std::shared_ptr<const Table> runs();
    void verifyChoice(std::size_t step);
    void verifyObjects();
    void countPlots(const Operation& plotted, int count);
    /// For the steps that look at the objects that were measured.
    StepResult runOnObjects(Backend& backend, const Step& step, Plane* image = nullptr) {
        return backend.run({.step = step,
                            .input = *m_planes.back(),
                            .other = image != nullptr ? image : m_grey.get(),
                            .measurand = m_request.source.measurand});
    }

    Backend* m_backend;
    Backend* m_host;
    Recorder* m_recorder;
    Request m_request;
    Report m_report;
    std::vector<std::shared_ptr<Plane>> m_planes;
    std::shared_ptr<Plane> m_original;
    std::shared_ptr<Plane> m_grey;
    /// The source's colours, once outlines have needed them and `m_original` lacks them.
    std::shared_ptr<Plane> m_colours;
    std::shared_ptr<const Table> m_objects;
    std::vector<Operands> m_operands;
    /// The pictures that are made only when they are asked for.
    PerPicture<std::shared_ptr<Plane>> m_made;
    Appearance m_appearance;
};

/// Whether there is anything to compare its result with.
bool isComparable(const Evaluation& evaluation);

/// With the reference, else with the capture, else for an edited threshold with the host version. It has no contest
/// yet. Throws if the reference has another shape than the result.
Comparison compare(Evaluation& evaluation);

/// See StepDetails::contest. Nothing for a report without details.
inline std::optional<Contest> contestOf(Engine& engine, const Request& request, const Report& report) {
    return report.userKernel() != nullptr ? report.userKernel()->details->contest(engine, request, report)
                                          : std::nullopt;
}

} // namespace umatscope
