// Kernels in the forms that people write, without any `umat:` line. The start of each name says what it gives:
//   negative_   255 less the grey
//   mirror_     the grey, with left and right swapped
//   cycle_      green, blue and red in the places of red, green and blue
//   blue_       the blue alone

#define AT(x, y) ((y) * width + (x))

kernel void mirror_plain(global const uchar* in, global uchar* out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) out[AT(x, y)] = in[AT(width - 1 - x, y)];
}
kernel void mirror_sizes_first(uint nRows, uint nCols, global uchar* b, global uchar* a) {
    uint x = get_global_id(0), y = get_global_id(1);
    if (x >= nCols || y >= nRows) return;
    b[y * nCols + x] = a[y * nCols + nCols - 1 - x];
}
kernel void mirror_sizes_for_each(global const uchar* in, int in_width, int in_height, global uchar* out, int out_width, int out_height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < out_width && y < out_height && y < in_height) out[y * out_width + x] = in[y * in_width + in_width - 1 - x];
}
kernel void mirror_unnamed_sizes(global const uchar* in, global uchar* out, int p, int q) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < q && y < p) out[y * q + x] = in[y * q + q - 1 - x];
}
kernel void mirror_no_sizes(global float* in, global float* out) {
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    out[y * n + x] = in[y * n + n - 1 - x];
}
kernel void mirror_rows_first(global const int* in, global int* out) {
    int row = get_global_id(0), column = get_global_id(1), n = get_global_size(1);
    out[row * n + column] = in[row * n + n - 1 - column];
}
kernel void mirror_size_vector(global const ushort* in, global ushort* out, int2 size) {
    int i = get_global_id(0), x = i % size.x;
    out[i] = in[i - x + size.x - 1 - x];
}
kernel void mirror_sizes_in_buffers(global const uchar* in, global uchar* out, global const int* pWidth, global const int* pHeight) {
    int x = get_global_id(0), y = get_global_id(1), width = *pWidth;
    if (x < width && y < pHeight[0]) out[AT(x, y)] = in[AT(width - 1 - x, y)];
}
kernel void mirror_pitch(global const float* in, int inPitch, global float* out, int outStride, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < w && y < h) out[y * outStride + x] = *((global const float*)((global const char*)in + y * inPitch) + w - 1 - x);
}
kernel void mirror_row_each(global const uchar* in, global uchar* out, int width) {
    in += get_global_id(0) * width;
    out += get_global_id(0) * width;
    for (int x = 0; x < width; ++x) out[x] = in[width - 1 - x];
}
kernel void mirror_column_each(global const uchar* in, global uchar* out, int width, int height) {
    int x = get_global_id(0);
    for (int y = 0; y < height; ++y) out[AT(x, y)] = in[AT(width - 1 - x, y)];
}
kernel void mirror_in_place(global uchar* pixels, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width / 2 || y >= height) return;
    uchar left = pixels[AT(x, y)];
    pixels[AT(x, y)] = pixels[AT(width - 1 - x, y)];
    pixels[AT(width - 1 - x, y)] = left;
}
// The test in this one guards no write, so a rounded range would spoil the next row.
kernel void mirror_border_test(global const uchar* in, global uchar* out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) out[AT(x, y)] = in[AT(width - 1 - x, y)];
    else out[AT(x, y)] = 0;
}
kernel void mirror_own_groups(global const uchar* in, global uchar* out, int width, int height) {
    int x = get_group_id(0) * 8 + get_local_id(0), y = get_group_id(1) * 4 + get_local_id(1);
    if (x < width && y < height) out[AT(x, y)] = in[AT(width - 1 - x, y)];
}
kernel void mirror_padded_source(global const uchar* in, global uchar* out, int radius) {
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    out[y * n + x] = in[(y + radius) * (n + 2 * radius) + radius + n - 1 - x];
}
void kernel mirror_image(read_only image2d_t in, write_only image2d_t out) {
    int x = get_global_id(0), y = get_global_id(1);
    write_imagef(out, (int2)(x, y), read_imagef(in, (int2)(get_global_size(0) - 1 - x, y)));
}

