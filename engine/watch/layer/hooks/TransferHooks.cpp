#include "engine/watch/layer/HostContent.h"
#include "engine/watch/layer/Objects.h"
#include "engine/watch/layer/ReportedCall.h"
#include <numeric>

namespace umatscope {
namespace {

using Way = TransferBegun::Way;
using Extent = const std::size_t*;

ReportedCall reported(const TransferBegun& transfer) {
    return {!transfer.isUpload && transfer.bytes >= smallestImageBytes ? Deed::ImageDownload : Deed::OtherTransfer,
            transfer};
}

std::uint64_t volumeOf(Extent region) {
    return region != nullptr ? region[0] * region[1] * region[2] : 0;
}

std::uint64_t imageBytes(cl_mem image, Extent region) {
    return volumeOf(region) * queried<std::size_t>(driver().clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
}

/// `host` is const for an upload, as it is in OpenCL's functions.
template <class Host>
ReportedCall copying(cl_mem memory, Host* host, std::uint64_t bytes, bool isContinuous = false) {
    TransferBegun transfer{std::is_const_v<Host>, Way::Copy, 0, bytes};
    if (ThreadClock::current().isPaused())
        return reported(transfer);
    if (transfer.isUpload && isContinuous && host != nullptr) {
        transfer.isFromDownload = holdsDownload(host, bytes);
        transfer.hostChange = changeSinceDownload(host, bytes);
    }
    {
        const LockedObjects objects;
        KnownMemory& known = objects->memory[memory];
        transfer.buffer = known.number;
        transfer.isReturn = transfer.isUpload && known.lastDownloadedTo == host;
        known.lastDownloadedTo = transfer.isUpload ? nullptr : host;
    }
    return reported(transfer);
}

template <auto Copy, class Host>
cl_int copyBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, std::size_t offset, std::size_t bytes,
                  Host* host, cl_uint waitCount, const cl_event* waitList, cl_event* wanted) {

    const cl_int status =
        copying(buffer, host, bytes, true).enqueue(queue, blocks != CL_FALSE, wanted, [&](cl_event* event) {
            return (driver().*Copy)(queue, buffer, blocks, offset, bytes, host, waitCount, waitList, event);
        });
    if (!std::is_const_v<Host> && blocks != CL_FALSE && status == CL_SUCCESS)
        noteDownload(host, bytes);
    return status;
}

template <auto Copy, class Host>
cl_int copyRectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocks, Extent origin, Extent hostOrigin,
                     Extent region, std::size_t rowPitch, std::size_t slicePitch, std::size_t hostRowPitch,
                     std::size_t hostSlicePitch, Host* host, cl_uint waitCount, const cl_event* waitList,
                     cl_event* wanted) {
    return copying(buffer, host, volumeOf(region)).enqueue(queue, blocks != CL_FALSE, wanted, [&](cl_event* event) {
        return (driver().*Copy)(queue, buffer, blocks, origin, hostOrigin, region, rowPitch, slicePitch, hostRowPitch,
                                hostSlicePitch, host, waitCount, waitList, event);
    });
}

template <auto Copy, class Host>
cl_int copyImage(cl_command_queue queue, cl_mem image, cl_bool blocks, Extent origin, Extent region,
                 std::size_t rowPitch, std::size_t slicePitch, Host* host, cl_uint waitCount, const cl_event* waitList,
                 cl_event* wanted) {
    const ReportedCall call = copying(image, host, imageBytes(image, region));
    return call.enqueue(queue, blocks != CL_FALSE, wanted, [&](cl_event* event) {
        return (driver().*Copy)(queue, image, blocks, origin, region, rowPitch, slicePitch, host, waitCount, waitList,
                                event);
    });
}

/// A mapping is a download, unless it discards the content.
template <class Map>
void* mapping(cl_command_queue queue, cl_mem memory, cl_bool blocks, cl_map_flags flags, std::uint64_t bytes,
              cl_event* wanted, cl_int* wantedStatus, const Map& map) {
    StatusPlace status(wantedStatus);
    void* host = nullptr;
    const auto command = [&](cl_event* event) {
        host = map(event, status.get());
        return *status.get();
    };
    const std::uint64_t number = LockedObjects()->memory[memory].number;
    if ((flags & CL_MAP_WRITE_INVALIDATE_REGION) != 0)
        command(wanted);
    else
        reported({false, Way::Map, number, bytes}).enqueue(queue, blocks != CL_FALSE, wanted, command);
    if (host != nullptr && flags != CL_MAP_READ)
        LockedObjects()->memory[memory].writtenMappings.emplace(
            host, TransferBegun{true, Way::Map, number, bytes, (flags & CL_MAP_READ) != 0});
    return host;
}

void* mapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, std::size_t offset,
                std::size_t bytes, cl_uint waitCount, const cl_event* waitList, cl_event* wanted,
                cl_int* wantedStatus) {
    void* const host =
        mapping(queue, buffer, blocks, flags, bytes, wanted, wantedStatus, [&](cl_event* event, cl_int* status) {
            return driver().clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, bytes, waitCount, waitList, event,
                                               status);
        });
    if (host != nullptr && blocks != CL_FALSE && (flags & CL_MAP_READ) != 0)
        noteDownload(host, bytes);
    return host;
}

void* mapImage(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags, Extent origin, Extent region,
               std::size_t* rowPitch, std::size_t* slicePitch, cl_uint waitCount, const cl_event* waitList,
               cl_event* wanted, cl_int* wantedStatus) {
    return mapping(queue, image, blocks, flags, imageBytes(image, region), wanted, wantedStatus,
                   [&](cl_event* event, cl_int* status) {
                       return driver().clEnqueueMapImage(queue, image, blocks, flags, origin, region, rowPitch,
                                                         slicePitch, waitCount, waitList, event, status);
                   });
}

/// The end of a mapping that may have been written is an upload.
cl_int unmap(cl_command_queue queue, cl_mem memory, void* host, cl_uint waitCount, const cl_event* waitList,
             cl_event* wanted) {
    const auto command = [&](cl_event* event) {
        return driver().clEnqueueUnmapMemObject(queue, memory, host, waitCount, waitList, event);
    };
    const auto upload = LockedObjects()->memory[memory].writtenMappings.extract(host);
    if (!upload)
        return command(wanted);
    if (TransferBegun& transfer = upload.mapped(); transfer.isReturn && !LockedObjects()->memory[memory].isImage)
        transfer.hostChange = changeSinceDownload(host, transfer.bytes);
    return reported(upload.mapped()).enqueue(queue, false, wanted, command);
}

} // namespace

void hookTransfers(cl_icd_dispatch& table) {
    using Table = cl_icd_dispatch;
    replace(table.clEnqueueReadBuffer, copyBuffer<&Table::clEnqueueReadBuffer>);
    replace(table.clEnqueueWriteBuffer, copyBuffer<&Table::clEnqueueWriteBuffer>);
    replace(table.clEnqueueReadBufferRect, copyRectangle<&Table::clEnqueueReadBufferRect>);
    replace(table.clEnqueueWriteBufferRect, copyRectangle<&Table::clEnqueueWriteBufferRect>);
    replace(table.clEnqueueReadImage, copyImage<&Table::clEnqueueReadImage>);
    replace(table.clEnqueueWriteImage, copyImage<&Table::clEnqueueWriteImage>);
    replace(table.clEnqueueMapBuffer, mapBuffer);
    replace(table.clEnqueueMapImage, mapImage);
    replace(table.clEnqueueUnmapMemObject, unmap);
}

} // namespace umatscope
