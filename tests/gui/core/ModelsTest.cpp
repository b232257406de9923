#include "engine/recipe/OperationTable.h"
#include "gui/history/HistoryExport.h"
#include "gui/image/controls/Methods.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QSignalSpy>

namespace umatscope::test {

class ModelsTest : public QObject {
    Q_OBJECT

    const Scratch m_scratch;

    static Report reportFrom(Origin origin, double ms, const Values& values = {}) {
        const Lookup lookup{.origin = origin, .options = {"-D A"}, .ms = ms, .compileMs = 100};
        const Launch launch{.hostMs = 0.5, .kernelMs = 0.5, .hidCompile = origin == Origin::Compiled};
        const double start = nowMs();
        const Step step = chainOf(values).steps().back();
        return {
            .steps = {{.step = {step.operation, step.withDefaults({})}, .kernels = {{lookup, launch}}}},
            .trace = {start, start + ms + 3, ms + 3, {Event::of(lookup, start), Event::of(launch, start + ms + 2)}}};
    }

    static void settle(Workbench& workbench) {
        waitUntil([&] { return workbench.isSettled() && !workbench.worker().hasUrgentWork(); });
    }

    static Document documentOf(const Image& image,
                               std::shared_ptr<ImageSource> file = std::make_shared<ImageSource>("", std::string())) {
        return {.file = std::move(file), .source = image};
    }

private slots:
    void aLongDragKeepsTheCompilesInSight() {
        History history;
        history.add({"a"}, reportFrom(Origin::Compiled, 100));
        history.addFailure({"a"}, {"broken"});
        for (int i = 0; i < 2500; ++i)
            history.add({"a"}, reportFrom(Origin::Memory, 1));
        QCOMPARE(history.entries().size(), History::capacity);
        const History::Entries shown = history.thinned(50);
        QCOMPARE(shown.size(), 50U);
        QCOMPARE(shown[0]->origin(), "compiled");
        QCOMPARE(shown[1]->origin(), "failed");
        QCOMPARE(shown.back()->number, 2502);
        QCOMPARE(history.totals().compilingMs, 100);
        QCOMPARE(history.totals().savedMs, 2500 * 99);
    }

