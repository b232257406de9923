#include "engine/userkernel/source/Preprocessed.h"

#include "engine/base/Text.h"
#include "engine/platform/Error.h"
#include "engine/userkernel/source/BareSource.h"

#include <boost/wave.hpp>
#include <boost/wave/cpplexer/cpp_lex_iterator.hpp>
#include <boost/wave/cpplexer/cpp_lex_token.hpp>

#include <fmt/format.h>
#include <map>
#include <mutex>

namespace umatscope {
namespace {

namespace wave = boost::wave;

using WaveToken = wave::cpplexer::lex_token<>;

constexpr const char* sourceName = "umat_source";
constexpr std::size_t mostLexemes = 1'000'000;

/// It is 0 for a token of an included file.
std::size_t lineInSource(const WaveToken& token) {
    return std::string_view(token.get_position().get_file().c_str()).ends_with(sourceName)
               ? token.get_position().get_line()
               : 0;
}

/// Wave cuts a number such as 0x1p-3f at its sign, and leaves digraphs and _Pragma("...") in the text.
void append(std::vector<Lexeme>& lexemes, Lexeme next) {
    static const std::map<std::string, std::string> digraphs{{"<:", "["}, {":>", "]"}, {"<%", "{"}, {"%>", "}"}};
    if (const auto meant = digraphs.find(next.text); meant != digraphs.end())
        next.text = meant->second;
    const auto back = [&](std::size_t count) {
        return lexemes.size() < count ? "" : lowered(lexemes[lexemes.size() - count].text);
    };
    if (back(3) == "_pragma" && next.text == ")") {
        lexemes.resize(lexemes.size() - 3);
    } else if (isAmong(back(1), {"+", "-"}) && back(2).starts_with("0x") && back(2).ends_with('p')) {
        const std::string rest = back(1) + next.text;
        lexemes.pop_back();
        lexemes.back().text += rest;
    } else {
        lexemes.push_back(std::move(next));
    }
}

/// Hears what Boost.Wave does, under the names that it calls.
// NOLINTBEGIN(readability-identifier-naming)
struct WaveHooks : wave::context_policies::default_preprocessing_hooks {
    const std::set<std::string>* kept = nullptr;
    /// Of the latest macro or directive that stands in the source itself.
    std::size_t line = 0;
    std::size_t depth = 0;
    std::size_t expanded = 0;
    bool isInCondition = false;
    std::set<std::string> undefinedNames;

    void reach(const WaveToken& token) { line = std::max(line, lineInSource(token)); }

    bool enter(const WaveToken& call) {
        constexpr std::size_t deepest = 200;
        if (depth == 0)
            reach(call);
        if (++depth > deepest)
            throw Error(fmt::format("its macros are nested more than {} deep", deepest));
        return false;
    }

    bool expanding_function_like_macro(const auto& /*context*/, const WaveToken& /*definition*/,
                                       const auto& /*parameters*/, const auto& /*body*/, const WaveToken& call,
                                       const auto& /*arguments*/, const auto& /*first*/, const auto& /*last*/) {
        return enter(call);
    }

    bool expanding_object_like_macro(const auto& /*context*/, const WaveToken& /*definition*/, const auto& /*body*/,
                                     const WaveToken& call) {
        return (!isInCondition && kept->contains(call.get_value().c_str())) || enter(call);
    }

    void rescanned_macro(const auto& /*context*/, const auto& result) {
        depth -= depth > 0 ? 1 : 0;
        expanded += result.size() + 1;
        if (expanded > 8 * mostLexemes)
            throw Error("its macros expand to too much text");
    }

    bool found_directive(const auto& /*context*/, const WaveToken& directive) {
        reach(directive);
        isInCondition = directive == wave::T_PP_IF || directive == wave::T_PP_ELIF;
        return directive == wave::T_PP_LINE || directive == wave::T_PP_WARNING || directive == wave::T_PP_ERROR;
    }

