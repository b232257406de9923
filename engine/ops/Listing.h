#pragma once

#include "engine/image/Depth.h"
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace umatscope {

enum class Language : std::uint8_t { Python, Cpp };

/// A program in the making. Whoever adds to it says each thing in both languages, and it keeps one.
class Listing {
public:
    /// What does the work. OpenCV reads and writes the files with either.
    enum class Library : bool { OpenCv, UMatScope };

    explicit Listing(Language language, Library library = Library::OpenCv) : m_language(language), m_library(library) {}

    /// `$1` to `$9` in either stand for `values`. Each may have several lines.
    void add(std::string_view python, std::string_view cpp, const std::vector<std::string>& values = {});
    /// One line in the listing's own language, in which nothing is replaced.
    void addAsItIs(const std::string& line);
    /// An empty line and a comment.
    void note(std::string_view text);
    /// `variable` = cv::function(...), whose `arguments` are written as in Python and have `@` where C++ takes its
    /// result.
    void call(std::string_view variable, std::string_view function, std::string_view arguments,
              const std::vector<std::string>& values = {});

    /// The same for a step that OpenCV lacks.
    void noteApproximation(std::string_view title);
    /// Keeps those objects of `mask` for which `keep` is set, and ends the block in which C++ has `labels`.
    void addKeeping();

    /// Reads the input into `image`.
    void addImageReading(const std::string& flags);
    /// OpenCV's usual compression of colour floats is lossy, so those need `isUncompressed`.
    void addImageWriting(const std::string& variable, bool isUncompressed);
    /// Both expressions tell whether the frame has colours.
    void addFrameWriting(const std::string& variable, const std::string& inPython, const std::string& inCpp);
    /// All later lines run for each frame of the input, which they find in `image`.
    void startFrameLoop();
    /// The same, but our library reads the frames and runs `chain`, which leaves `result`.
    void startResultLoop();

    /// A literal that reads back as the same number.
    std::string number(double value) const;
    /// The lines so far, between the language's opening and closing ones.
    std::string text() const;

    /// Steps before the selection change the variable `image`. From there on they work on `mask`, which holds 0 and
    /// 255, unless a selection sets this because it has left its samples in `result`.
    bool holdsResult = false;

private:
    Language m_language;
    Library m_library;
    std::string m_body;
    bool m_loops = false;
};

[[noreturn]] void refuseCode(const std::string& what);
/// For the filters that OpenCV lacks at two of our depths.
void requireCommonDepth(const std::string& step, Depth depth);
/// The names of a depth, such as "np.uint8" and "CV_8U".
std::vector<std::string> typeNames(Depth depth);

} // namespace umatscope
