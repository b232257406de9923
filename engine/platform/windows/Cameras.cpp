#include "engine/platform/Cameras.h"

#include "engine/platform/windows/Win32.h"

#include <algorithm>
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

std::vector<VideoDevice> enumerateDevices() {
    std::vector<VideoDevice> devices;
    ComPtr<ICreateDevEnum> system;
    ComPtr<IEnumMoniker> list;
    if (FAILED(CoCreateInstance(CLSID_SystemDeviceEnum, nullptr, CLSCTX_INPROC_SERVER, IID_PPV_ARGS(&system))) ||
        system->CreateClassEnumerator(CLSID_VideoInputDeviceCategory, &list, 0) != S_OK)
        return devices;
    for (ComPtr<IMoniker> moniker; list->Next(1, moniker.ReleaseAndGetAddressOf(), nullptr) == S_OK;)
        devices.push_back(describe(*moniker.Get()));
    return devices;
}

/// In a thread of its own, since the caller's may have chosen another mode of COM.
std::vector<VideoDevice> videoDevices() {
    std::vector<VideoDevice> devices;
    std::thread([&] {
        if (SUCCEEDED(CoInitializeEx(nullptr, COINIT_APARTMENTTHREADED))) {
            devices = enumerateDevices();
            CoUninitialize();
        }
    }).join();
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

std::vector<CameraInfo> listCameras() {
    std::vector<CameraInfo> cameras;
    for (const VideoDevice& device : videoDevices())
        cameras.push_back({static_cast<int>(cameras.size()), device.name});
    return cameras;
}

} // namespace umatscope
