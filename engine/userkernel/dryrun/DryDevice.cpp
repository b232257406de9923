#include "engine/userkernel/dryrun/DryDevice.h"

#include "engine/base/Text.h"
#include "engine/userkernel/source/SourceText.h"

namespace umatscope {

Footprint& DryDevice::note(const DryValue& pointer, bool isWrite) {
    Footprint& footprint = trace.pointers[std::string(pointer.argument)];
    Reach& reach = isWrite ? footprint.writes : footprint.reads;
    footprint.isReadFirst |= !isWrite && !footprint.writes.isInText;
    footprint.followsPixels |= pointer.isOfPixels();
    footprint.widest = std::max(footprint.widest, pointer.elementBytes);
    if (isReached && !reach.isReached)
        reach = {.isReached = true};
    reach.isInText = true;
    if (isReached == reach.isReached && std::isfinite(pointer.number())) {
        reach.first = std::min(reach.first, pointer.number());
        reach.end = std::max(reach.end, pointer.number() + pointer.elementBytes);
    }
    return footprint;
}

DryValue DryDevice::load(const DryValue& pointer) {
    note(pointer, false);
    if (const auto held = m_launch.values.find(std::string(pointer.argument)); held != m_launch.values.end())
        return DryValue::of(held->second, pointer.isWhole);
    DryValue pixel{.isWhole = pointer.isWhole, .isVector = pointer.elementBytes > pointer.laneBytes};
    const bool hasColours = pixel.isVector && pointer.elementBytes <= 4 * pointer.laneBytes;
    for (unsigned lane = 0; lane < pixel.lanes.size(); ++lane)
        pixel.lanes.at(lane) = {DryValue::white, hasColours ? 1U << lane : DryValue::sample,
                                pointer.number() + (pixel.isVector ? lane * pointer.laneBytes : 0)};
    return pixel;
}

void DryDevice::store(const DryValue& pointer) {
    note(pointer, true);
}

std::optional<DryValue> DryDevice::askWorkItem(std::string_view name, double axis) {
    if (!isAmong(name, {"get_global_id", "get_global_size", "get_local_id", "get_local_size", "get_group_id",
                        "get_num_groups", "get_global_offset"}))
        return std::nullopt;
    const std::size_t index = axis == 0 ? 0 : axis == 2 ? 2 : 1;
    if (name.ends_with("_id"))
        trace.dimensions = std::max(trace.dimensions, index + 1);
    trace.mindsGroup.at(index) |= !name.starts_with("get_global");
    const std::uint64_t local = m_launch.local.at(index);
    const std::uint64_t whole = (name.ends_with("_id") ? m_launch.item : m_launch.global).at(index);
    const std::uint64_t answer = name == "get_global_offset"      ? 0
                                 : name.starts_with("get_global") ? whole
                                 : name == "get_local_id"         ? whole % local
                                 : name == "get_local_size"       ? local
                                                                  : whole / local;
    return DryValue::of(static_cast<double>(answer));
}

DryValue DryDevice::useImage(std::string_view name, const std::vector<DryValue>& arguments) {
    const auto [width, height] = std::pair(static_cast<double>(m_launch.size.x), static_cast<double>(m_launch.size.y));
    if (name.starts_with("get_")) {
        DryValue size = DryValue::of(name.ends_with("height") ? height : width);
        size.isVector = name.ends_with("dim");
        size.lanes[1].number = size.isVector ? height : size.number();
        return size;
    }
    const bool isWrite = name.starts_with("write");
    const DryValue& place = isWrite ? arguments.at(std::min<std::size_t>(1, arguments.size() - 1)) : arguments.back();
    DryValue pointer = arguments.front();
    pointer.lanes[0] = {place.lanes[1].number * width + place.number(), place.lanes[0].origins};
    note(pointer, isWrite).imageFunction = name;
    constexpr unsigned greenOrBlue = 6;
    trace.clues.mixesColours |= isWrite && (arguments.back().lanes[0].origins & greenOrBlue) != 0;
    DryValue pixel{.isWhole = !name.ends_with('f'), .isVector = true};
    for (unsigned lane = 0; lane < pixel.lanes.size(); ++lane)
        pixel.lanes.at(lane) = {pixel.isWhole ? DryValue::white : 1, 1U << lane};
    return pixel;
}

DryValue DryDevice::useMemory(std::string_view name, const std::vector<DryValue>& arguments) {
    const auto pointer = std::ranges::find_if(arguments, &DryValue::isPointer);
    if (name.starts_with("atom")) {
        note(*pointer, true).isAtomic = true;
        return {};
    }
    if (pointer == arguments.begin() || name.starts_with("async")) {
        note(*pointer, pointer == arguments.begin() && name.starts_with("async"));
        return {};
    }
    DryValue vector = *pointer;
    vector.elementBytes *= numberIn(name.substr(name.find_last_not_of("0123456789") + 1)).value_or(1);
    vector = combine("+", vector, pointer[-1], trace.clues);
    if (name.starts_with("vload"))
        return load(vector);
    store(vector);
    return {};
}

DryValue DryDevice::call(std::string_view name, const std::vector<DryValue>& arguments) {
    trace.calls.emplace(name);
    if (arguments.empty())
        return {};
    if (const std::optional<DryValue> answer = askWorkItem(name, arguments.front().number()))
        return *answer;
    if (name.find("_image") != std::string_view::npos && arguments.front().isPointer())
        return useImage(name, arguments);
    const bool usesMemory = name.starts_with("atom") || name.starts_with("vload") || name.starts_with("vstore") ||
                            name.starts_with("async");
    if (usesMemory && std::ranges::any_of(arguments, &DryValue::isPointer))
        return useMemory(name, arguments);
    return applyFunction(name, arguments, trace.clues);
}

} // namespace umatscope
