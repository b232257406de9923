// An ordinary OpenCV program, for the tests and the benchmark to watch. Its first argument says what it does.

#include "tests/watched/Child.h"
#include "tests/watched/PlainOpenCl.h"

#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

#include <chrono>
#include <filesystem>
#include <functional>
#include <iostream>
#include <map>
#include <thread>

namespace {

cv::UMat noise(int width, int height, int type) {
    cv::Mat image(height, width, type);
    cv::RNG(1).fill(image, cv::RNG::UNIFORM, 0, 256);
    cv::UMat onDevice;
    image.copyTo(onDevice);
    return onDevice;
}

void printSum(const cv::UMat& result) {
    cv::Mat onHost;
    result.copyTo(onHost);
    std::cout << std::to_string(static_cast<long>(cv::sum(onHost)[0])) + '\n' << std::flush;
}

void sample(int width = 640, int height = 480) {
    cv::UMat result;
    cv::threshold(noise(width, height, CV_8UC1), result, 100, 255, cv::THRESH_BINARY);
    printSum(result);
}

void twoSizes() {
    for (const cv::Size size : {cv::Size(640, 480), cv::Size(640, 480), cv::Size(1001, 751)}) {
        std::array<cv::UMat, 6> steps;
        cv::cvtColor(noise(size.width, size.height, CV_8UC3), steps[0], cv::COLOR_BGR2GRAY);
        cv::GaussianBlur(steps[0], steps[1], {5, 5}, 0);
        cv::threshold(steps[1], steps[2], 100, 255, cv::THRESH_BINARY);
        cv::threshold(steps[1], steps[3], 0, 255, cv::THRESH_OTSU);
        cv::adaptiveThreshold(steps[1], steps[4], 255, cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY, 15, 0);
        cv::morphologyEx(steps[3], steps[5], cv::MORPH_OPEN, cv::Mat());
        printSum(steps[5]);
    }
}

void fiveFilters(int width) {
    std::array<cv::UMat, 5> steps;
    cv::cvtColor(noise(width, width * 9 / 16, CV_8UC3), steps[0], cv::COLOR_BGR2GRAY);
    cv::GaussianBlur(steps[0], steps[1], {5, 5}, 0);
    cv::medianBlur(steps[1], steps[2], 3);
    // For a small element, OpenCV takes another kernel than morph on the devices of Intel.
    cv::erode(steps[2], steps[3], cv::Mat::ones(1, 7, CV_8U));
    cv::resize(steps[3], steps[4], {}, 0.7, 0.7);
    printSum(steps[4]);
}

/// Four calls that run on the CPU, each for another cause, and two mappings of which only the second writes.
void detours() {
    cv::UMat source = noise(640, 480, CV_8UC1);
    cv::UMat turned;
    cv::UMat result;
    cv::Mat onHost;
    const int size = 7;
    cv::bitwise_not(source, turned);
    cv::threshold(turned, onHost, 100, 255, cv::THRESH_BINARY);
    cv::blur(turned, onHost, {3, 3});
    cv::threshold(turned, result, 0, 255, cv::THRESH_OTSU);
    cv::medianBlur(turned, result, size);
    cv::bitwise_not(turned, source);
    std::cout << cv::sum(source.getMat(cv::ACCESS_RW))[0] << '\n';
    cv::bitwise_not(source, turned);
    turned.getMat(cv::ACCESS_RW).at<uchar>(1, 1) ^= 1;
    cv::bitwise_not(turned, source);
    printSum(source);
}

/// Both kinds of call come from one place, as all do under Python.
void onePlace(const std::string& kinds) {
    const cv::UMat image = noise(640, 480, CV_8UC1);
    cv::UMat result;
    for (const char kind : kinds)
        cv::threshold(image, result, 100, 255, kind == 'o' ? cv::THRESH_OTSU : cv::THRESH_BINARY);
    std::cout << cv::countNonZero(result) << '\n';
}

void twoThreads() {
    sample();
    const auto work = [] {
        for (int round = 0; round < 50; ++round)
            sample();
    };
    const std::array<std::jthread, 2> threads{std::jthread(work), std::jthread(work)};
}

void shortThreads() {
    for (int count = 0; count < 70; ++count)
        std::thread([] { sample(64, 64); }).join();
}

void withChildren() {
    // The first is forked before OpenCL starts, and leaves as Python's workers do.
    for (const bool execs : {false, true}) {
        sampleInChild(execs ? nullptr : +[] { sample(); });
        sample();
    }
}

void crash() {
    sample();
    cv::UMat result;
    cv::threshold(noise(640, 480, CV_8UC1), result, 77, 255, cv::THRESH_BINARY);
    std::abort();
}

void brokenKernel() {
    const cv::ocl::ProgramSource source("kernel void broken(global int* out) { out[0] = no_such_name; }");
    cv::String log;
    const cv::ocl::Kernel kernel("broken", source, "-D MARK=<b>", &log);
}

/// Prints what a round takes, each time that a line of input asks for so many of them.
void timeRounds(const std::function<void()>& round) {
    for (int count = 0; std::cin >> count;) {
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < count; ++i)
            round();
        cv::ocl::finish();
        const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - start;
        std::cout << spent.count() / count << '\n' << std::flush;
    }
}

void timeLaunches(bool waits) {
    const cv::UMat image = noise(64, 64, CV_8UC1);
    cv::UMat result;
    timeRounds([&] {
        cv::threshold(image, result, 100, 255, cv::THRESH_BINARY);
        if (waits)
            cv::ocl::finish();
    });
}

void timeFrames() {
    const cv::Mat frame = noise(1920, 1080, CV_8UC3).getMat(cv::ACCESS_READ).clone();
    std::array<cv::UMat, 5> steps;
    cv::Mat result;
    timeRounds([&] {
        frame.copyTo(steps[0]);
        cv::cvtColor(steps[0], steps[1], cv::COLOR_BGR2GRAY);
        cv::GaussianBlur(steps[1], steps[2], {5, 5}, 0);
        cv::threshold(steps[2], steps[3], 100, 255, cv::THRESH_BINARY);
        cv::erode(steps[3], steps[4], cv::Mat());
        steps[4].copyTo(result);
    });
}

/// One kernel takes an image with three channels and a mask with one, and its defines name only the three.
void maskedCopy() {
    cv::UMat result;
    noise(600, 400, CV_8UC3).copyTo(result, noise(600, 400, CV_8UC1));
    printSum(result);
}

/// Runs until a file of that name exists, and then makes another.
void until(const std::string& name) {
    while (!std::filesystem::exists(name)) {
        sample();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    sample();
    std::fclose(std::fopen((name + ".seen").c_str(), "w"));
}

} // namespace

int main(int argc, char** argv) {
    const std::string detail = argc > 2 ? argv[2] : "";
    const std::map<std::string, std::function<void()>> jobs{
        {"sample", [] { sample(); }},
        {"width", [&] { sample(std::stoi(detail), 37); }},
        {"sizes", twoSizes},
        {"one-place", [&] { onePlace(detail); }},
        {"five", [&] { fiveFilters(std::stoi(detail)); }},
        {"detours", detours},
        {"threads", twoThreads},
        {"short-threads", shortThreads},
        {"children", withChildren},
        {"crash", crash},
        {"masked", maskedCopy},
        {"broken", brokenKernel},
        {"until", [&] { until(detail); }},
        {"plain", [&] { runPlainOpenCl(detail); }},
        {"time-launches", [&] { timeLaunches(detail == "waiting"); }},
        {"time-frames", timeFrames},
    };
    jobs.at(argv[1])();
}
