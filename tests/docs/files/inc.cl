kernel void inc(global int* values, int n) {
    if (get_global_id(0) < n) values[get_global_id(0)] += 1;
}
