// The kernels of `bench lambda` as they are written by hand, with no checks. They are built with --fmad=false.
extern "C" __global__ void axpy(const float* __restrict__ x, float* __restrict__ y, float a, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

extern "C" __global__ void stencil(const float* __restrict__ u, float* __restrict__ v, int rows, int columns) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x + 1;
    const int y = blockIdx.y * blockDim.y + threadIdx.y + 1;
    const int i = y * columns + x;
    if (x < columns - 1 && y < rows - 1) v[i] = 0.25f * (u[i - columns] + u[i + columns] + u[i - 1] + u[i + 1]);
}

extern "C" __global__ void mandelbrot(unsigned char* __restrict__ picture, int height, int width, float pixel) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    const float cr = (x - 0.7f * width) * pixel;
    const float ci = (y - 0.5f * height) * pixel;
    float r = 0;
    float i = 0;
    int steps = 0;
    for (; steps < 256 && r * r + i * i <= 4; ++steps) {
        const float next = r * r - i * i + cr;
        i = fmaf(2 * r, i, ci);
        r = next;
    }
    picture[y * width + x] = steps == 256 ? 0 : static_cast<int>(15.9f * sqrtf(steps));
}

extern "C" __global__ void nbody(const float3* __restrict__ places, float3* __restrict__ pulls, int stars) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= stars) return;
    const float3 own = places[i];
    float3 pull{};
    for (int j = 0; j < stars; ++j) {
        const float3 way{places[j].x - own.x, places[j].y - own.y, places[j].z - own.z};
        const float square = fmaf(way.x, way.x, fmaf(way.y, way.y, fmaf(way.z, way.z, 0.01f)));
        const float strength = 1 / (square * sqrtf(square));
        pull = {fmaf(strength, way.x, pull.x), fmaf(strength, way.y, pull.y), fmaf(strength, way.z, pull.z)};
    }
    pulls[i] = pull;
}

__device__ float share_below(float x) {
    const float k = 1 / (1 + 0.2316419f * fabsf(x));
    const float series = k * (0.31938154f + k * (-0.35656378f + k * (1.7814779f + k * (-1.8212559f + k * 1.3302745f))));
    const float tail = 0.3989423f * expf(-0.5f * x * x) * series;
    return x > 0 ? 1 - tail : tail;
}

extern "C" __global__ void black_scholes(const float* __restrict__ spots, const float* __restrict__ strikes,
                                         const float* __restrict__ years, float* __restrict__ prices, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const float spread = 0.2f * sqrtf(years[i]);
    const float d = (logf(spots[i] / strikes[i]) + (0.05f + 0.2f * 0.2f / 2) * years[i]) / spread;
    prices[i] = spots[i] * share_below(d) - strikes[i] * expf(-0.05f * years[i]) * share_below(d - spread);
}

extern "C" __global__ void tiled_product(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
                                         int rows, int columns, int inner) {
    __shared__ float of_a[16][16];
    __shared__ float of_b[16][16];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    const int row = blockIdx.y * 16 + y;
    const int column = blockIdx.x * 16 + x;
    float sum = 0;
    for (int first = 0; first < inner; first += 16) {
        of_a[y][x] = row < rows && first + x < inner ? a[row * inner + first + x] : 0;
        of_b[y][x] = first + y < inner && column < columns ? b[(first + y) * columns + column] : 0;
        __syncthreads();
        for (int k = 0; k < 16; ++k) sum = fmaf(of_a[y][k], of_b[k][x], sum);
        __syncthreads();
    }
    if (row < rows && column < columns) c[row * columns + column] = sum;
}

extern "C" __global__ void histogram(const float* __restrict__ values, int* __restrict__ counts, int n) {
    __shared__ int own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    const int end = min(n, (blockIdx.x + 1) * 16384);
    for (int i = blockIdx.x * 16384 + threadIdx.x; i < end; i += 256)
        atomicAdd(&own[max(0, min(static_cast<int>((values[i] + 4) * 32), 255))], 1);
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}
