#include "engine/recipe/ChainCode.h"
#include "engine/check/Dice.h"
#include "gui/core/Format.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

#include <QDir>

namespace umatscope::test {

/// Runs the programs that `umatscope code` writes, and compares their pixels with ours.
class ChainCodeTest : public QObject {
    Q_OBJECT

    struct Case {
        QString input;
        QString options;
        Image expected;
        std::optional<std::size_t> objects;
        std::array<QString, 2> code;
    };

    const Scratch m_scratch;
    QList<Case> m_cases;

    void expectOurs(const Case& tried, const Finished& run) {
        QVERIFY2(run.status == 0, qPrintable(tried.options + ": " + run.err));
        const std::size_t wrong = countDifferences(readImage(m_scratch.path("out.tif")).image, tried.expected);
        QVERIFY2(wrong == 0, qPrintable(QString("%1: %2 pixels").arg(tried.options).arg(wrong)));
        QCOMPARE(run.out, tried.objects ? QString("%1 objects\n").arg(*tried.objects) : "");
    }

private slots:
    void initTestCase() {
        const QString coins = dataPath("skimage/coins.tif");
        const QString deep = dataPath("skimage/page-uint16.tif");
        const QString floats = dataPath("skimage/page-float32.tif");
        const QString colours = dataPath("forms/rgb8.png");
        Engine engine(m_scratch.storage());
        for (const auto& [input, options] : QList<std::pair<QString, QString>>{
                 {coins, "--before blur:2 --thresh otsu --after open:5 --objects unused"},
                 {coins, "--before median:5 --before tophat:41 --thresh huang --type tozero"},
                 {coins,
                  "--thresh 120 --maxval 7 --after invert --after fill-holes --after min-area:9 --after clear-border "
                  "--connectivity 4"},
                 {coins, "--thresh 200 --hysteresis 120 --type binary-inv --after erode:4"},
                 {coins, "--classes 4"},
                 {coins, "--local mean --window 31 --offset 2.5 --type binary-inv"},
                 {coins, "--local wolf"},
                 {coins, "--local nick"},
                 {coins, "--local bernsen --contrast 40"},
                 {deep, "--local sauvola --after close:3"},
                 {deep, "--local mean --offset 300"},
                 {deep, "--range 20000.5,1e9"},
                 {deep, "--thresh otsu"},
                 {floats, "--local phansalkar --k 0.1"},
                 {floats, "--local niblack --k -0.2"},
                 {floats, "--before blackhat:9 --thresh li"},
                 {colours, "--hsv 170,15,60,255,40,255 --after dilate:3"},
                 {colours, "--channel red --thresh triangle"},
                 {colours, "--channel all --range 30,180"},
                 {colours, "--thresh 99"},
                 {dataPath("forms/five-pages.tif"), "--page 3 --thresh mean"}}) {
            const Recipe recipe = recipeOf(options);
            const Document document = Document::read(toPath(input), recipe.reading(), openImage);
            const Ran ran = runOn(engine, recipe.requestFor(document));
            Image expected(ran.picture.shape());
            copyPixels(ran.picture, expected);
            m_cases.append({input,
                            options,
                            expected,
                            ran.report.objects(),
                            {qs(chainCode(ran.report, document, Language::Python)),
                             qs(chainCode(ran.report, document, Language::Cpp))}});
        }
    }

    void pythonGivesOurPixels() {
        for (const Case& tried : std::as_const(m_cases))
            expectOurs(tried, runProgram("/usr/bin/python3", {m_scratch.write("program.py", tried.code[0].toUtf8()),
                                                              tried.input, m_scratch.path("out.tif")}));
    }

    void cppGivesOurPixels() {
        // One file holds them all, since each would take seconds to compile.
        QString all = m_cases.first().code[1].section("int main", 0, 0);
        QString choice;
        for (int i = 0; i < m_cases.size(); ++i) {
            all +=
                QString("int main%1").arg(i) + m_cases[i].code[1].section("int main", 1).chopped(2) + "return 0;\n}\n";
            choice += QString("main%1,").arg(i);
        }
        all += "int main(int, char** argv) { return std::vector{" + choice + "}[atoi(argv[1])](3, argv + 1); }\n";
        const Finished built = compileWithOpenCv(m_scratch.write("main.cpp", all.toUtf8()), m_scratch.path("main"));
        QVERIFY2(built.status == 0, qPrintable(built.err));
        for (int i = 0; i < m_cases.size(); ++i)
            expectOurs(m_cases[i], runProgram(m_scratch.path("main"),
                                              {QString::number(i), m_cases[i].input, m_scratch.path("out.tif")}));
    }

    void eachFormOfFileGivesOurPixelsOrIsRefused() {
        QStringList files;
        for (const char* folder : {"forms", "work", "hard"}) {
            for (const QFileInfo& file : QDir(dataPath(folder)).entryInfoList({"*.tif", "*.jp2", "*.webp", "*.p?m"}))
                files << file.filePath();
        }
        QStringList programs;
        QList<Image> ours;
        Engine engine(m_scratch.storage());
        for (const QString& file : files) {
            // Some of the files do not open at all.
            errorOf([&] {
                const Recipe recipe = recipeOf("--type tozero --thresh 1 --device host");
                const Document document =
                    Document::read(toPath(file), {}, [](const Path& path) { return ImageSource(path); });
                const Ran ran = runOn(engine, recipe.requestFor(document));
                const QString code = qs(chainCode(ran.report, document, Language::Python));
                programs << m_scratch.write(QString("form%1.py").arg(ours.size()), code.toUtf8()) << file;
                ours << ran.picture;
            });
        }
        QCOMPARE_GT(ours.size(), 35);
        const Finished run = runProgram(
            "/usr/bin/python3",
            QStringList{"-c", "import runpy, sys\nfor program, file in zip(sys.argv[1::2], sys.argv[2::2]):\n"
                              "    sys.argv = [program, file, program + '.tif']\n    runpy.run_path(program)"} +
                programs);
        QVERIFY2(run.status == 0, qPrintable(run.err));
        for (qsizetype i = 0; i < ours.size(); ++i) {
            const Image theirs = readImage(programs[2 * i] + ".tif").image;
            QVERIFY2(theirs.shape() == ours[i].shape() && numericDifference(theirs, ours[i], 0).pixels == 0,
                     qPrintable(programs[2 * i + 1]));
        }
        VERIFY_CONTAINS(runUmatscope({"code", dataPath("forms/min-is-white16.tif")}).err, "min-is-white");
        VERIFY_CONTAINS(runUmatscope({"code", dataPath("forms/rgb16-planar.tif")}).err, "a TIFF in planes");
    }

    void saysWhatStandsInAndRefusesTheRest() {
        const QString coins = dataPath("skimage/coins.tif");
        VERIFY_CONTAINS(runUmatscope({"code", coins, "--thresh", "li"}).out, "# OpenCV lacks Li");
        VERIFY_CONTAINS(runUmatscope({"code", coins, "--thresh", "otsu", "--language", "c++"}).out,
                        "cv::THRESH_BINARY | cv::THRESH_OTSU");
        const Finished own = runUmatscope({"code", coins, "--before", "kernel::/kernels/sobel.cl"});
        QCOMPARE(own.status, 1);
        QCOMPARE(own.out, "");
        VERIFY_CONTAINS(own.err, "no OpenCV code for the kernel sobel");
        VERIFY_CONTAINS(runUmatscope({"code", coins, "--language", "rust"}).err, "python or c++");
    }
};

REGISTER_SUITE(ChainCodeTest);

} // namespace umatscope::test

#include "ChainCodeTest.moc"
