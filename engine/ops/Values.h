#pragma once

#include "engine/base/Files.h"
#include "engine/image/Image.h"
#include "engine/trace/Launch.h"

#include <map>
#include <memory>
#include <variant>
#include <vector>

namespace umatscope {

/// Text with the file that it came from. The text is shared, since every run's report holds it.
struct SourceFile {
    /// Empty if no file holds exactly this text.
    Path path;
    std::shared_ptr<const std::string> text = std::make_shared<const std::string>();

    bool operator==(const SourceFile& other) const {
        return path == other.path && (text == other.text || *text == *other.text);
    }
};

/// Numbers for the parameters that only a user's kernel knows.
using NamedNumbers = std::map<std::string, double>;

using NumberList = std::vector<double>;

/// Pixels with the file that they came from.
struct ImageFile {
    Path path;
    /// Empty until the file has been read.
    Image image;
    /// See StepInput::colours.
    Image colours;

    bool operator==(const ImageFile& other) const { return path == other.path && image.isSame(other.image); }
};

/// Images for the further sources of a user's kernel.
using NamedImages = std::map<std::string, ImageFile>;

/// What a Parameter can be set to. A choice is its name, and the first alternative means "not set".
using Value = std::variant<std::monostate, double, std::string, WorkSize, Rect, SourceFile, NamedNumbers, NumberList,
                           NamedImages>;

inline bool isSet(const Value& value) {
    return value.index() != 0;
}

/// As an option takes it, in any locale.
std::string valueText(const Value& value);

/// The name of a parameter that several folders know, with the type of its value.
template <class T>
struct Key : std::string_view {};

/// The parameters that operations share. Any other is read only in its operation's folder.
namespace key {
inline constexpr Key<std::string> type{"type"}, method{"method"};
inline constexpr Key<double> thresh{"thresh"}, maxval{"maxval"}, connectivity{"connectivity"};
inline constexpr Key<double> stride{"stride"}, vectorWidth{"vector-width"};
inline constexpr Key<WorkSize> localSize{"local-size"};
inline constexpr Key<Rect> region{"region"};
// Those of a step that takes source text. The text completes its operation at run time, with the values that `set`
// gives.
inline constexpr Key<SourceFile> kernel{"kernel"};
inline constexpr Key<std::string> entry{"entry"}, buildOptions{"build-options"};
inline constexpr Key<double> timeLimit{"time-limit"};
inline constexpr Key<NamedNumbers> set{"set"};
inline constexpr Key<NamedImages> input{"input"};
} // namespace key

/// Values by their parameter's name.
class Values {
public:
    using Entries = std::map<std::string, Value, std::less<>>;

    Values() = default;
    Values(std::initializer_list<std::pair<std::string_view, Value>> entries) {
        for (const auto& [name, value] : entries)
            set(name, value);
    }

    const Value& operator[](std::string_view name) const;
    bool has(std::string_view name) const { return m_entries.contains(name); }

    void set(std::string_view name, Value value);
    void unset(std::string_view name) { set(name, {}); }

    /// Sets every value that `others` has.
    void take(const Values& others);

    /// Nothing if it is not set.
    template <class T>
    std::optional<T> find(std::string_view name) const {
        const T* held = std::get_if<T>(&(*this)[name]);
        return held != nullptr ? std::optional(*held) : std::nullopt;
    }

    template <class T>
    std::optional<T> find(Key<T> key) const {
        return find<T>(std::string_view(key));
    }

    // For values that are known to be set.
    double number(std::string_view name) const { return std::get<double>((*this)[name]); }
    int whole(std::string_view name) const { return static_cast<int>(number(name)); }
    const NumberList& list(std::string_view name) const { return std::get<NumberList>((*this)[name]); }
    const std::string& word(std::string_view name) const { return std::get<std::string>((*this)[name]); }

    const Entries& entries() const { return m_entries; }

    bool operator==(const Values&) const = default;

private:
    Entries m_entries;
};

} // namespace umatscope
