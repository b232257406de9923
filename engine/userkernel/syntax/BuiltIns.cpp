#include "engine/userkernel/syntax/BuiltIns.h"

#include "engine/base/Text.h"
#include "engine/userkernel/source/SourceText.h"

#include <numeric>

namespace umatscope::syntax {
namespace {

bool isListed(std::string_view word, std::string_view list) {
    return list.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

Type widestOf(std::span<const Type> arguments) {
    Type widest = arguments.front();
    for (const Type& argument : arguments.subspan(1)) {
        if (argument.isAddress() || (argument.isNumber() && widest.isNumber() && argument.name() == widest.name()))
            continue;
        widest = commonType(widest, argument);
    }
    return widest.withLanes(widest.number.lanes);
}

/// For a function whose name spells its result.
std::optional<Type> typeInName(std::string_view function) {
    for (const std::string_view start : {"convert_", "as_"}) {
        if (const std::string_view rest = function.substr(std::min(start.size(), function.size()));
            function.starts_with(start))
            return Type::builtIn(rest.substr(0, rest.find('_'))).value_or(Type());
    }
    if (function.starts_with("vstore") || function.starts_with("write_image") || function.ends_with("barrier") ||
        function.ends_with("mem_fence") || isListed(function, " prefetch wait_group_events "))
        return Type{.kind = Type::Kind::Void};
    if (function.starts_with("vload_half") || function.starts_with("vloada_half"))
        return Type::of("float", lanesInName(function));
    static const std::map<std::string_view, Type> fixed{{"read_imagef", Type::of("float", 4)},
                                                        {"read_imagei", Type::of("int", 4)},
                                                        {"read_imageui", Type::of("uint", 4)},
                                                        {"get_image_dim", Type::of("int", 2)},
                                                        {"get_work_dim", Type::of("uint")}};
    if (const auto known = fixed.find(function); known != fixed.end())
        return known->second;
    if (function.starts_with("get_image_") || isListed(function, " any all printf "))
        return Type::of("int");
    if (function.starts_with("get_"))
        return Type::of(function.find("sub_group") != std::string_view::npos ? "uint" : "ulong");
    return std::nullopt;
}

} // namespace

Type typeOfLiteral(std::string_view text, bool hasDoubles) {
    if (text.ends_with('\'') || text.ends_with('"'))
        return text.ends_with('"') ? Type::pointerTo(Type::of("char").in(Space::Constant)) : Type::of("int");
    const std::string digits = lowered(text);
    const bool isHex = digits.starts_with("0x");
    if (digits.find_first_of(isHex ? ".p" : ".e") != std::string::npos)
        return digits.ends_with('h') ? Type() : Type::of(digits.ends_with('f') || !hasDoubles ? "float" : "double");
    const std::uint64_t value = std::strtoull(digits.c_str(), nullptr, 0);
    const bool hasU = digits.find('u') != std::string::npos;
    const bool mayLoseSign = hasU || digits.starts_with('0');
    if (digits.find('l') == std::string::npos && value <= (mayLoseSign ? UINT32_MAX : INT32_MAX))
        return Type::of(hasU || value > INT32_MAX ? "uint" : "int");
    return Type::of(hasU || value > INT64_MAX ? "ulong" : "long");
}

Type typeOfConstant(std::string_view name, bool hasDoubles) {
    if (name.starts_with("CLK_") || name.starts_with("CL_") || name.ends_with("_DIG") || name.ends_with("_EXP") ||
        isListed(name, " true false NULL INT_MAX INT_MIN CHAR_BIT CHAR_MAX CHAR_MIN SCHAR_MAX SCHAR_MIN UCHAR_MAX "
                       "SHRT_MAX SHRT_MIN USHRT_MAX FLT_RADIX __OPENCL_VERSION__ __OPENCL_C_VERSION__ "))
        return Type::of("int");
    if (name.starts_with("FLT_") || (name.starts_with("M_") && name.ends_with("_F")) ||
        isListed(name, " MAXFLOAT HUGE_VALF INFINITY NAN "))
        return Type::of("float");
    if (name.starts_with("DBL_") || name.starts_with("M_") || name == "HUGE_VAL")
        return Type::of(hasDoubles ? "double" : "float");
    return isListed(name, " UINT_MAX ULONG_MAX LONG_MAX LONG_MIN ") ? Type::of(lowered(name.substr(0, name.find('_'))))
                                                                    : Type();
}

Type typeOfCall(std::string_view function, std::span<const Type> arguments) {
    if (const std::optional<Type> named = typeInName(function); named || arguments.empty())
        return named.value_or(Type());
    const Type& first = arguments.front();
    if (function.starts_with("vload"))
        return arguments.back().target().withLanes(lanesInName(function));
    if (function.starts_with("atom"))
        return first.target().withLanes(1);
    if (function.starts_with("shuffle"))
        return first.withLanes(arguments.back().number.lanes);
    if (isListed(function, " abs abs_diff "))
        return widestOf(arguments).asWhole(false);
    if (isListed(function, " dot length distance fast_length fast_distance "))
        return first.withLanes(1);
    if (isListed(function, " isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isfinite "
                           "isinf isnan isnormal isordered isunordered signbit "))
        return first.truth();
    if (function == "ilogb" || function == "nan")
        return Type::of(function == "nan" ? "float" : "int", first.number.lanes);
    if (function == "upsample" && first.isWhole()) {
        const char* wider = first.laneBytes() == 1 ? "short" : first.laneBytes() == 2 ? "int" : "long";
        return Type::of(wider, first.number.lanes).asWhole(first.isSigned());
    }
    if (function == "select" && arguments.size() == 3)
        return widestOf(arguments.first(2));
    if (function.starts_with("work_group_") || function.starts_with("sub_group_") ||
        isListed(function, " pown rootn ldexp "))
        return first.withLanes(first.number.lanes);
    const bool keepsType =
        isCostlyMath(function) || function.starts_with("native_") || function.starts_with("half_") ||
        isListed(function, " min max clamp mad24 mul24 add_sat sub_sat mad_sat hadd rhadd mad_hi mul_hi rotate clz ctz "
                           "popcount bitselect fabs fmin fmax fma mad floor ceil round rint trunc fract modf frexp "
                           "copysign fdim maxmag minmag nextafter logb mix step smoothstep sign degrees radians cross "
                           "normalize fast_normalize ");
    return keepsType ? widestOf(arguments) : Type();
}

std::vector<std::size_t> lanesNamed(std::string_view name, std::size_t lanes) {
    std::vector<std::size_t> taken;
    if (isAmong(name, {"lo", "hi", "even", "odd"})) {
        const std::size_t half = (lanes + 1) / 2;
        for (std::size_t i = 0; i < half; ++i)
            taken.push_back(name == "lo" ? i : name == "hi" ? half + i : 2 * i + (name == "odd" ? 1 : 0));
        return taken;
    }
    const bool isNumbered = name.starts_with('s') || name.starts_with('S');
    for (const char letter : lowered(name.substr(isNumbered ? 1 : 0)))
        taken.push_back(isNumbered ? std::string_view("0123456789abcdef").find(letter) % 16
                                   : std::string_view("xyzwrgba").find(letter) % 4);
    return taken;
}

std::size_t lanesInName(std::string_view function) {
    const std::size_t digit = function.find_first_of("12348");
    return digit == std::string_view::npos ? 1 : function[digit] == '1' ? 16 : function[digit] - '0';
}

bool isCostlyMath(std::string_view function) {
    return isListed(function,
                    " acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi atan2pi cbrt cos cosh cospi "
                    "erf erfc exp exp2 exp10 expm1 fmod hypot lgamma lgamma_r log log2 log10 log1p pow pown "
                    "powr remainder remquo rootn rsqrt sin sincos sinh sinpi sqrt tan tanh tanpi tgamma ");
}

} // namespace umatscope::syntax
