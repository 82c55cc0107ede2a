kernel void scale(global float* x, float by, int n) {
    size_t i = get_global_id(0);
    if (i < n) x[i] *= by;
}
