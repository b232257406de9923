#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace umatscope {

enum class Language : std::uint8_t { Python, Cpp };

/// A program in the making. Whoever adds to it says each thing in both languages, and it keeps one.
class Listing {
public:
    explicit Listing(Language language) : m_language(language) {}

    /// `$1` to `$9` in either stand for `values`. Each may have several lines.
    void add(std::string_view python, std::string_view cpp, const std::vector<std::string>& values = {});
    /// An empty line and a comment.
    void note(std::string_view text);
    /// `variable` = cv::function(...), whose `arguments` are written as in Python and have `@` where C++ takes its
    /// result.
    void call(std::string_view variable, std::string_view function, std::string_view arguments,
              const std::vector<std::string>& values = {});

    /// A literal that reads back as the same number.
    std::string number(double value) const;
    /// The lines so far, between the language's opening and closing ones.
    std::string text() const;

private:
    Language m_language;
    std::string m_body;
};

} // namespace umatscope
