#include "engine/userkernel/dryrun/DryReader.h"

#include "engine/userkernel/source/ScalarType.h"

namespace umatscope {
namespace {

bool isQualifier(std::string_view word) {
    word.remove_prefix(word.starts_with("__") ? 2 : 0);
    return isAmong(word, {"const", "global", "local", "private", "constant", "volatile", "restrict", "static", "inline",
                          "read_only", "write_only", "read_write", "kernel"});
}

} // namespace

DryReader::DryReader(const Tokens& lexemes) : m_lexemes(lexemes) {
    for (std::size_t start = 0; !peek().empty();) {
        const std::string_view word = next();
        if (word == "typedef") {
            readTypedef();
        } else if (word == "=") {
            globals.push_back(start);
            skipPast(";");
        } else if (isName(word) && take("(")) {
            const std::size_t parameters = at;
            skipPast(")");
            if (peek() == "{")
                functions.emplace(word, parameters);
        } else if (word == "{") {
            skipPast("}");
        }
        start = isAmong(word, {"typedef", "=", "{", ";"}) ? at : start;
    }
}

void DryReader::readTypedef() {
    const DryType type = takeType().value_or(DryType());
    skipPast(";");
    m_typedefs.emplace(m_lexemes[std::max<std::size_t>(at, 2) - 2], type);
}

void DryReader::skipPast(std::string_view mark) {
    for (int depth = 0; depth >= 0 && !peek().empty();) {
        const std::string_view word = next();
        if (depth == 0 && word == mark)
            return;
        depth += static_cast<int>(isAmong(word, {"(", "[", "{"})) - static_cast<int>(isAmong(word, {")", "]", "}"}));
    }
}

std::optional<DryType> DryReader::takeType() {
    const std::size_t start = at;
    DryType type;
    for (; isName(peek()); next()) {
        const std::string_view word = peek();
        const ValueType known = ValueType::of(isAmong(word, {"unsigned", "signed", "bool"}) ? "int"
                                              : word == "size_t"                            ? "long"
                                                                                            : word);
        if (known.scalar != nullptr)
            type = {static_cast<double>(known.bytes()), static_cast<double>(known.scalar->bytes), known.scalar->isWhole,
                    type.isLocal};
        else if (m_typedefs.contains(word))
            type = m_typedefs.at(word);
        else if (isAmong(word, {"local", "__local"}))
            type.isLocal = true;
        else if (word == "struct" && isName(peek(1)))
            next();
        else if (!isQualifier(word) && word != "void" && !isName(peek(1)))
            break;
    }
    return at > start ? std::optional(type) : std::nullopt;
}

bool DryReader::takeStars() {
    bool hasStar = false;
    for (; peek() == "*" || isQualifier(peek()); next())
        hasStar = hasStar || peek() == "*";
    return hasStar;
}

} // namespace umatscope
