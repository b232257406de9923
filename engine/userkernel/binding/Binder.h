#pragma once

#include "engine/userkernel/KernelPlan.h"
#include "engine/userkernel/binding/Indexing.h"

namespace umatscope {

/// What the passes so far have left for the next.
struct PassHistory {
    /// The format of each picture that has been made.
    std::map<std::string, PixelFormat> formats;
    /// The picture that the latest result of each name holds.
    std::map<std::string, std::string> pictures;
    /// By their names, with their lengths.
    std::map<std::string, BoundArgument> buffers;
    std::string latest;
    /// The meaning that each size had, by its name.
    std::map<std::string, Meaning> meanings;
    /// The names of the arguments of the passes after the present one.
    std::set<std::string> namesToCome;
    bool isLastPass = true;
};

/// Guesses what each argument of one pass gets, wherever no line declares it. Each stage has its own source file, and
/// they run in the order in which they stand here.
struct Binder {
    using Gets = BoundArgument::Gets;
    using Form = BoundArgument::Form;

    /// Which numbers are sizes, steps and offsets.
    void bindNumbers();
    /// Which pointers are sources, results, weights and buffers.
    void bindRoles();
    /// The images' depths and channels, and the pitches that follow from those.
    void bindFormats();
    /// The global and the local size, and the counts that follow from those.
    void bindRange();
    /// The lengths of the arrays.
    void bindArrays();

    /// Throws an Error that names the argument, the cause and a form that works.
    [[noreturn]] void refuse(std::size_t index, const std::string& cause, const std::string& form) const;
    const KernelParameter& parameter(std::size_t index) const { return kernel.signature[index]; }
    /// The places of the arguments that get that.
    std::vector<std::size_t> placesOf(Gets gets) const;
    std::optional<Indexing> indexingOf(std::size_t image) const {
        return Indexing::of(survey, kernel.signature, image);
    }
    /// That of the result, or else of a source, where the indices of one are plain.
    std::optional<Indexing> mainIndexing() const;
    /// A formula of one slider or define that gives what `measure` finds in a trace, from `forms` such as "2 * {} + 1".
    std::optional<std::string> fitted(const std::function<double(const Survey&)>& measure,
                                      const std::vector<std::string>& forms) const;

    KernelPlan& plan;
    const Directives& directives;
    const KernelDirectives& declared;
    const BuiltKernel& kernel;
    const DeviceInfo& device;
    PassHistory& history;
    Survey survey;
    BoundPass pass;
    /// A formula for the pixels on each side that the range leaves out. Empty if it covers all.
    std::string inset;
};

} // namespace umatscope
