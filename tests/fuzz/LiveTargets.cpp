#include "tests/fuzz/LiveTargets.h"

#include "engine/watch/live/KernelNumbers.h"
#include "engine/watch/live/NoteReader.h"
#include "engine/watch/live/Settings.h"
#include "tests/fuzz/Targets.h"

#include <sstream>

namespace umatscope::test {
namespace {

constexpr std::size_t boardHead = 4096;

/// As the layer reads a value for a kernel's argument.
void exerciseValue(const std::string& value) {
    for (const char* name : {"char", "uchar4", "short3", "uint", "long", "ulong2", "float", "double2"}) {
        const NumberType type = NumberType::named(name).value_or(NumberType());
        if (const std::optional<std::string> bytes = type.bytesOf(value))
            require(type.read(*bytes).size() == type.count(), "a value fills its argument");
    }
}

std::string fileOf(const CallNote& note, std::string_view samples) {
    return ByteWriter()(ByteWriter()(note).bytes()).bytes() + std::string(samples);
}

std::string ordersSeed() {
    const auto board = std::make_unique<OrderBoard>();
    const Orders orders{.replacements = {{1, "k", "kernel void k() {}", {"-D A=1"}}},
                        .settings = {{.kernel = "k", .places = {7}, .argument = "gain", .value = "1.5,2"}},
                        .wishes = {{.place = 7}}};
    // The second post fills the first page.
    board->post(orders);
    board->post(orders);
    return {reinterpret_cast<const char*>(board.get()), 512};
}

std::string scriptNoteSeed(CallNote::Extent extent) {
    const NotedBuffer input{.bytes = 24, .width = 4, .height = 2, .channels = 3, .depth = "u8", .colours = "HSV"};
    const NotedBuffer output{.isOutput = 1, .bytes = 32, .width = 4, .height = 2, .channels = 1, .depth = "f32"};
    return fileOf({.extent = extent,
                   .controls = R"([{"name":"a","own":[3],"now":[4],"parts":[""],"is_whole":true,"position":1}])",
                   .outlines = ByteWriter()(2.F, 0.F, 1.F, 3.F, 1.F).bytes(),
                   .hasOutlines = 1,
                   .buffers = {input, output}},
                  std::string(56, '\1'));
}

} // namespace

std::string launchNoteSeed(std::uint64_t claimedBytes) {
    using Kind = Capture::Passed::Kind;
    CallNote note{.extent = CallNote::Extent::Whole,
                  .launch = {.kernel = "k"},
                  .bufferSizes = {claimedBytes},
                  .declarations = {{.name = "image", .type = "*", .element = "uchar"}},
                  .buffers = {{.bytes = 16}, {.isOutput = 1, .bytes = 16}}};
    note.launch.arguments.push_back({Kind::Memory, 0});
    for (const auto& [name, value] : {std::pair{"step", 4}, {"offset", 0}, {"rows", 4}, {"cols", 4}, {"gain", 9}}) {
        note.declarations.push_back({.name = name, .type = "int"});
        note.launch.arguments.push_back({Kind::Bytes, 0, ByteWriter()(value).bytes()});
    }
    return fileOf(note, std::string(16, '\1') + std::string(16, '\2'));
}

void exerciseOrders(std::string_view bytes) {
    static const auto board = std::make_unique<OrderBoard>();
    std::string head(bytes);
    head.resize(boardHead);
    head.copy(reinterpret_cast<char*>(board.get()), boardHead);
    const std::optional<Orders> orders = board->read(board->version());
    if (!orders)
        throw Error("the board holds no orders");
    for (const Setting& setting : orders->settings)
        exerciseValue(setting.value);
}

void exerciseNote(std::string_view bytes) {
    std::string packed;
    CallNote note;
    ByteReader{bytes}(packed);
    ByteReader{packed}(note);
    // No input may make the reader open a file.
    note.start = {};
    std::istringstream stream(fileOf(note, bytes.substr(sizeof(std::uint64_t) + packed.size())));
    const NotedCall call = NoteReader({}).read(stream);
    for (const Control& control : call.controls)
        require(control.sliders.size() == control.parts.size(), "each part of a control has a slider");
    if (const CallImage* picture = call.view.main())
        require(!picture->pixel(0, 0).empty(), "a picture has a pixel");
}

void exerciseSetting(std::string_view bytes) {
    const std::optional<Setting> setting = parseSetting(std::string(bytes));
    if (!setting)
        throw Error("the text is no setting");
    const std::string text = settingText(*setting);
    require(settingText(parseSetting(text).value_or(Setting())) == text, "a setting survives as text");
    exerciseValue(setting->value);
}

std::vector<std::string> liveSeeds() {
    return {ordersSeed(),
            scriptNoteSeed(CallNote::Extent::Thumbnail),
            scriptNoteSeed(CallNote::Extent::Whole),
            launchNoteSeed(16),
            "my app.py:12:ksize=5,5",
            "blur:gain=-1.5e2"};
}

} // namespace umatscope::test
