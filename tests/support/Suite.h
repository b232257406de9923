#pragma once

#include <QTest>

#include <QRegularExpression>
#include <functional>
#include <map>
#include <memory>

namespace umatscope::test {

struct Suite {
    std::function<std::unique_ptr<QObject>()> make;
    const QMetaObject* type = nullptr;
};

/// Every suite in the program, by its class name, which is also its file's.
inline std::map<QString, Suite>& suites() {
    static std::map<QString, Suite> all;
    return all;
}

/// The names of a suite's tests. There are none for an unknown suite.
inline QStringList functionsOf(const QString& suite) {
    QStringList names;
    const QMetaObject& type = suites().contains(suite) ? *suites().at(suite).type : QObject::staticMetaObject;
    for (int i = QObject::staticMetaObject.methodCount(); i < type.methodCount(); ++i)
        names << type.method(i).name();
    return names.filter(QRegularExpression("^(?!(init|cleanup)(TestCase)?$|.*_data$)"));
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
        suites().emplace(#Class, Suite{[] { return std::make_unique<Class>(); }, &Class::staticMetaObject}).second

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString& wholeText = (text);                                                                             \
        QVERIFY2(wholeText.contains(part), qPrintable(wholeText));                                                     \
    } while (false)

#define VERIFY_SAME_PIXELS(first, second) QCOMPARE(countDifferences(first, second), std::size_t{0})
