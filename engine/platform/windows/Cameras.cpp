#include "engine/platform/Cameras.h"

#include "engine/platform/windows/Win32.h"

// Without this, DirectShow's header bans string functions that other headers declare.
#define NO_DSHOW_STRSAFE
#include <algorithm>
#include <dshow.h>
#include <dvdmedia.h>
#include <functional>
#include <strmif.h>
#include <thread>
#include <uuids.h>
#include <wrl/client.h>

namespace umatscope {
namespace {

using Microsoft::WRL::ComPtr;

struct VideoDevice {
    std::string name;
    /// It tells two cameras of one make apart.
    std::string moniker;
};

VideoDevice describe(IMoniker& moniker) {
    VideoDevice device;
    if (LPOLESTR whole = nullptr; SUCCEEDED(moniker.GetDisplayName(nullptr, nullptr, &whole))) {
        device.moniker = narrow(whole);
        CoTaskMemFree(whole);
    }
    ComPtr<IPropertyBag> properties;
    if (VARIANT name{}; SUCCEEDED(moniker.BindToStorage(nullptr, nullptr, IID_PPV_ARGS(&properties))) &&
                        SUCCEEDED(properties->Read(L"FriendlyName", &name, nullptr))) {
        device.name = narrow(name.bstrVal);
        VariantClear(&name);
    }
    return device;
}

/// Takes over the media type.
CameraMode modeOf(AM_MEDIA_TYPE* type) {
    const BITMAPINFOHEADER* picture =
        type->formattype == FORMAT_VideoInfo    ? &reinterpret_cast<VIDEOINFOHEADER*>(type->pbFormat)->bmiHeader
        : type->formattype == FORMAT_VideoInfo2 ? &reinterpret_cast<VIDEOINFOHEADER2*>(type->pbFormat)->bmiHeader
                                                : nullptr;
    CameraMode mode;
    if (picture != nullptr) {
        const bool isBgr = picture->biCompression == BI_RGB && picture->biBitCount == 24;
        mode = {{isBgr ? "BGR3" : reinterpret_cast<const char*>(&picture->biCompression), 4},
                picture->biWidth,
                std::abs(picture->biHeight)};
    }
    CoTaskMemFree(type->pbFormat);
    CoTaskMemFree(type);
    return mode;
}

CameraModes modesOf(IMoniker& moniker) {
    constexpr double ticksASecond = 1e7;
    ComPtr<IBaseFilter> filter;
    ComPtr<ICaptureGraphBuilder2> builder;
    ComPtr<IAMStreamConfig> stream;
    AM_MEDIA_TYPE* type = nullptr;
    int count = 0;
    int size = 0;
    if (FAILED(moniker.BindToObject(nullptr, nullptr, IID_PPV_ARGS(&filter))) ||
        FAILED(CoCreateInstance(CLSID_CaptureGraphBuilder2, nullptr, CLSCTX_INPROC_SERVER, IID_PPV_ARGS(&builder))) ||
        FAILED(builder->FindInterface(&PIN_CATEGORY_CAPTURE, &MEDIATYPE_Video, filter.Get(), IID_PPV_ARGS(&stream))) ||
        FAILED(stream->GetNumberOfCapabilities(&count, &size)) || size != sizeof(VIDEO_STREAM_CONFIG_CAPS) ||
        FAILED(stream->GetFormat(&type)))
        return {};
    CameraModes modes{modeOf(type)};
    for (int index = 0; index < count; ++index) {
        VIDEO_STREAM_CONFIG_CAPS limits{};
        if (stream->GetStreamCaps(index, &type, reinterpret_cast<BYTE*>(&limits)) == S_OK)
            modes.offered.emplace_back(modeOf(type)).rate =
                limits.MinFrameInterval > 0 ? ticksASecond / static_cast<double>(limits.MinFrameInterval) : 0;
    }
    return modes;
}

void enumerateDevices(const std::function<void(IMoniker&)>& visit) {
    ComPtr<ICreateDevEnum> system;
    ComPtr<IEnumMoniker> list;
    if (FAILED(CoCreateInstance(CLSID_SystemDeviceEnum, nullptr, CLSCTX_INPROC_SERVER, IID_PPV_ARGS(&system))) ||
        system->CreateClassEnumerator(CLSID_VideoInputDeviceCategory, &list, 0) != S_OK)
        return;
    for (ComPtr<IMoniker> moniker; list->Next(1, moniker.ReleaseAndGetAddressOf(), nullptr) == S_OK;)
        visit(*moniker.Get());
}

/// In a thread of its own, since the caller's may have chosen another mode of COM.
void forEachDevice(const std::function<void(IMoniker&)>& visit) {
    std::thread([&] {
        if (SUCCEEDED(CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED))) {
            enumerateDevices(visit);
            CoUninitialize();
        }
    }).join();
}

std::vector<VideoDevice> videoDevices() {
    std::vector<VideoDevice> devices;
    forEachDevice([&](IMoniker& moniker) { devices.push_back(describe(moniker)); });
    return devices;
}

} // namespace

const char* const cameraDriver = "dshow";

std::string cameraAddress(int number) {
    std::vector<VideoDevice> devices = videoDevices();
    if (number >= std::ssize(devices))
        return {};
    // FFmpeg takes a colon for the start of another device.
    std::ranges::replace(devices[number].moniker, ':', '_');
    return "video=" + devices[number].moniker;
}

CameraModes modesOfCamera(int number) {
    CameraModes modes;
    forEachDevice([&](IMoniker& moniker) {
        if (number-- == 0)
            modes = modesOf(moniker);
    });
    return modes;
}

std::vector<CameraInfo> listCameras() {
    std::vector<CameraInfo> cameras;
    for (const VideoDevice& device : videoDevices())
        cameras.push_back({static_cast<int>(cameras.size()), device.name});
    return cameras;
}

} // namespace umatscope