kernel void negative_four_rows(global const uchar* in, global uchar* out, int width, int height) {
    int x = get_global_id(0), top = 4 * get_global_id(1);
    for (int y = top; y < min(height, top + 4) && x < width; ++y) out[AT(x, y)] = 255 - in[AT(x, y)];
}
kernel void negative_blocks(global const uchar* in, global uchar* out, int width, int height) {
    for (int y = 2 * get_global_id(1); y < 2 * get_global_id(1) + 2; ++y)
        for (int x = 2 * get_global_id(0); x < 2 * get_global_id(0) + 2; ++x)
            if (x < width && y < height) out[AT(x, y)] = 255 - in[AT(x, y)];
}
kernel void negative_group_each_row(global const uchar* in, global uchar* out, int width) {
    for (int x = get_local_id(0); x < width; x += get_local_size(0)) out[AT(x, get_group_id(0))] = 255 - in[AT(x, get_group_id(0))];
}
kernel void negative_chunks(global const uchar* in, global uchar* out, int n) {
    int first = 100 * get_global_id(0);
    for (int i = first; i < min(first + 100, n); ++i) out[i] = 255 - in[i];
}
kernel void negative_added_up(global const uchar* in, global int* out) {
    out[get_global_id(0)] += 255;
    out[get_global_id(0)] -= in[get_global_id(0)];
}
kernel void negative_count(global const uchar* in, global uchar* out, int n) {
    int i = get_global_id(0);
    if (i < n) out[i] = 255 - in[i];
}
kernel void negative_vectors(global uchar16* data, int size) {
    if (get_global_id(0) < size) data[get_global_id(0)] ^= (uchar)255;
}
kernel void negative_strides(global const char* in, global char* out, int total) {
    for (int i = get_global_id(0); i < total; i += get_global_size(0)) out[i] = ~in[i];
}
kernel void negative_flat_image(read_only image2d_t in, write_only image2d_t out) {
    int i = get_global_id(0), w = get_image_width(in);
    write_imageui(out, (int2)(i % w, i / w), 255 - read_imageui(in, (int2)(i % w, i / w)));
}

kernel void cycle_uchar4(global uchar4* in, global uchar4* out) {
    out[get_global_id(0)] = in[get_global_id(0)].yzxw;
}
kernel void cycle_float4(global const float4* in, global float4* out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) out[AT(x, y)] = in[AT(x, y)].yzxw;
}
kernel void cycle_with_steps(global const uchar4* src, int src_step, int src_offset, global uchar4* dst, int dst_step, int dst_offset,
                             int rows, int cols) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < cols && y < rows) dst[(dst_offset + y * dst_step) / 4 + x] = src[(src_offset + y * src_step) / 4 + x].yzxw;
}
kernel void cycle_interleaved(global const uchar* in, global uchar* out, int width, int height, int channels) {
    int x = get_global_id(0), y = get_global_id(1);
    for (int c = 0; c < channels && x < width && y < height; ++c) out[AT(x, y) * channels + c] = in[AT(x, y) * channels + (c + 1) % 3];
}
kernel void cycle_planar(global const uchar* in, global uchar* out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1), c = get_global_id(2);
    out[AT(x, y) + c * width * height] = in[AT(x, y) + (c + 1) % 3 * width * height];
}
kernel void cycle_three_planes(global uchar* inR, global uchar* inG, global uchar* inB, global uchar* out_red, global uchar* out_green,
                               global uchar* out_blue) {
    int i = get_global_id(0);
    out_red[i] = inG[i];
    out_green[i] = inB[i];
    out_blue[i] = inR[i];
}
kernel void cycle_words(global const uint* in, global uint* out) {
    uint word = in[get_global_id(0)];
    uint r = word >> 16 & 255, g = word >> 8 & 255, b = word & 255;
    out[get_global_id(0)] = g << 16 | b << 8 | r;
}
typedef struct { unsigned char b, g, r; } Pixel;
kernel void cycle_structs(global Pixel* pixels) {
    Pixel old = pixels[get_global_id(0)], changed = {old.r, old.b, old.g};
    pixels[get_global_id(0)] = changed;
}
kernel void cycle_image(read_only image2d_t in, write_only image2d_t out) {
    int2 place = {get_global_id(0), get_global_id(1)};
    write_imagef(out, place, read_imagef(in, place).yzxw);
}

uchar third(global const uchar* pixels, int index) { return pixels[4 * index + 2]; }
kernel void blue_of_rgba(global const uchar* in, global uchar* out, int width) {
    int at = get_global_id(1) * width + get_global_id(0);
    out[at] = third(in, at);
}
