#include "engine/userkernel/probing/Probing.h"
#include "gui/core/Format.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

namespace umatscope::test {

class ProbeTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const Image m_image = randomImage({41, 23});
    const QString m_file = m_scratch.save("noise.png", m_image);
    const QString m_out = m_scratch.path("values.tif");
    const QString m_kernel = dataPath("kernels/hard-to-probe.cl");

    Finished probe(const QString& what) const {
        return runUmatscope({"run", m_file, "--kernel", m_kernel, "--probe", what, "-o", m_out});
    }

    static QStringList textsOf(const FollowedItem& followed) {
        QStringList texts;
        for (const LineNote& note : followed.notes)
            texts << QString::number(note.line) + ": " + (note.hasRun ? qs(note.text) : "-");
        return texts;
    }

private slots:
    void anExpressionIsTakenJustAfterItsLineFirstRan() {
        using Values = std::function<double(int, int)>;
        for (const auto& [what, width, expected] : QList<std::tuple<QString, int, Values>>{
                 {"10:box.a", 41, [&](int x, int y) { return m_image.at(x, y); }},
                 {"13:i + y", 41, [](int, int y) { return y; }},
                 {"14:s", 41, [](int x, int) { return x; }},
                 {"18:x < 3 ? s : -1", 41, [](int x, int) { return x < 3 ? 2 * x + 4 : -1; }},
                 {"21:s", 41, [](int x, int) { return x < 3 ? 2.0 * x : NAN; }},
                 {"20:v", 82, [](int x, int) { return x < 6 ? std::floor(x / 2.0) * (1 + x % 2) : NAN; }},
                 {"3:v", 41, [](int x, int) { return x < 3 ? 1.0 * x : NAN; }}}) {
            const Finished done = probe(what);
            QVERIFY2(done.status == 0, qPrintable(what + done.err));
            QVERIFY2(numericDifference(readImage(m_out).image, makeImage(width, 23, Depth::F32, expected), 0).pixels ==
                         0,
                     qPrintable(what));
        }
    }

    void whatCannotBeProbedIsSaidWithItsLine() {
        for (const auto& [what, cause] :
             {std::pair{"10:box", "cannot probe box on line 10: it is no number and no vector"},
              {"9:row", "it is a pointer or an array"},
              {"7:s", "undeclared identifier 's'"},
              {"11:s++", "may not change anything"},
              {"5:v", "no statement"},
              {"16:x", "no statement"}}) {
            const Finished done = probe(what);
            VERIFY_CONTAINS(done.err, cause);
            QCOMPARE(done.status, 1);
        }
        QCOMPARE(probe("x").status, 2);
        QCOMPARE(runUmatscope({"run", m_file, "--kernel", m_kernel, "--probe", "7:x", "-o", m_file}).status, 1);
    }

    void aPixelShowsItsValuesRoundsAndBranchesAndLeavesTheResultAlone() {
        Engine engine(m_scratch.storage());
        const Request request{m_image, recipeOf("--kernel " + m_kernel).chain};
        const Ran before = runOn(engine, request);
        const FollowedItem followed = followPixel(engine, request, 2, 5);
        QCOMPARE(textsOf(followed),
                 (QStringList{"3: result = 4", "7: x = 2   y = 5", "8: not taken", "9: ", "10: ", "11: s = 0",
                              "13: 8 rounds   i = 0, 1, 2, 3, 4 … 7", "14: taken 2 of 8 times   s = 2, 8", "18: taken",
                              "20: v = (2 4)", "21: s = 4", "22: -", "23: -",
                              "24: dst[…] = " + QString::number(before.picture.at(2, 5))}));
        QCOMPARE(followed.leftOut,
                 std::vector<std::string>{"Line 10: box cannot be shown, since it is no number and no vector."});
        VERIFY_SAME_PIXELS(runOn(engine, request).picture, before.picture);
    }

    void ourKernelsAndOpenCvsCanBeFollowed() {
        Engine engine(m_scratch.storage());
        QList<Request> requests;
        for (const char* example : {"sobel", "tiled-blur", "vload16"})
            requests.append({m_image, recipeOf(QString("--kernel :/kernels/%1.cl").arg(example)).chain});
        for (const auto& [function, file] : captureFiveFilters(m_scratch, 208))
            requests << Recipe().requestFor(Document::ofCapture(toPath(file)));
        for (const Request& request : requests) {
            const FollowedItem followed = followPixel(engine, request, 20, 9);
            QVERIFY2(followed.leftOut.empty(), followed.leftOut.empty() ? "" : followed.leftOut.front().c_str());
            QVERIFY2(textsOf(followed).filter(" = ").size() >= 3, qPrintable(textsOf(followed).join('\n')));
        }
    }
};

REGISTER_SUITE(ProbeTest);

} // namespace umatscope::test

#include "ProbeTest.moc"
