#include "engine/watch/SourcePrivacy.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"
#include "tests/support/Watching.h"

namespace umatscope::test {

class PrivacyTest : public QObject {
    Q_OBJECT

    static QString stripped(const char* source, SourceSyntax syntax) {
        return QString::fromStdString(withoutPrivateText(source, syntax));
    }

private slots:
    void pythonLosesItsCommentsAndStrings() {
        for (const auto& [source, kept] : {std::pair{"f(\"a#b\", 'c\"d', \"\")  # it's", "f(\"…\", '…', \"\")  "},
                                           {"f(r\"\\\"\", b'\\\\', 7 // 2)", "f(r\"…\", b'…', 7 // 2)"},
                                           {"f('''a\n'b'\nc''', g(1))\nh()", "f('…'\n\n, g(1))\nh()"},
                                           {"f('a\\\r\nb', 1)", "f('…'\n, 1)"},
                                           {"f(f\"{{a{d[\"key\"]:{w}}b\", 1)", "f(f\"…\", 1)"},
                                           {"f('never closed\ng()", "f('…'\ng()"}})
            QCOMPARE(stripped(source, SourceSyntax::Python), kept);
    }

    void compiledCodeLosesItsCommentsAndStrings() {
        for (const auto& [source, kept] :
             {std::pair{"f(\"a//b\", '\"', L'\\'', 1'000); // it's", "f(\"…\", '…', L'…', 1'000); "},
              {"f(/* a\nb */ 1); // c\\\nd\ng();", "f(\n 1); \n\ng();"},
              {"f(R\"x(a)\"\nb)x\", 1);", "f(R\"…\"\n, 1);"},
              {"#define A \"a\" /* never closed", "#define A \"…\" "}})
            QCOMPARE(stripped(source, SourceSyntax::C), kept);
    }

    void aRecordAndASnapshotHoldNoPassword() {
        const Scratch scratch;
        const QString program =
            scratch.write("app.py", "import cv2, numpy\n"
                                    "cv2.imread('absent/user:secret')  # secret\n"
                                    "note = '''\nsecret'''; cv2.UMat(numpy.ones((9, 9), 'u1')).get()\n");
        const QString record = scratch.path("record.jsonl");
        const QString snapshot = scratch.path("frame.umssnapshot");
        QCOMPARE(runWatch({"--record", record, "--snapshot", "1=" + snapshot}, pythonCommand({program})).status, 0);
        for (const QString& file : {record, snapshot}) {
            VERIFY_CONTAINS(QString::fromUtf8(contentOf(file).replace('\0', ' ')), "cv2.imread('…')");
            QVERIFY(!contentOf(file).contains("secret"));
        }
    }
};

REGISTER_SUITE(PrivacyTest);

} // namespace umatscope::test

#include "PrivacyTest.moc"
