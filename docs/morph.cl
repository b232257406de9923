// Erosion and dilation for cv::erode and cv::dilate, with the arguments and build options of OpenCV's kernel `morph`.
// A work-item does 16 pixels of a row at once, and needs neither local memory nor a barrier.
//
// umat: item 16 1
// umat: tune GROUP_X 8, 16, 32, 64 = 16
// umat: tune GROUP_Y 1, 4, 8 = 4
// umat: local GROUP_X GROUP_Y

// Inside a watched program, the builds that stop here keep OpenCV's kernel.
#if cn != 1 || !defined DEPTH_0 || RADIUSX > 16 || defined OP_GRADIENT || defined OP_TOPHAT || defined OP_BLACKHAT
#error This text is for a plain erosion or dilation of one channel of bytes
#endif

#ifdef OP_ERODE
#define PICK min
#define NEUTRAL 255
#else
#define PICK max
#define NEUTRAL 0
#endif

// 16 pixels from column x on. Those outside the image never win.
uchar16 pixels_at(__global const uchar* row, int x, int width, bool is_aligned)
{
    if (x >= 0 && x + 16 <= width)
        return is_aligned ? *(__global const uchar16*)(row + x) : vload16(0, row + x);
    uchar some[16];
    for (int i = 0; i < 16; ++i)
        some[i] = x + i >= 0 && x + i < width ? row[x + i] : NEUTRAL;
    return vload16(0, some);
}

__kernel void morph(__global const uchar* src, int src_step, int src_offset,
                    __global uchar* dst, int dst_step, int dst_offset,
                    int left, int top, int cols, int rows, int whole_cols, int whole_rows)
{
    const int x = get_global_id(0) * 16;
    const int y = get_global_id(1);
    if (x >= cols || y >= rows)
        return;

    // OpenCV lists the element's pixels as PROCESS(row, column). If it lists them all, it is a rectangle, whose rows can
    // be joined first.
#define PROCESS(row, column) +1
    enum { is_rectangle = (0 PROCESS_ELEMS) == (2 * RADIUSX + 1) * (2 * RADIUSY + 1) };
#undef PROCESS

    // For each row of the element: the work-item's own pixels, and 16 more on either side.
    union { uchar16 parts[3]; uchar all[48]; } lines[is_rectangle ? 1 : 2 * RADIUSY + 1];
    const bool is_aligned = (src_step | left) % 16 == 0;
#pragma unroll
    for (int j = 0; j <= 2 * RADIUSY; ++j) {
        const int from = top + y + j - RADIUSY;
        const int width = from >= 0 && from < whole_rows ? whole_cols : 0;
        __global const uchar* row = src + clamp(from, 0, whole_rows - 1) * src_step;
#pragma unroll
        for (int part = 0; part < 3; ++part) {
            const uchar16 pixels = pixels_at(row, left + x + 16 * (part - 1), width, is_aligned);
            lines[is_rectangle ? 0 : j].parts[part] = is_rectangle && j > 0 ? PICK(lines[0].parts[part], pixels) : pixels;
        }
    }

    uchar16 result = NEUTRAL;
#define PROCESS(row, column) \
    if (!is_rectangle || row == 0) \
        result = PICK(result, vload16(0, lines[is_rectangle ? 0 : row].all + 16 - RADIUSX + column));
    PROCESS_ELEMS

    __global uchar* out = dst + dst_offset + y * dst_step + x;
    if (x + 16 <= cols && (dst_step | dst_offset) % 16 == 0) {
        *(__global uchar16*)out = result;
    } else {
        uchar some[16];
        vstore16(result, 0, some);
        for (int i = 0; i < min(16, cols - x); ++i)
            out[i] = some[i];
    }
}
