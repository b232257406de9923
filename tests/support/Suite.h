#pragma once

#include <QTest>

#include <functional>
#include <map>
#include <memory>

namespace umatscope::test {

/// Every suite in the program, by its class name, which is also its file's.
inline std::map<QString, std::function<std::unique_ptr<QObject>()>>& suites() {
    static std::map<QString, std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

/// The message of the exception that `action` throws, or "nothing thrown".
template <class Action>
QString errorOf(const Action& action) {
    try {
        action();
    } catch (const std::exception& error) {
        return error.what();
    }
    return "nothing thrown";
}

} // namespace umatscope::test

#define REGISTER_SUITE(Class)                                                                                          \
    [[maybe_unused]] const bool registered##Class =                                                                    \
        suites().emplace(#Class, [] { return std::make_unique<Class>(); }).second

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString& wholeText = (text);                                                                             \
        QVERIFY2(wholeText.contains(part), qPrintable(wholeText));                                                     \
    } while (false)

#define VERIFY_SAME_PIXELS(first, second) QCOMPARE(countDifferences(first, second), std::size_t{0})
