#include "engine/check/SampleChains.h"
#include "engine/check/Trial.h"
#include "engine/recipe/ChainJson.h"
#include "engine/recipe/CommandText.h"
#include "engine/recipe/OperationTable.h"
#include "gui/core/Format.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

#include <QDir>
#include <QJsonDocument>

namespace umatscope::test {

/// Walks the table, so a new operation is covered without a change here. OclgrindTest walks it too.
class OperationsTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;

    static void addOperations() {
        QTest::addColumn<int>("row");
        for (int row = 0; row < std::ssize(operations()); ++row) {
            if (operations()[row].get().hasHostVersion())
                QTest::newRow(operations()[row].get().name.c_str()) << row;
        }
    }

    static Shape shapeFor(const Operation& operation, int variant, int round, Dice& dice) {
        return {round == 0 ? 1 : dice.between(2, round == 1 ? 2500 : 200), round == 2 ? 1 : dice.between(2, 60),
                variant % 3 == 2 || operation.needsColour() ? 3 : 1,
                operation.needsColour()
                    ? Depth::U8
                    : allDepths.at((variant + (operation.name == "local" ? round : 0)) % allDepths.size())};
    }

private slots:
    void deviceEqualsHost_data() { addOperations(); }

    void deviceEqualsHost() {
        QFETCH(int, row);
        const Operation& operation = operations()[row];
        Engine engine(m_scratch.storage());
        Dice dice(row);
        int accepted = 0;
        for (int variant = 0; variant < std::max<int>(allDepths.size(), variantsOf(operation)); ++variant) {
            for (int round = 0; round < 6; ++round) {
                const Source source(randomImage(shapeFor(operation, variant, round, dice), round));
                const Request request{source, sampleChain(operation, variant, source.stepInput(), dice)};
                const Verdict verdict = tryChain(engine, request);
                QCOMPARE(qs(verdict.disagreement), "");
                accepted += verdict.wasCompared ? 1 : 0;
            }
        }
        QCOMPARE_GE(accepted, 6);
    }

    void eachLaunchIsReportedWithItsOwnProgram_data() { addOperations(); }

    void eachLaunchIsReportedWithItsOwnProgram() {
        QFETCH(int, row);
        const Operation& operation = operations()[row];
        Engine engine(m_scratch.storage());
        Dice dice(row);
        int launches = 0;
        for (int variant = 0; variant < std::max<int>(allDepths.size(), variantsOf(operation)); ++variant) {
            const Source source(randomImage(shapeFor(operation, variant, 0, dice), 0));
            const Request request{source, sampleChain(operation, variant, source.stepInput(), dice)};
            if (!tryChain(engine, request).wasCompared)
                continue;
            for (const ListedKernel& listed : engine.evaluator.evaluate(request).report().kernels()) {
                const QString text = qs(engine.cache.inspect(listed.run.lookup.key).value().key.source);
                QVERIFY2(text.contains(QRegularExpression("void\\s+" + qs(listed.run.launch.kernel) + "\\(")),
                         (listed.run.launch.kernel + " is not in " + listed.run.lookup.kernel).c_str());
                ++launches;
            }
        }
        QCOMPARE_GT(launches, 0);
    }

    void valuesSurviveCommandTextAndJson_data() { addOperations(); }

    void valuesSurviveCommandTextAndJson() {
        QFETCH(int, row);
        const Operation& operation = operations()[row];
        const StepInput stepInput{{{300, 200, 1, Depth::F32}, {-1, 1}}};
        const auto restore = qScopeGuard([folder = QDir::currentPath()] { QDir::setCurrent(folder); });
        QDir::setCurrent(m_scratch.path());
        Dice dice(row);
        for (int variant = 0; variant < variantsOf(operation); ++variant) {
            const Chain chain = sampleChain(operation, variant, stepInput, dice);
            const Values options = optionsOf(chain);
            for (const auto& [name, value] : options.entries()) {
                if (const auto* file = std::get_if<SourceFile>(&value))
                    m_scratch.write(pathText(file->path), QByteArray::fromStdString(*file->text));
            }
            std::vector<std::string> words{"umatscope", "run", "in.png"};
            std::ranges::copy(chainWordsOf(chain, stepInput), std::back_inserter(words));
            if (chain.measures())
                words.insert(words.end(), {"--objects", "objects.csv"});
            const Chain parsed = parsedRecipe(words).chain;
            QVERIFY(parsed.list(Stage::Prepare) == chain.list(Stage::Prepare) &&
                    parsed.list(Stage::Clean) == chain.list(Stage::Clean));
            for (const auto& [name, value] : options.entries())
                QVERIFY2(chain.effective(name) == nullptr || optionsOf(parsed)[name] == value, name.c_str());

            Json steps;
            for (const Step& step : chain.steps())
                steps += toJson(step);
            const Chain read = chainFromJson(Json::parse(jsonText(steps)));
            QVERIFY(read.list(Stage::Prepare) == chain.list(Stage::Prepare) &&
                    read.list(Stage::Clean) == chain.list(Stage::Clean));
            for (const auto& [name, value] : options.entries())
                QCOMPARE(qs(valueText(optionsOf(read)[name])), qs(valueText(value)));
        }
    }

    void isDescribedWhole_data() { addOperations(); }

    void isDescribedWhole() {
        QFETCH(int, row);
        const Operation& operation = operations()[row];
        static const QString help = runUmatscope({"--help-all"}).out.simplified();
        for (const Parameter& parameter : operation.parameters) {
            QVERIFY2(!parameter.title.empty() && parameter.help.ends_with('.'), parameter.name.c_str());
            if (!std::holds_alternative<ChosenNumbers>(parameter.domain))
                VERIFY_CONTAINS(help, qs(operation.isListed() ? operation.help : parameter.help));
            if (const Value standard = parameter.defaultFor({{{9, 9}, {0, 255}}});
                parameter.placement != Placement::None)
                QVERIFY2(accepts(parameter.domain, standard), parameter.name.c_str());
        }
    }
};

REGISTER_SUITE(OperationsTest);

} // namespace umatscope::test

#include "OperationsTest.moc"
