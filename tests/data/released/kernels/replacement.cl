// Takes the place of the kernel `a` in tests/watched/PlainOpenCl.cpp.
// umat: tune N 2, 4 = 4
// umat: item N 1
// umat: local 32 1
kernel void a(global float* data, const float gain, BIAS bias, local int* scratch)
{
    data[get_global_id(0) * N + N - 1] = gain * bias;
}