    void exportsKeepTheirColumnsAndUsersTextPlain() {
        History history;
        history.add({"=SUM(A1),\"x\".png", 3, "red"},
                    reportFrom(Origin::Compiled, 100, {{"local", "sauvola"}, {"k", -0.5}}));
        const QStringList lines = QString(historyCsv(history)).split("\r\n");
        QVERIFY(lines[0].startsWith(
            "run,start_ms,image,origin,reason,device,type,thresh,maxval,options,key,launch_hid_compile,"
            "upload_ms,histogram_ms,build_ms,launch_ms,kernel_ms,download_ms,store_ms,total_ms,"));
        VERIFY_CONTAINS(lines[1], ",\"'=SUM(A1),\"\"x\"\".png\",compiled,");
        VERIFY_CONTAINS(lines[1], "\"'-D A\",\"\",true,0.0000,0.0000,100.0000,0.5000");
        const auto cell = [&](const char* column) {
            const QStringList heads = lines[0].split(',');
            return lines[1].section(',', heads.indexOf(column) - heads.size(), heads.indexOf(column) - heads.size());
        };
        QCOMPARE((QStringList{cell("page"), cell("channel"), cell("local"), cell("window"), cell("offset"), cell("k"),
                              cell("method")}),
                 (QStringList{"3", "red", "\"sauvola\"", "15", "", "-0.5", ""}));

        QList<QJsonObject> events;
        for (const QJsonValue event : QJsonDocument::fromJson(historyTrace(history))["traceEvents"].toArray()) {
            if (event["ph"] == "X")
                events << event.toObject();
        }
        const auto named = [&](const QString& name) {
            return *std::ranges::find_if(std::as_const(events),
                                         [&](const QJsonObject& event) { return event["name"] == name; });
        };
        QCOMPARE(named("compiled")["args"].toObject()["input"], "=SUM(A1),\"x\".png");
        QCOMPARE_LE(std::abs(named("launch, with a driver compile")["ts"].toDouble() - named("build")["ts"].toDouble() -
                             102'000),
                    1);
    }

    void aTypedThreshIsKeptOrItsResetIsSaid() {
        CarryOver carryOver;
        Recipe recipe{chainOf({{"thresh", 900.0}})};
        const Document bright = documentOf(rowImage(Depth::U16, {0, 1000}));
        const Document dim = documentOf(rowImage(Depth::U16, {0, 10}));
        VERIFY_CONTAINS(carryOver.adapt(recipe, bright, dim).join(' '), "Thresh stays at 900, which lies outside");
        QCOMPARE(recipe.options().number("thresh"), 900);
        VERIFY_CONTAINS(carryOver.adapt(recipe, dim, documentOf(rowImage(Depth::U8, {0, 1}))).join(' '),
                        "Thresh is back at its default");
        QVERIFY(!recipe.options().has("thresh"));
    }

    void anUntouchedThreshHoldsForAStackButNotBeyondIt() {
        CarryOver carryOver;
        Recipe recipe;
        const Document first = documentOf(rowImage(Depth::U16, {0, 1000}));
        const Document second = documentOf(rowImage(Depth::U16, {0, 10}), first.file);
        for (const auto& [from, to] : {std::pair{&first, &second}, {&second, &first}}) {
            QVERIFY(carryOver.adapt(recipe, *from, *to).isEmpty());
            QCOMPARE(recipe.options().number("thresh"), 500);
        }
        QVERIFY(carryOver.adapt(recipe, first, documentOf(rowImage(Depth::U16, {0, 10}))).isEmpty());
        QVERIFY(recipe == Recipe{});
    }

    void anUntouchedThreshFollowsTheStepsBeforeIt() {
        CarryOver carryOver;
        const Document first = documentOf(rowImage(Depth::U16, {5000, 6000}));
        const Document second = documentOf(rowImage(Depth::U16, {5000, 5010}), first.file);
        Recipe recipe = recipeOf("--before motion");
        carryOver.adapt(recipe, first, second);
        QCOMPARE(recipe.options().number("thresh"), 500);

        const Recipe before = recipe;
        recipe.chain.row.front().isOn = false;
        carryOver.followRange(recipe, before, second.source);
        QVERIFY(!recipe.options().has("thresh"));
    }

    void theWorkbenchRunsOnlyTheLatestEditAndKeepsTheLastGoodResult() {
        Workbench workbench({}, m_scratch.storage());
        workbench.open(defaultSample);
        settle(workbench);
        const QSignalSpy runs(&workbench.runs(), &Runs::finished);
        for (int thresh = 1; thresh <= 30; ++thresh)
            workbench.set("thresh", 1.0 * thresh);
        settle(workbench);
        QCOMPARE(runs.count(), 2);
        QCOMPARE(workbench.report().selection().number("thresh"), 30);

        workbench.set("region", Rect{600, 0, 1, 1});
        settle(workbench);
        QVERIFY(workbench.runs().isStale());
        QCOMPARE(workbench.report().selection().number("thresh"), 30);
    }

    void aMethodsSettingsComeBackWithIt() {
        Workbench workbench({.chain = chainOf({{"local", "mean"}, {"window", 31.0}}), .device = "host"},
                            m_scratch.storage());
        const std::vector<Method> methods = allMethods();
        for (const Method& method : methods) {
            applyMethod(workbench, method);
            QCOMPARE(std::ranges::count_if(methods, [&](const Method& each) { return each.isIn(workbench.recipe()); }),
                     1);
            QVERIFY(method.isIn(workbench.recipe()));
        }
        applyMethod(workbench, *std::ranges::find(methods, findOperation("local"), &Method::operation));
        QCOMPARE(workbench.chain().steps().back().values.number("window"), 31);
    }
};

REGISTER_SUITE(ModelsTest);

} // namespace umatscope::test

#include "ModelsTest.moc"
