// The sums of each pixel's row and column neighbours, and then whether a sum is above the mean.
// umat: passes across, down, add_up, above_mean
// umat: slider radius 0..4 = 1
// umat: tune UNUSED 1, 2
// umat: table w float[2 * radius + 1] = 1
// umat: buffer total uint[1]
int inside(int place, int size) { return clamp(place, 0, size - 1); }

kernel void across(global const uchar* in, global float* out, int width, int height, constant float* w, int radius) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int i = -radius; i <= radius; ++i) sum += w[radius + i] * in[y * width + inside(x + i, width)];
    out[y * width + x] = sum;
}
kernel void down(global const float* in, global int* out, int width, int height, constant float* w, int radius) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int i = -radius; i <= radius; ++i) sum += w[radius + i] * in[inside(y + i, height) * width + x];
    out[y * width + x] = sum;
}
kernel void add_up(global const int* in, global uint* total) {
    atomic_add(total, in[get_global_id(0)]);
}
kernel void above_mean(global const int* in, global uchar* out, global const uint* total, int count) {
    int i = get_global_id(0);
    if (i < count) out[i] = in[i] > total[0] / count ? 255 : 0;
}
