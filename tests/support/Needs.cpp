#include "tests/support/Needs.h"

#include "tests/support/Cli.h"

#include <QCoreApplication>
#include <QFile>
#include <QStandardPaths>
#include <cstdio>

namespace umatscope::test {
namespace {

bool isMet(Need need) {
    switch (need) {
    case Need::Ffmpeg:
        return runProgram("ffmpeg", {"-version"}).status == 0;
    case Need::Oclgrind:
        return !QStandardPaths::findExecutable("oclgrind").isEmpty();
    case Need::Pocl:
        return QFile::exists("/etc/OpenCL/vendors/pocl.icd") &&
               runUmatscope({"run", ":/samples/coins.png", "--device", "cpu"}).status == 0;
    case Need::Compiler:
        return QFile::exists(QCoreApplication::applicationDirPath() + "/../opencv-command.txt");
    case Need::Python:
        return runProgram("/usr/bin/python3", {"-c", "import cv2, skimage"}).status == 0;
    }
    return false;
}

} // namespace

QString name(Need need) {
    constexpr std::array names{"FFmpeg", "Oclgrind", "PoCL", "the build's compiler", "Debian's Python with OpenCV"};
    return names.at(static_cast<std::size_t>(need));
}

QStringList unmetNeeds() {
    QStringList unmet;
    for (const Need need : {Need::Ffmpeg, Need::Oclgrind, Need::Pocl, Need::Compiler, Need::Python}) {
        if (!isMet(need))
            unmet << name(need);
    }
    return unmet;
}

const QMultiMap<QString, Need>& needsOfTests() {
    using enum Need;
    static const QMultiMap<QString, Need> all{
        {"BandsAndMasksTest::aLossyTruthIsRefusedByItsContent", Ffmpeg},
        {"CombinationsTest", Ffmpeg},
        {"CountingTest::anAreaLimitsEveryFrameAndTravelsInItsRecipe", Ffmpeg},
        {"CountingTest::aPalettesIndicesAreTheLabelsUnlessALaterOneIsBlack", Ffmpeg},
        {"FindingTest::motionIsFoundAndNeedsFrames", Ffmpeg},
        {"FindingTest::savingTheCurveFillsThePlot", Ffmpeg},
        {"LookTest::aVideoAndItsObjectsFitTheSmallestScreen", Ffmpeg},
        {"LookTest::everyControlShowsItsFocus", Ffmpeg},
        {"MetadataTest::furtherFormatsOpenAndAreRefusedWhenCut", Ffmpeg},
        {"MotionTest::theFrameBeforeIsNotRunAgain", Ffmpeg},
        {"OddVideosTest", Ffmpeg},
        {"PlayingTest", Ffmpeg},
        {"RecordingTest", Ffmpeg},
        {"SlidersTest::aFrameHasOneShare", Ffmpeg},
        {"VideoRunTest", Ffmpeg},
        {"VideoTest", Ffmpeg},
        {"OclgrindTest", Oclgrind},
        {"DevicesTest::listsDevicesWithTheHostLast", Pocl},
        {"DevicesTest::advisesWhenPoclCannotWrite", Pocl},
        {"DriversTest", Pocl},
        {"SearchTest::aSearchThatRunsOutOfTimeEndsWithThree", Pocl},
        {"EditedKernelTest::aBadKernelHarmsNothing", Pocl},
        {"EditedKernelTest::stopEndsAKernelAndNoHelperOutlivesItsParent", Pocl},
        {"FaultsTest::anImageTooLargeForTheDefaultDeviceRunsOnTheNext", Pocl},
        {"ChainCodeTest::cppGivesOurPixels", Compiler},
        {"KernelCodeTest::theCopiedCodeCompilesAndGivesTheSamePixels", Compiler},
        {"KernelCodeTest::oneFunctionRunsEachFormAndAllPassesOnARegionOfAnotherSize", Compiler},
        {"KernelCodeTest::theCodeOfACaptureTakesItsLayoutFromTheUMats", Compiler},
        {"ChainCodeTest::pythonGivesOurPixels", Python},
        {"ChainCodeTest::eachFormOfFileGivesOurPixelsOrIsRefused", Python},
        {"CountingTest::measuresAndLabelsAreScikitImages", Python},
        {"CountingTest::aStacksLabelsWidenWhenALaterPageNeedsIt", Python},
        {"LinesTest::eachFaultIsFoundOnItsLineAndASoundLoopHasNone", Python},
        {"CausesTest::aFallbackHasTheCauseThatItsArgumentsShow", Python},
        {"CausesTest::aFlipInPlaceIsWrongOnlyWithAMiddleRow", Python},
        {"CausesTest::pyOpenClHasPythonsLines", Python},
        {"FramesTest::manySmallCallsAreOneGroupAndLeaveRoomForPictures", Python},
        {"TrialsTest", Python},
        {"LinesTest::forkedWorkersRunAndAreWatched", Python},
        {"LinesTest::growingMemoryIsFoundOnItsLineAlsoWithABufferPool", Python},
        {"LinesTest::theProgramBehavesAsItDoesAlone", Python},
        {"LinesTest::aLibrarysCallBelongsToTheUsersLine", Python},
        {"LinesTest::aSecondInputIsNoRoundTrip", Python},
        {"LinesTest::againstMatFindsOtherPixelsAndChangesNothing", Python},
        {"LinesTest::twoRecordsAreComparedAlthoughLinesHaveMoved", Python},
        {"LinesTest::aSnapshotHoldsTheImagesOfItsFrame", Python},
        {"PrivacyTest::aRecordAndASnapshotHoldNoPassword", Python},

        {"SettingsTest::aPythonLineGetsItsValuesOrElseItsOwn", Python},
        {"LiveScriptTest", Python},
        {"LiveWindowTest", Python},
        {"WatchWindowTest::aFindingLeadsToItsCallItsPictureAndTheNextRun", Python},
    };
    return all;
}

bool leavesOut(const QString& row, Need need) {
    const bool isUnmet = qEnvironmentVariable(unmetNeedsVariable).split(';').contains(name(need));
    if (isUnmet)
        std::puts(qPrintable(leftOutPrefix + name(need) + ": " + row));
    return isUnmet;
}

} // namespace umatscope::test
