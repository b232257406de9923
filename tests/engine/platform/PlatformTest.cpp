#include "engine/base/Files.h"
#include "engine/platform/Link.h"
#include "engine/platform/Memory.h"
#include "engine/recipe/CommandText.h"
#include "gui/core/Format.h"
#include "gui/core/files/Files.h"
#include "tests/support/Cli.h"
#include "tests/support/Fixtures.h"
#include "tests/support/Suite.h"

namespace umatscope::test {

class PlatformTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;

private slots:
    void thoseWhoArePresentKnowOfEachOther() {
        const Path file = toPath(m_scratch.path("users"));
        Presence first(file);
        QVERIFY(first && first.isAlone());
        Presence second(file);
        QVERIFY(second && !first.isAlone() && !second.isAlone());
        QVERIFY(!second.leave());
        QVERIFY(first.isAlone());
        QVERIFY(first.leave());
    }

    void sharedMemoryKeepsItsSizeAndIdentity() {
        const Handle first = makeSharedMemory(5000);
        const Handle second = makeSharedMemory(5000);
        QCOMPARE(sizeOf(first), std::size_t{5000});
        QCOMPARE_NE(identityOf(first), identityOf(second));
        mapShared(first, 5000, Access::Write).get()[4999] = std::byte{7};
        QCOMPARE(mapShared(first, 5000, Access::Read).get()[4999], std::byte{7});
    }

    void aLinkNoticesThatItsOtherEndIsGone() {
        auto [ours, theirs] = Link::forChild();
        QVERIFY(!ours.waitForMessage(std::chrono::milliseconds(1)));
        theirs = Handle();
        QVERIFY(ours.waitForMessage({}));
        QVERIFY(!ours.receive() && !ours.send("lost"));
    }

    void namesInAnyScriptAndOfAnyLengthAreReadAndWritten() {
        const QString folder = QString::fromUtf8("細胞 と 核/") + QString(200, 'a') + '/' + QString(100, 'b');
        const QString input = m_scratch.save(folder + QString::fromUtf8("/写真 1.png"), rowImage(Depth::U8, {0, 200}));
        const QString output = m_scratch.path(folder + QString::fromUtf8("/結果 😀.png"));
        const Finished run = runUmatscope({"run", input, "-o", output, "--json"});
        QCOMPARE(run.at("input"), input);
        QCOMPARE(samplesOf(readImage(output).image), (QList<double>{0, 255}));
        QVERIFY(!run.out.contains('\r'));
    }

    void aDroppedAddressIsItsFile() {
        const QString file = m_scratch.path(QString::fromUtf8("細胞 100%20 #1?.png"));
        QUrl address = QUrl::fromLocalFile(file);
        QCOMPARE(pathText(localPath(address)), file);
        address.setHost("localhost");
        QCOMPARE(pathText(localPath(address)), file);
        QCOMPARE(localPath(QUrl("file://server/share/a.png")).string(), "//server/share/a.png");
        QVERIFY(localPath(QUrl("ftp://server/a.png")).empty());
    }

    void wordsAreQuotedForPowerShell() {
        const auto quoted = [](const char* word) { return qs(shellWord(word, Shell::PowerShell)); };
        QCOMPARE(quoted("C:\\scans\\a.tif"), "C:\\scans\\a.tif");
        QCOMPARE(quoted("--thresh"), "--thresh");
        QCOMPARE(quoted("64,1"), "'64,1'");
        QCOMPARE(quoted("-DGAIN.x"), "'-DGAIN.x'");
        QCOMPARE(quoted("$(rm) `a @b"), "'$(rm) `a @b'");
        QCOMPARE(quoted("it's"), "'it''s'");
        QCOMPARE(quoted("it’s"), QString::fromUtf8("'it’’s'"));
    }
};

REGISTER_SUITE(PlatformTest);

} // namespace umatscope::test

#include "PlatformTest.moc"
