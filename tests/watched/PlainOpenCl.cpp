#include "tests/watched/PlainOpenCl.h"

#include <CL/opencl.hpp>

#include <functional>
#include <iostream>
#include <numeric>
#include <thread>
#include <utility>

namespace {

int launchesIn(char step) {
    if (step == 'm')
        return 100'000;
    return step == 'a' ? 1 : 0;
}

void printProfiling(const cl::CommandQueue& queue, const cl::Event& event) {
    if (cl_ulong time = 0; event.wait() == CL_SUCCESS)
        std::cout << queue.getInfo<CL_QUEUE_PROPERTIES>() << ' '
                  << event.getProfilingInfo(CL_PROFILING_COMMAND_END, &time) << '\n';
}

/// A kernel that samples an image into another, from two parts that share a header and differ in a define.
void runLinked(const cl::Context& context, cl::CommandQueue& queue) {
    const cl::Program header(context, "typedef struct { float by; } Scale;\nfloat4 scaled(float4 v, Scale s);");
    const std::vector<cl::Program> parts{
        cl::Program(context, "#include \"scale.h\"\nfloat4 scaled(float4 v, Scale s) { return v * s.by + N; }"),
        cl::Program(context, "#include \"scale.h\"\nkernel void sampled(read_only image2d_t in, sampler_t s, "
                             "write_only image2d_t out) {\n"
                             "int2 p = (int2)(get_global_id(0), get_global_id(1));\nScale twice = {N};\n"
                             "write_imagef(out, p, scaled(read_imagef(in, s, p - 1), twice));\n}")};
    const char* name = "scale.h";
    clCompileProgram(parts[0](), 0, nullptr, "-D N=1", 1, &header(), &name, nullptr, nullptr);
    clCompileProgram(parts[1](), 0, nullptr, "-D N=2", 1, &header(), &name, nullptr, nullptr);
    std::vector<float> pixels(std::size_t{4} * 6 * 5);
    std::iota(pixels.begin(), pixels.end(), 0.F);
    cl::KernelFunctor<cl::Image2D, cl::Sampler, cl::Image2D>(cl::linkProgram(parts), "sampled")(
        cl::EnqueueArgs(queue, cl::NDRange(6, 5)),
        cl::Image2D(context, CL_MEM_COPY_HOST_PTR, {CL_RGBA, CL_FLOAT}, 6, 5, 0, pixels.data()),
        cl::Sampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST),
        cl::Image2D(context, CL_MEM_WRITE_ONLY, {CL_RGBA, CL_FLOAT}, 6, 5))
        .wait();
}

/// Prints what `frame` gives whenever that changes, for at most two minutes.
void printChanges(const std::function<float()>& frame) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(2);
    for (float last = 0; std::chrono::steady_clock::now() < end;
         std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
        if (const float value = frame(); std::exchange(last, value) != value)
            std::cout << "now " << value << '\n' << std::flush;
    }
}

} // namespace

void runPlainOpenCl(const std::string& steps) {
    constexpr std::size_t count = 4096;
    const cl::Context context(CL_DEVICE_TYPE_ALL);
    const cl::CommandQueue queue(context);
    cl::Program program(context, R"(
        kernel void a(global float* data, /* a comma, here */ const float gain,
        #ifdef WITH_BIAS
                      BIAS bias,
        #endif
                      local int* scratch) { data[get_global_id(0)] = gain; }
        kernel void b(global float* data, int2 pair) { data[get_global_id(0)] += pair.x; }
        kernel void pictured(global float* data, read_only image2d_t image) { data[0] = get_image_width(image); })");
    program.build("-DWITH_BIAS -D BIAS=short");
    std::vector<float> frame(count);
    std::vector<float> result(count);
    const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof(float), frame.data());
    cl::KernelFunctor<cl::Buffer, float, cl_short, cl::LocalSpaceArg> a(program, "a");
    cl::KernelFunctor<cl::Buffer, cl_int2> b(program, "b");
    cl::CommandQueue forLaunches = queue;
    const auto sized = [&](std::size_t local) { return cl::EnqueueArgs(forLaunches, count, local); };
    const auto lastValue = [&] {
        queue.enqueueReadBuffer(buffer, CL_TRUE, 0, count * sizeof(float), result.data());
        return result.back();
    };
    cl::Event event;
    std::vector<cl::Program> leaked;
    for (const char step : steps) {
        for (int round = launchesIn(step); round > 0; --round) {
            event = a(sized(64), buffer, 1.5F, -3, cl::Local(256));
            if (round % 100 == 0)
                queue.finish();
        }
        switch (step) {
        case 'b':
            b(sized(64), buffer, {{1, 2}});
            break;
        case 'q':
            forLaunches = cl::CommandQueue(context);
            b(sized(64), buffer, {{1, 2}}).wait();
            break;
        case 'l':
            // With emplace_back the build would have two places, of which Wine cannot tell the common line.
            leaked.insert(leaked.end(), cl::Program(context, "kernel void c() {}", true));
            break;
        case 'f':
            b(sized(63), buffer, {{1, 2}});
            break;
        case 'i':
            cl::KernelFunctor<cl::Buffer, cl::Image2D>(program, "pictured")(
                sized(1), buffer, cl::Image2D(context, CL_MEM_READ_ONLY, {CL_RGBA, CL_FLOAT}, 4, 4));
            break;
        case 'k':
            runLinked(context, forLaunches);
            break;
        case 'v':
            std::cout << lastValue() << '\n';
            break;
        case 'w':
            printChanges([&] {
                a(sized(64), buffer, 1.5F, -3, cl::Local(256));
                return lastValue();
            });
            break;
        case 'h':
            b(sized(64), cl::Buffer(context, CL_MEM_READ_WRITE, std::size_t{513} << 20), {{1, 2}});
            break;
        case 'r':
        case 'n':
            queue.enqueueReadBuffer(buffer, CL_TRUE, 0, count * sizeof(float), result.data());
            ++result.front();
            queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, count * sizeof(float), (step == 'r' ? result : frame).data());
            break;
        case 'p':
            printProfiling(queue, event);
            break;
        default:
            break;
        }
    }
    queue.finish();
}
