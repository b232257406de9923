#include "gui/window/manual/ManualPage.h"
#include "gui/window/manual/ManualText.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QDirIterator>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QScrollBar>
#include <QTextBlock>

namespace umatscope::test {

class ManualTest : public QObject {
    Q_OBJECT

    static std::vector<QTextCharFormat> formatsIn(const QTextDocument& page) {
        std::vector<QTextCharFormat> formats;
        for (QTextBlock block = page.begin(); block.isValid(); block = block.next()) {
            for (const QTextLayout::FormatRange& range : block.textFormats())
                formats.push_back(range.format);
        }
        return formats;
    }

    static bool exists(const QUrl& address) {
        QStringList anchors{""};
        for (const QString& line : manualMarkdown(address).split('\n')) {
            if (line.startsWith('#'))
                anchors << anchorOf(line.section(' ', 1));
        }
        return QFile::exists(':' + address.path()) && anchors.contains(address.fragment());
    }

private slots:
    void theContentsListEveryPageAndNoneForDevelopers() {
        QStringList listed{':' + manualHome().path()};
        for (const ManualEntry& entry : manualContents()) {
            if (entry.address.isEmpty())
                continue;
            listed << ':' + entry.address.path();
            QCOMPARE(manualMarkdown(entry.address).section('\n', 0, 0), "# " + entry.title);
        }
        QStringList embedded;
        for (QDirIterator files(":/docs", {"*.md"}, QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
            embedded << files.next();
        listed.sort();
        embedded.sort();
        QCOMPARE(listed, embedded);
        QVERIFY(!embedded.contains(":/docs/architecture.md") && !embedded.contains(":/docs/building.md"));
    }

    void everyLinkLeadsSomewhereAndEveryGuideHasAPictureThatFits() {
        ManualPage page;
        page.resize(500, 400);
        page.show();
        QStringList broken;
        for (const ManualEntry& entry : manualContents()) {
            page.display(entry.address, {});
            bool hasPicture = false;
            for (const QTextCharFormat& format : formatsIn(*page.document())) {
                const QUrl link(format.anchorHref());
                if (format.isAnchor() && link.isRelative() && !exists(page.page().resolved(link)))
                    broken << entry.title + ": " + link.toString();
                if (!format.isImageFormat())
                    continue;
                const QString name = format.toImageFormat().name();
                const int width = page.document()->resource(QTextDocument::ImageResource, name).value<QImage>().width();
                if (width < 400 || width > page.viewport()->width())
                    broken << entry.title + ": " + name;
                hasPicture = true;
            }
            if (entry.address.path().contains("/guides/") && !hasPicture)
                broken << entry.title + " has no picture";
        }
        QCOMPARE(broken.join('\n'), "");
    }

    void theSectionWithTheWholePhraseComesFirst() {
        QCOMPARE(searchManual({"end", "of", "a", "row"}).at(0).address.fileName(), "checking-kernels.md");
    }

    void backReturnsToThePlaceThatALinkOrASearchHasLeft() {
        const Scratch scratch;
        WindowDriver ui(scratch);
        ui.trigger("Manual");
        auto& page = ui.find<QTextBrowser>("Manual");
        auto& search = ui.find<QLineEdit>("Search the manual");
        const auto& list = ui.find<QListWidget>("Pages of the manual");
        const auto topLine = [&] { return page.cursorForPosition({20, 5}).block().text(); };
        emit page.anchorClicked(QUrl("objects.md#split-objects-that-touch"));
        QCOMPARE(topLine(), "Split objects that touch");
        QCOMPARE(list.currentItem()->data(Qt::UserRole).toUrl().fileName(), "objects.md");

        search.setFocus();
        QTest::keyClicks(&search, "SAUVOLA window");
        QTest::keyClick(&search, Qt::Key_Return);
        QVERIFY(page.isVisible());
        VERIFY_CONTAINS(page.toPlainText(), "Sauvola");
        QVERIFY(!page.extraSelections().isEmpty());
        QTest::keyClicks(&search, " <b>[");
        QCOMPARE(list.item(0)->text(), "No section contains all these words.");
        QTest::keyClick(&search, Qt::Key_Return);

        ui.click("Back");
        QCOMPARE(topLine(), "Split objects that touch");
        ui.click("Back");
        VERIFY_CONTAINS(page.toPlainText(), "The UMatScope manual");
    }
};

REGISTER_SUITE(ManualTest);

} // namespace umatscope::test

#include "ManualTest.moc"
