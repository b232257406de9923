// Gives a picture the depth, the channels and the layout that a user's kernel wants, or takes its result back.
// A work-item makes one pixel.
//
// Build options:
//   T1, T2    the sample types of the two buffers
//   REAL      the type in which samples are scaled
//   NARROW    the conversion from REAL to T2
//   SAME_TYPE 1 if T1 is T2, whose samples then keep all their bits
//
// A `layout` holds the samples from a pixel to the next, from a row to the next and from a channel to the next. Its
// last lane is the width of the border, where a pixel repeats the picture's nearest one.
// The lanes of `places` say which channel of a buffer holds red, green, blue and alpha, with -1 for none. All three
// colours of a grey picture lie in channel 0.
__kernel void reformat(__global const T1* src, int4 src_layout, int4 src_places, __global T2* dst, int4 dst_layout,
                       int4 dst_places, int rows, int cols, REAL factor, REAL summand, REAL opaque) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= cols + 2 * dst_layout.w || y >= rows + 2 * dst_layout.w)
        return;
    src += (size_t)clamp(y - dst_layout.w, 0, rows - 1) * src_layout.y + (size_t)clamp(x - dst_layout.w, 0, cols - 1) * src_layout.x;
    dst += (size_t)y * dst_layout.y + (size_t)x * dst_layout.x;
#define HAS(lane) (src_places.lane >= 0 && dst_places.lane >= 0)
#define FROM(lane) src[(size_t)src_places.lane * src_layout.z]
#define TO(lane) dst[(size_t)dst_places.lane * dst_layout.z]
#define COPY(lane) TO(lane) = factor == 1 && summand == 0 && SAME_TYPE ? (T2)FROM(lane) : NARROW(FROM(lane) * factor + summand)
        const bool is_grey = dst_places.x == 0 && dst_places.y == 0;
    if (HAS(w) && !is_grey)
        COPY(w);
    else if (dst_places.w >= 0)
        TO(w) = NARROW(opaque);
    if (is_grey && src_places.x != src_places.y) {
        // These are OpenCV's weights.
        const REAL grey = ((REAL)FROM(x) * 9798 + (REAL)FROM(y) * 19235 + (REAL)FROM(z) * 3735) / 32768;
        TO(x) = NARROW(((T1)0.5f == 0 ? floor(grey + 0.5f) : grey) * factor + summand);
        return;
    }
    if (HAS(x))
        COPY(x);
    if (HAS(y) && dst_places.y != dst_places.x)
        COPY(y);
    if (HAS(z) && dst_places.z != dst_places.x)
                COPY(z);
}