    bool evaluated_conditional_expression(const auto& context, const WaveToken& directive, const auto& expression,
                                          bool /*holds*/) {
        for (const WaveToken& token : expression) {
            if (lineInSource(directive) == 0 && token == wave::T_IDENTIFIER && token.get_value() != "defined" &&
                !context.is_defined_macro(token.get_value()))
                undefinedNames.emplace(token.get_value().c_str());
        }
        return isInCondition = false;
    }
};
// NOLINTEND(readability-identifier-naming)

using WaveContext = wave::context<std::string::iterator, wave::cpplexer::lex_iterator<WaveToken>,
                                  wave::iteration_context_policies::load_file_to_string, WaveHooks>;

/// The source behind the defines of its options. Compilers let a later #define win where Wave refuses it, so an #undef
/// goes in front of each.
struct WaveInput {
    std::string text;
    /// The lines of the text that the source lacks.
    std::vector<std::size_t> added;
    std::size_t lines = 0;

    WaveInput(std::string_view source, const BuildOptions& options) {
        for (const std::string& option : options) {
            if (const Define define = Define::of(option); option.starts_with("-D")) {
                std::string_view value = option.find('=') == std::string::npos ? "1" : define.value;
                if (value.size() > 1 && value.starts_with('"') && value.ends_with('"'))
                    value = value.substr(1, value.size() - 2);
                add(fmt::format("#undef {}", define.name.substr(0, define.name.find('('))));
                add(fmt::format("#define {} {}", define.name, value));
            }
        }
        source.remove_prefix(source.starts_with("\xef\xbb\xbf") ? 3 : 0);
        const BareSource bare(source);
        std::size_t copied = 0;
        for (const BareSource::Directive& directive : bare.directives()) {
            if (directive.word != "define")
                continue;
            const std::string_view before = source.substr(copied, directive.start - copied);
            text += before;
            lines += std::ranges::count(before, '\n');
            copied = directive.start;
            add("#undef " + directive.subject);
        }
        text.append(source.substr(copied)).append("\n\n");
    }

    void add(const std::string& line) {
        text += line + '\n';
        added.push_back(++lines);
    }

    int sourceLine(std::size_t line) const {
        return static_cast<int>(line - (std::ranges::upper_bound(added, line) - added.begin()));
    }
};

void configure(WaveContext& context, const BuildOptions& options) {
    context.set_language(static_cast<wave::language_support>(
        wave::support_c99 | wave::support_option_long_long | wave::support_option_prefer_pp_numbers |
        wave::support_option_emit_pragma_directives | wave::support_option_no_character_validation |
        wave::support_option_no_newline_at_end_of_file));
    context.add_sysinclude_path(".");
    for (const std::string& option : options) {
        if (option.starts_with("-I"))
            context.add_sysinclude_path(
                replaced(option.substr(std::min(option.find_first_not_of(' ', 2), option.size())), "\"", "").c_str());
    }
}

} // namespace

Preprocessed::Preprocessed(std::string_view source, const BuildOptions& options, const std::set<std::string>& kept) {
    // Wave's grammars and pools are shared by all of its contexts.
    static std::mutex oneAtATime;
    const std::scoped_lock lock(oneAtATime);
    WaveInput input(source, options);
    WaveContext context(input.text.begin(), input.text.end(), sourceName, {.kept = &kept});
    try {
        configure(context, options);
        bool isInPragma = false;
        for (const WaveToken& token : context) {
            const std::string text = token.get_value().c_str();
            if (token == wave::T_PP_PRAGMA || (token == wave::T_POUND && !isInPragma)) {
                pragmas.emplace_back();
                isInPragma = true;
            } else if (isInPragma) {
                isInPragma = text.find('\n') == std::string::npos;
                pragmas.back() += isInPragma ? text : "";
            } else if (!IS_CATEGORY(token, wave::WhiteSpaceTokenType) && !IS_CATEGORY(token, wave::EOLTokenType) &&
                       !IS_CATEGORY(token, wave::EOFTokenType) && !text.empty()) {
                append(lexemes, {text, input.sourceLine(std::max(lineInSource(token), context.get_hooks().line))});
            }
            if (lexemes.size() > mostLexemes)
                throw Error("its macros expand to too much text");
        }
    } catch (const wave::cpp_exception& error) {
        failure = error.description();
    } catch (const wave::cpplexer::lexing_exception& error) {
        failure = error.description();
    } catch (const std::exception& error) {
        failure = error.what();
    }
    undefinedNames = context.get_hooks().undefinedNames;
}

Tokens Preprocessed::words() const {
    Tokens all;
    all.reserve(lexemes.size());
    for (const Lexeme& lexeme : lexemes)
        all.emplace_back(lexeme.text);
    return all;
}

} // namespace umatscope
