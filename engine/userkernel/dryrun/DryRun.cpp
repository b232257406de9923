#include "engine/userkernel/dryrun/DryRun.h"

#include "engine/base/ScopeExit.h"
#include "engine/base/Text.h"
#include "engine/userkernel/dryrun/DryDevice.h"
#include "engine/userkernel/dryrun/DryReader.h"
#include "engine/userkernel/source/Formula.h"

namespace umatscope {
namespace {

/// 0 for a word that is no binary operator.
int precedenceOf(std::string_view sign) {
    static const std::map<std::string_view, int> all{{"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
                                                     {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
                                                     {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
    const auto found = all.find(sign);
    return found != all.end() ? found->second : 0;
}

/// The lanes that a member selects. A struct's member counts by its first letter.
std::vector<std::size_t> lanesOf(std::string_view member) {
    if (isAmong(member, {"lo", "hi", "even", "odd"}))
        return {0, 1, 2, 3};
    const bool isNumbered = member.size() > 1 && lowered(member)[0] == 's' && !isName(member.substr(1));
    const bool isSwizzle = isNumbered || member.find_first_not_of("xyzwrgba") == std::string_view::npos;
    std::vector<std::size_t> lanes;
    for (const char letter : lowered(member.substr(isNumbered ? 1 : 0, isSwizzle ? 4 : 1)))
        lanes.push_back(std::string_view("xyzwrgba0123").find(letter) % 4);
    return lanes;
}

DryValue declaredAs(const DryType& type, bool isPointer, DryValue value) {
    if (isPointer && value.isPointer() && type.bytes > 0)
        std::tie(value.elementBytes, value.laneBytes, value.isWhole) =
            std::tie(type.bytes, type.laneBytes, type.isWhole);
    if (isPointer || value.isPointer() || type.bytes == 0)
        return value;
    value.isVector = type.bytes > type.laneBytes;
    return value.converted(type.isWhole);
}

DryValue valueOf(const KernelParameter& parameter, const NamedNumbers& values) {
    const ValueType type = parameter.element();
    DryValue value = DryValue::of(0, type.scalar == nullptr || type.scalar->isWhole);
    value.argument = parameter.name;
    if (parameter.space == KernelParameter::Space::Local)
        return {.isArray = true};
    if (parameter.space != KernelParameter::Space::Private || parameter.isImageObject()) {
        value.laneBytes = type.scalar != nullptr ? static_cast<double>(type.scalar->bytes) : 1;
        value.elementBytes = value.laneBytes * static_cast<double>(parameter.storedLanes());
        return value;
    }
    value.isVector = type.lanes > 1;
    for (std::size_t lane = 0; lane < value.lanes.size(); ++lane) {
        const auto given = values.find(laneName(parameter.name, lane % type.lanes, type.lanes));
        value.lanes.at(lane).number = given != values.end() ? given->second : NAN;
    }
    return value;
}

// NOLINTBEGIN(misc-no-recursion)
class Walker {
public:
    Walker(const Tokens& lexemes, const DryLaunch& launch) : m_text(lexemes), m_launch(launch), m_device(launch) {}

    DryTrace run(const std::string& entry, const std::vector<KernelParameter>& signature) {
        if (!m_text.functions.contains(entry))
            return {};
        m_text.work = 0;
        for (const auto& [name, number] : m_launch.values)
            m_variables.emplace_back(name, DryValue::of(number));
        for (const std::size_t place : m_text.globals) {
            m_text.at = place;
            statement();
        }
        for (const KernelParameter& parameter : signature)
            m_variables.emplace_back(parameter.name, valueOf(parameter, m_launch.values));
        m_text.at = m_text.functions.at(entry);
        m_text.skipPast(")");
        statement();
        return m_device.trace;
    }

private:
    enum class Jump : std::uint8_t { None, Continue, Break, Return };

    /// A value that may still be assigned to.
    struct Operand {
        DryValue value;
        std::string_view variable;
        std::vector<std::size_t> lanes;
        /// `value` is then the pointer to it.
        bool isInMemory = false;
    };

    static constexpr std::size_t workForLoops = 150'000;
    static constexpr std::size_t mostWork = 500'000;
    static constexpr std::size_t mostVariables = 1000;
    static constexpr int deepest = 200;

    /// Counts one level of the descent. Beyond the limits the rest of the text is passed over.
    auto descend() {
        if (++m_depth > deepest || ++m_text.work > mostWork || m_variables.size() > mostVariables)
            m_text.at = SIZE_MAX / 2;
        return ScopeExit([this] { --m_depth; });
    }

    void setJump(Jump jump) {
        m_jump = jump;
        m_device.isReached = m_isLive && jump == Jump::None;
    }

    /// Reads a branch. What it assigns counts unless the condition is known to fail.
    void branch(std::optional<bool> condition, const std::function<void()>& read) {
        const auto variables = condition == false ? m_variables : decltype(m_variables)();
        m_text.work += variables.size() / 8;
        const bool wasLive = std::exchange(m_isLive, m_isLive && condition != false);
        const bool wasSure = std::exchange(m_isSure, m_isSure && condition.has_value());
        setJump(m_jump);
        read();
        std::tie(m_isLive, m_isSure) = std::tie(wasLive, wasSure);
        setJump(m_jump);
        if (condition == false)
            m_variables = variables;
    }

    static std::optional<bool> opposite(std::optional<bool> truth) { return truth ? std::optional(!*truth) : truth; }

    void statement() {
        const auto level = descend();
        if (m_text.take("{")) {
            const std::size_t outer = m_variables.size();
            while (!m_text.take("}") && !m_text.peek().empty())
                statement();
            m_variables.resize(outer);
        } else if (isAmong(m_text.peek(), {"if", "switch"})) {
            const bool isIf = m_text.next() == "if";
            const std::optional<bool> truth = read(primary()).truth();
            branch(isIf ? truth : std::nullopt, [this] { statement(); });
            if (m_text.take("else"))
                branch(opposite(truth), [this] { statement(); });
        } else if (isAmong(m_text.peek(), {"for", "while"})) {
            loop();
        } else if (isAmong(m_text.peek(), {"return", "break", "continue"})) {
            jump();
        } else if (isAmong(m_text.peek(), {"case", "default"})) {
            m_text.skipPast(":");
        } else if (!m_text.take("do") && !m_text.take(";")) {
            plainStatement();
        }
    }

    void plainStatement() {
        const std::size_t start = m_text.at;
        if (const std::optional<DryType> type = m_text.takeType()) {
            for (bool goesOn = true; goesOn; goesOn = m_text.take(","))
                declare(*type);
        } else {
            expression();
        }
        if (!m_text.take(";") && m_text.at == start)
            m_text.next();
    }

    void declare(const DryType& type) {
        const bool isPointer = m_text.takeStars();
        const std::string_view name = isName(m_text.peek()) ? m_text.next() : "";
        std::vector<double> sides;
        for (; m_text.take("["); m_text.take("]"))
            sides.push_back(expression().number());
        if (type.isLocal && sides.size() == 2 && sides[0] >= 1 && sides[1] >= 1 && !m_device.trace.tile)
            m_device.trace.tile = {static_cast<std::size_t>(sides[1]), static_cast<std::size_t>(sides[0])};
        const DryValue value = m_text.take("=") ? read(assignment()) : DryValue();
        m_variables.emplace_back(name, declaredAs(type, isPointer, sides.empty() ? value : DryValue{.isArray = true}));
        noteColour(name, value);
    }

    void jump() {
        const std::string_view word = m_text.next();
        if (word == "return" && m_text.peek() != ";") {
            const DryValue value = expression();
            m_returned = m_device.isReached || !m_returned ? value : m_returned;
        }
        m_text.take(";");
        if (m_device.isReached && m_isSure)
            setJump(word == "return" ? Jump::Return : word == "break" ? Jump::Break : Jump::Continue);
    }

    void loop() {
        const bool isFor = m_text.next() == "for";
        const std::size_t outer = m_variables.size();
        m_text.take("(");
        if (isFor)
            statement();
        const std::size_t condition = m_text.at;
        m_text.skipPast(")");
        const std::size_t body = m_text.at;
        std::size_t end = body;
        for (bool isFirst = true, goesOn = true; goesOn; isFirst = false) {
            m_text.at = condition;
            const std::optional<bool> truth = m_text.peek() == ";" ? std::nullopt : expression().truth();
            if (!isFirst && truth != true)
                break;
            const std::size_t step = m_text.take(";") ? m_text.at : 0;
            const bool wasReached = m_device.isReached;
            m_text.at = body;
            branch(truth, [this] { statement(); });
            end = m_text.at;
            goesOn = wasReached && truth == true && m_jump <= Jump::Continue && m_text.work < workForLoops;
            if (wasReached && m_jump != Jump::Return)
                setJump(Jump::None);
            m_text.at = step;
            if (goesOn && step > 0)
                expression();
        }
        m_text.at = end;
        m_variables.resize(outer);
    }

    DryValue expression() {
        DryValue value = read(assignment());
        while (m_text.take(","))
            value = read(assignment());
        return value;
    }

    Operand assignment() {
        Operand left = unary();
        if (const std::string_view sign = m_text.peek(); sign.ends_with('=') && precedenceOf(sign) == 0) {
            m_text.next();
            const DryValue right = read(assignment());
            return {write(left, sign == "=" ? right : calculate(sign.substr(0, sign.size() - 1), read(left), right))};
        }
        if (precedenceOf(m_text.peek()) == 0 && m_text.peek() != "?")
            return left;
        const DryValue value = binary(read(left), 1);
        return {m_text.take("?") ? choice(value.truth()) : value};
    }

    DryValue choice(std::optional<bool> truth) {
        std::array<DryValue, 2> values;
        branch(truth, [&] { values[0] = expression(); });
        m_text.take(":");
        branch(opposite(truth), [&] { values[1] = read(assignment()); });
        return values.at(truth.value_or(values[0].isOfPixels() || !values[1].isOfPixels()) ? 0 : 1);
    }

    DryValue binary(DryValue left, int lowest) {
        while (precedenceOf(m_text.peek()) >= lowest) {
            const std::string_view sign = m_text.next();
            left = calculate(sign, left, binary(read(unary()), precedenceOf(sign) + 1));
        }
        return left;
    }

    DryValue calculate(std::string_view sign, const DryValue& left, const DryValue& right) {
        constexpr double smallest = 16;
        for (const auto& [limit, other] : {std::tie(left, right), std::tie(right, left)}) {
            if (isAmong(sign, {"<", ">", "<=", ">="}) && !limit.argument.empty() && !limit.isPointer() &&
                !other.isOfPixels() && other.number() >= smallest)
                m_device.trace.comparedWith.emplace(limit.argument, other.number());
        }
        return combine(sign, left, right, m_device.trace.clues);
    }

    Operand unary() {
        const auto level = descend();
        const std::string_view sign = m_text.peek();
        if (!isAmong(sign, {"-", "+", "!", "~", "*", "&", "++", "--"}))
            return postfix();
        m_text.next();
        const Operand operand = unary();
        if (sign == "*")
            return elementOf(operand, DryValue::of(0));
        if (sign == "&")
            return {operand.isInMemory ? operand.value : DryValue()};
        if (sign.size() == 2)
            return {write(operand, calculate(sign.substr(1), read(operand), DryValue::of(1)))};
        return {calculate(sign == "!"   ? "=="
                          : sign == "+" ? "+"
                                        : "-",
                          DryValue::of(sign == "~" ? -1 : 0), read(operand))};
    }

    Operand postfix() {
        for (Operand operand = primary();;) {
            if (m_text.take("[")) {
                operand = elementOf(operand, expression());
                m_text.take("]");
            } else if (isAmong(m_text.peek(), {".", "->"})) {
                operand = m_text.next() == "." ? operand : elementOf(operand, DryValue::of(0));
                operand.lanes = lanesOf(m_text.next());
            } else if (isAmong(m_text.peek(), {"++", "--"})) {
                const DryValue before = read(operand);
                write(operand, calculate(m_text.next().substr(1), before, DryValue::of(1)));
                operand = {before};
            } else {
                return operand;
            }
        }
    }

    /// All entries of a private or local array are one variable, which keeps only pixels.
    Operand elementOf(const Operand& array, const DryValue& index) {
        if (array.isInMemory)
            return array;
        if (array.value.isPointer())
            return {.value = calculate("+", array.value, index), .isInMemory = true};
        m_device.trace.clues.expectsUnitRange |= index.lanes[0].origins % DryValue::sample != 0 && index.number() > 256;
        return array.value.isArray ? array : Operand();
    }

    Operand primary() {
        if (m_text.peek() == "(" || m_text.peek() == "{")
            return bracketed();
        if (m_text.take("sizeof") && m_text.take("(")) {
            const double bytes = m_text.takeType().value_or(DryType()).bytes;
            m_text.skipPast(")");
            return {DryValue::of(bytes > 0 ? bytes : NAN)};
        }
        if (!isName(m_text.peek())) {
            const std::optional<Number> number = literalOf(m_text.peek());
            m_text.at += number ? 1 : 0;
            return {number ? DryValue::of(number->value, number->isWhole) : DryValue()};
        }
        const std::string_view name = m_text.next();
        if (m_text.take("("))
            return {call(name, listUpTo(")"))};
        const DryValue* value = find(name);
        return {value != nullptr ? *value : DryValue(), name};
    }

    /// A cast, a vector or a plain expression.
    Operand bracketed() {
        const std::string_view closing = m_text.next() == "(" ? ")" : "}";
        if (const std::optional<DryType> type = m_text.takeType()) {
            const bool isPointer = m_text.takeStars();
            m_text.skipPast(")");
            return {declaredAs(*type, isPointer, read(unary()))};
        }
        Operand first = assignment();
        if (m_text.take(closing))
            return first;
        std::vector items{read(first)};
        m_text.take(",");
        std::ranges::copy(listUpTo(closing), std::back_inserter(items));
        DryValue vector{.isWhole = items.front().isWhole, .isVector = true};
        // Among fewer than four items, a vector fills the lanes that the others leave.
        for (std::size_t lane = 0, item = 0; lane < vector.lanes.size() && item < items.size(); ++item) {
            const std::size_t count = items[item].isVector && items.size() < 4 ? 5 - items.size() : 1;
            for (std::size_t own = 0; own < count && lane < vector.lanes.size(); ++own)
                vector.lanes.at(lane++) = items[item].lanes.at(own);
        }
        return {vector};
    }

    std::vector<DryValue> listUpTo(std::string_view closing) {
        std::vector<DryValue> items;
        for (bool goesOn = m_text.peek() != closing; goesOn; goesOn = m_text.take(","))
            items.push_back(read(assignment()));
        m_text.skipPast(closing);
        return items;
    }

    DryValue call(std::string_view name, const std::vector<DryValue>& arguments) {
        if (!m_text.functions.contains(name))
            return m_device.call(name, arguments);
        const std::size_t back = std::exchange(m_text.at, m_text.functions.at(name));
        const std::size_t outer = m_variables.size();
        for (const DryValue& argument : arguments) {
            const DryType type = m_text.takeType().value_or(DryType());
            const bool isPointer = m_text.takeStars();
            m_variables.emplace_back(m_text.peek(), declaredAs(type, isPointer, argument));
            m_text.skipPast(",");
        }
        if (arguments.empty())
            m_text.skipPast(")");
        const auto [jump, wasSure, returned] =
            std::tuple(m_jump, std::exchange(m_isSure, true), std::exchange(m_returned, {}));
        statement();
        m_isSure = wasSure;
        setJump(jump);
        m_variables.resize(outer);
        m_text.at = back;
        return std::exchange(m_returned, returned).value_or(DryValue());
    }

    DryValue* find(std::string_view name) {
        const auto found = std::find_if(m_variables.rbegin(), m_variables.rend(),
                                        [name](const auto& variable) { return variable.first == name; });
        return found != m_variables.rend() && !name.empty() ? &found->second : nullptr;
    }

    DryValue read(const Operand& operand) {
        const DryValue whole = operand.isInMemory ? m_device.load(operand.value) : operand.value;
        if (operand.lanes.empty())
            return whole;
        DryValue part{.isWhole = whole.isWhole, .isVector = operand.lanes.size() > 1};
        for (std::size_t lane = 0; lane < part.lanes.size(); ++lane)
            part.lanes.at(lane) = whole.lanes.at(operand.lanes[lane % operand.lanes.size()]);
        return part;
    }

    DryValue write(const Operand& target, const DryValue& value) {
        if (target.isInMemory)
            m_device.store(target.value);
        DryValue* variable = find(target.variable);
        if (variable == nullptr || (variable->isArray && !value.isOfPixels()))
            return value;
        for (std::size_t lane = 0; lane < target.lanes.size(); ++lane)
            variable->lanes.at(target.lanes[lane]) = value.lanes.at(lane);
        if (target.lanes.empty()) {
            const DryValue before =
                std::exchange(*variable, value.isPointer() ? value : value.converted(variable->isWhole));
            variable->isVector |= before.isVector;
            variable->isArray = before.isArray;
            noteColour(target.variable, value);
        }
        return value;
    }

    void noteColour(std::string_view name, const DryValue& value) {
        if (!value.isOfPixels() || std::isnan(value.lanes[0].place))
            return;
        PixelClues& clues = m_device.trace.clues;
        if (isAmong(lowered(name), {"r", "red"}) && !clues.redPlace)
            clues.redPlace = value.lanes[0].place;
        if (isAmong(lowered(name), {"b", "blue"}) && !clues.bluePlace)
            clues.bluePlace = value.lanes[0].place;
    }

    DryReader m_text;
    const DryLaunch& m_launch;
    DryDevice m_device;
    /// The innermost come last.
    std::vector<std::pair<std::string_view, DryValue>> m_variables;
    std::optional<DryValue> m_returned;
    Jump m_jump = Jump::None;
    /// No condition around the text is known to fail, and none is unknown.
    bool m_isLive = true;
    bool m_isSure = true;
    int m_depth = 0;
};
// NOLINTEND(misc-no-recursion)

} // namespace

DryTrace dryRun(const Tokens& lexemes, const std::string& entry, const std::vector<KernelParameter>& signature,
                const DryLaunch& launch) {
    return Walker(lexemes, launch).run(entry, signature);
}

} // namespace umatscope
