typedef struct { int a; } Box; // { ;
int twice(int v) {
    return 2 * v;
}
#define SPLAT(v) (float2)(v, twice(v))
kernel void k(global const uchar* src, int ss, int so, global uchar* dst, int ds, int d0, int rows, int cols) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= cols || y >= rows) return;
    global const uchar* row = src + so + y * ss;
    Box box = {row[x]};
    int s = 0;
#pragma unroll
    for (int i = 0; i < 8; ++i)
        if (i % 4 == 0) s += i + x;
#ifdef NEVER
    if (x < 0) {
#else
    if (x < 3) {
#endif
        float2 v = SPLAT(x);
        s = v.y;
    } else if (y < 0)
        printf("} ;");
    dst[d0 + y * ds + x] = s + box.a;
}
