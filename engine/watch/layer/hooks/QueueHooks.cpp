#include "engine/watch/layer/Caller.h"
#include "engine/watch/layer/DeviceTimer.h"
#include "engine/watch/layer/Objects.h"
#include "engine/watch/layer/Reporter.h"

namespace umatscope {
namespace {

// Every queue gets profiling, for the device's times. A program that did not ask for it is not told.

template <class Create>
cl_command_queue noted(cl_command_queue_properties asked, const Create& create) {
    const Stopwatch stopwatch;
    cl_command_queue queue = create();
    QueueMade made{currentThread(), stopwatch.ms()};
    {
        const LockedObjects objects;
        if ((asked & CL_QUEUE_PROFILING_ENABLE) == 0)
            objects->secretlyProfiled.insert(queue);
        else
            objects->secretlyProfiled.erase(queue);
        objects->heldQueues.add(queue);
        made.held = objects->heldQueues.held();
    }
    Reporter::instance().send(0, made);
    return queue;
}

bool isSecretlyProfiled(cl_command_queue queue) {
    return LockedObjects()->secretlyProfiled.contains(queue);
}

cl_command_queue createQueue(cl_context context, cl_device_id device, cl_command_queue_properties asked,
                             cl_int* status) {
    return noted(asked, [&] {
        return driver().clCreateCommandQueue(context, device, asked | CL_QUEUE_PROFILING_ENABLE, status);
    });
}

cl_command_queue createQueueWithProperties(cl_context context, cl_device_id device, const cl_queue_properties* given,
                                           cl_int* status) {
    cl_command_queue_properties asked = 0;
    std::vector<cl_queue_properties> properties;
    for (; given != nullptr && given[0] != 0; given += 2) {
        if (given[0] == CL_QUEUE_PROPERTIES)
            asked = given[1];
        else
            properties.insert(properties.end(), given, given + 2);
    }
    properties.insert(properties.end(), {CL_QUEUE_PROPERTIES, asked | CL_QUEUE_PROFILING_ENABLE, 0});
    return noted(
        asked, [&] { return driver().clCreateCommandQueueWithProperties(context, device, properties.data(), status); });
}

cl_int getQueueInfo(cl_command_queue queue, cl_command_queue_info name, std::size_t room, void* out,
                    std::size_t* size) {
    const cl_int status = driver().clGetCommandQueueInfo(queue, name, room, out, size);
    if (status == CL_SUCCESS && name == CL_QUEUE_PROPERTIES && out != nullptr && isSecretlyProfiled(queue))
        *static_cast<cl_command_queue_properties*>(out) &= ~cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE};
    return status;
}

cl_int getProfilingInfo(cl_event event, cl_profiling_info name, std::size_t room, void* out, std::size_t* size) {
    auto* const queue = queried<cl_command_queue>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
    return queue != nullptr && isSecretlyProfiled(queue)
               ? CL_PROFILING_INFO_NOT_AVAILABLE
               : driver().clGetEventProfilingInfo(event, name, room, out, size);
}

template <auto Wait, class... Arguments>
cl_int timeWaiting(Arguments... arguments) {
    if (ThreadClock::current().isPaused())
        return (driver().*Wait)(arguments...);
    Reporter::instance().send(0, ThreadWaiting{currentThread()});
    const double startMs = threadMs();
    const cl_int status = (driver().*Wait)(arguments...);
    Reporter::instance().send(0, ThreadWaiting{currentThread(), true, startMs, threadMs() - startMs});
    DeviceTimer::instance().noteWaiting();
    return status;
}

} // namespace

void hookQueues(cl_icd_dispatch& table) {
    replace(table.clCreateCommandQueue, createQueue);
    replace(table.clCreateCommandQueueWithProperties, createQueueWithProperties);
    replace(table.clGetCommandQueueInfo, getQueueInfo);
    replace(table.clGetEventProfilingInfo, getProfilingInfo);
    using Table = cl_icd_dispatch;
    replace(table.clFinish, timeWaiting<&Table::clFinish>);
    replace(table.clWaitForEvents, timeWaiting<&Table::clWaitForEvents>);
    replace(table.clRetainCommandQueue, retain<&Table::clRetainCommandQueue, &Objects::heldQueues>);
    replace(table.clReleaseCommandQueue, release<&Table::clReleaseCommandQueue, &Objects::heldQueues>);
}

} // namespace umatscope
