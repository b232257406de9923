#include "engine/recipe/RecipeFile.h"
#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

#include <QJsonArray>

namespace umatscope::test {

/// Recipes and tables of objects on the command line.
class RecipesTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;
    const QString m_coins = dataPath("skimage/coins.tif");

    Finished run(const QString& options) const {
        return runUmatscope(QStringList{"run", m_coins} + options.split(' '));
    }

private slots:
    void aRecipeGivesTheSameRunAgain() {
        const QString file = m_scratch.path("recipe.json");
        for (const QString options :
             {"--before blur:1.5 --thresh otsu --after open:5 --after min-area:30 --connectivity 4",
              "--local sauvola --window 21 --k 0.1", "--range 3,inf", "--classes 3", "--hysteresis 80 --thresh yen",
              "--before kernel::/kernels/sobel.cl,gain=2 --thresh 40",
              "--kernel :/kernels/soft-threshold.cl --thresh 70"}) {
            QCOMPARE(run(options + " --save-recipe " + file + " -o " + m_scratch.path("first.png")).err, "");
            QCOMPARE(run("--recipe " + file + " -o " + m_scratch.path("second.png")).err, "");
            QCOMPARE(contentOf(m_scratch.path("second.png")), contentOf(m_scratch.path("first.png")));
            QVERIFY(QFile::remove(m_scratch.path("first.png")) && QFile::remove(m_scratch.path("second.png")));
        }
    }

    void opensFormatOne() {
        const Recipe recipe = readRecipe(toPath(dataPath("stored/v1/recipe.json")));
        Chain expected = recipeOf("--before blur:1.5 --before median:5 --thresh otsu --type binary-inv --region "
                                  "1,2,30,40 --after min-area:30 --connectivity 4 --objects unused")
                             .chain;
        expected.row[1].isOn = false;
        QCOMPARE(qs(*recipe.chain.list(Stage::Clean).at(1).values.find<SourceFile>("kernel").value().text),
                 "// a kernel\n");
        expected.add(recipe.chain.list(Stage::Clean).at(1));
        QVERIFY(recipe.chain == expected);
        QCOMPARE(recipe.channel, Channel::Green);
        writeRecipe(recipe, toPath(m_scratch.path("again.json")));
        QVERIFY(readRecipe(toPath(m_scratch.path("again.json"))) == recipe);
    }

    void optionsBesideARecipeWin() {
        const QString file = m_scratch.path("base.json");
        const auto merged = [&](const QString& stored, const QString& given) {
            writeRecipe(recipeOf(stored), toPath(file));
            return recipeOf(given + " --recipe " + file);
        };
        QVERIFY(merged("--before blur:2 --thresh otsu --channel red", "--thresh 9") ==
                recipeOf("--before blur:2 --thresh 9 --channel red"));
        QVERIFY(merged("--before blur:2 --after open:3", "--before median:3 --channel blue") ==
                recipeOf("--before median:3 --after open:3 --channel blue"));
        QVERIFY(merged("--local sauvola --k 0.3 --window 9", "--local nick") == recipeOf("--local nick --window 9"));
        QVERIFY(merged("--local sauvola --k 0.3", "--window 9") == recipeOf("--local sauvola --k 0.3 --window 9"));
        QVERIFY(merged("--hsv 0,9,0,9,0,9 --maxval 1", "--thresh li") == recipeOf("--thresh li --maxval 1"));
        QVERIFY(merged("--thresh otsu --type trunc", "--range 1,2") == recipeOf("--range 1,2"));
    }

    void aDamagedRecipeIsRefusedWithItsCause() {
        const auto refusal = [&](const QByteArray& text) {
            return errorOf([&] { readRecipe(toPath(m_scratch.write("bad.json", text))); });
        };
        const auto withStep = [&](const QByteArray& step) {
            return refusal(R"({"format": 1, "steps": [)" + step + "]}");
        };
        VERIFY_CONTAINS(refusal("{\n\"format\": 1,\n]"), "in line 3");
        VERIFY_CONTAINS(refusal(R"({"format": 3})"), "newer version");
        VERIFY_CONTAINS(refusal("[]"), "list of \"steps\"");
        VERIFY_CONTAINS(withStep(R"({"name": "sharpen"})"), "no operation sharpen");
        VERIFY_CONTAINS(withStep(R"({"name": "median", "parameters": {"size": 4}})"),
                        "size takes an odd number from 1 to 255");
        VERIFY_CONTAINS(withStep(R"({"name": "range"})"), "lacks the parameter range");
        VERIFY_CONTAINS(withStep(R"({"name": "open"}, {"name": "blur"})"), "out of order");
        VERIFY_CONTAINS(withStep(R"({"name": "blur", "paramters": {}})"), "paramters");
    }

    void oneTableServesABatch() {
        const QString first = m_scratch.save("=a,\"b.png", rowImage(Depth::U8, {200, 210, 0, 255}));
        const QString second = m_scratch.save("none.png", rowImage(Depth::U8, {0}));
        const QString table = m_scratch.path("objects.csv");
        const Finished done = runUmatscope({"run", first, second, first, "--objects", table, "--json"});
        QCOMPARE((QJsonArray{done.at("objects"), done.at("objects", 1)}), (QJsonArray{2, 0}));
        const QString file = '"' + QString(first).replace('"', "\"\"") + '"';
        const QString rows =
            file + ",1,1,2,0.5,0,0,0,2,1,205,200,210,,\r\n" + file + ",1,2,1,3,0,3,0,1,1,255,255,255,,\r\n";
        const QString expected =
            "file,page,id,area,x,y,left,top,width,height,mean,min,max,calibrated_area,unit\r\n" + rows + rows;
        QCOMPARE(contentOf(table), expected);

        VERIFY_CONTAINS(runUmatscope({"run", first, "--objects", table, "--type", "trunc"}).err,
                        "needs a binary result");
        QCOMPARE(contentOf(table), expected);
        VERIFY_CONTAINS(runUmatscope({"run", first, "--objects", first}).err, "will not overwrite");
        QCOMPARE(readImage(first).image.width(), 4);
    }

    void aWrongStepIsWrongUsageWithTheValidOnes() {
        for (const auto& [options, said] :
             QList<std::pair<QString, QString>>{{"--after blur", "fill-holes"},
                                                {"--before median:4", "an odd number from 1 to 255"},
                                                {"--after fill-holes:2", "takes fill-holes, not"},
                                                {"--after smudge", "min-area:AREA"},
                                                {"--range 9,1", "LOW not above HIGH"},
                                                {"--hsv 0,200,0,1,0,1", "0 to 179"},
                                                {"--classes 6", "2 to 5"},
                                                {"--connectivity 4", "needs --objects"},
                                                {"--range 1,2 --classes 3", "does not apply to --classes"},
                                                {"--range 1,2 --type trunc", "binary or binary-inv"},
                                                {"--local nick --contrast 3", "does not apply to --local nick"}}) {
            const Finished refused = run(options);
            QCOMPARE(refused.status, 2);
            VERIFY_CONTAINS(refused.err, said);
        }
    }
};

REGISTER_SUITE(RecipesTest);

} // namespace umatscope::test

#include "RecipesTest.moc"
