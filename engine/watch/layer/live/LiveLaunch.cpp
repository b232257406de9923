#include "engine/watch/layer/live/LiveLaunch.h"

#include "engine/watch/layer/Caller.h"
#include "engine/watch/layer/Objects.h"
#include "engine/watch/layer/ThreadClock.h"
#include "engine/watch/layer/live/KernelNames.h"
#include "engine/watch/layer/live/StandingOrders.h"
#include "engine/watch/live/KernelNumbers.h"

#include <utility>

namespace umatscope {
namespace {

/// The later launches of a call that makes very many count as one.
std::uint32_t partOfCall(std::uint32_t call) {
    constexpr std::uint32_t mostParts = 16;
    thread_local std::uint32_t latestCall = 0;
    thread_local std::uint32_t part = 0;
    return part = std::exchange(latestCall, call) == call && call != 0 ? std::min(part + 1, mostParts - 1) : 0;
}

std::string numbersAmong(const std::vector<Declaration>& declarations) {
    std::string names;
    for (const Declaration& declared : declarations)
        names += !NumberType::named(declared.type) ? "" : (names.empty() ? "" : ", ") + declared.name;
    return declarations.empty() ? "The names of that kernel's arguments are unknown."
           : names.empty()      ? "That kernel takes no numbers."
                                : "That kernel takes " + names + '.';
}

} // namespace

LiveLaunch::LiveLaunch(cl_command_queue queue, cl_program program, Kernels kernels, LaunchBegun& launch,
                       const CallStart* start, std::span<const cl_event> waitList)
    : m_queue(queue), m_kernels(kernels) {
    const std::shared_ptr<const Orders> orders = standingOrders();
    if (!orders || start == nullptr)
        return;
    const std::uint32_t part = partOfCall(start->call);
    const std::uint64_t place = placeNumber(*start, launch.kernel, part);
    // A script gives its own images and controls.
    if (!isInScriptCall())
        m_noting = Noting::begin(*orders, {.place = place, .part = part, .start = *start, .move = orders->move});
    if (m_noting) {
        const UnseenWork unseen;
        CallNote& note = m_noting->note();
        note.launch = m_description.emplace(launch).capture;
        note.launch.options = LockedObjects()->programs[program].options;
        note.bufferSizes = m_description->sizes;
        note.declarations = *declarationsFor(program, kernels.own, launch);
        copyBuffers(false, waitList);
    }
    for (const Setting& setting : orders->settings) {
        if (setting.kernel == launch.kernel &&
            (setting.places.empty() || std::ranges::count(setting.places, place) > 0)) {
            const UnseenWork unseen;
            apply(setting, *declarationsFor(program, kernels.own, launch), launch);
        }
    }
}

LiveLaunch::~LiveLaunch() {
    for (const auto& [index, bytes] : m_ownValues)
        driver().clSetKernelArg(m_kernels.own, index, bytes.size(), bytes.data());
}

void LiveLaunch::apply(const Setting& setting, const std::vector<Declaration>& declarations, LaunchBegun& launch) {
    const auto declared = std::ranges::find(declarations, setting.argument, &Declaration::name);
    const auto index = static_cast<cl_uint>(declared - declarations.begin());
    const std::optional<NumberType> type = declared != declarations.end() && index < launch.arguments.size()
                                               ? NumberType::named(declared->type)
                                               : std::nullopt;
    if (!type) {
        noteMatch(setting.number, ".names", numbersAmong(declarations));
        return;
    }
    noteMatch(setting.number);
    std::string& passed = launch.arguments[index].bytes;
    const std::optional<std::string> bytes = type->bytesOf(setting.value);
    if (!bytes || bytes->size() != passed.size()) {
        noteMatch(setting.number, ".problem", "The kernel's " + declared->type + " cannot hold that value.");
        return;
    }
    for (cl_kernel kernel : {m_kernels.own, m_kernels.replacement}) {
        if (kernel != nullptr)
            driver().clSetKernelArg(kernel, index, bytes->size(), bytes->data());
    }
    if (m_noting)
        m_noting->note().changedArguments[setting.argument] = *bytes;
    m_ownValues.try_emplace(index, std::exchange(passed, *bytes));
}

void LiveLaunch::copyBuffers(bool isOutput, std::span<const cl_event> waitList) {
    const PictureWish& wish = m_noting->wish();
    const bool isWhole = m_noting->note().extent == CallNote::Extent::Whole;
    for (std::uint32_t i = 0; i < m_description->buffers.size() && (isOutput ? wish.wantsOutput : wish.wantsInput);
         ++i) {
        const std::uint64_t bytes = m_description->sizes[i];
        if (isWhole || i == (isOutput ? wish.outputBuffer : wish.inputBuffer))
            m_noting->add({.isOutput = isOutput, .bytes = bytes, .buffer = i}, m_queue, m_description->buffers[i],
                          {.rowBytes = bytes}, m_description->capture.formOf(i), waitList);
    }
}

void LiveLaunch::note(const cl_event* launched) {
    if (!m_noting)
        return;
    const UnseenWork unseen;
    copyBuffers(true, {launched, launched != nullptr ? 1U : 0U});
    m_noting->send();
}

} // namespace umatscope
