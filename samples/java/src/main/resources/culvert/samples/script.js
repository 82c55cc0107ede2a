// The temperature along a rod with cold ends and an even heat source: -u'' = 8, so u = 4x(1 - x).
const cu = Polyglot.eval('culvert', 'CU');
console.log(`device: ${cu.getdevice(cu.cudaGetDevice()).properties.deviceName}`);

// A kernel writes the tridiagonal matrix. OpenCL C runs on the GPU and on the CPU.
const assemble = cu.buildkernel(`
    kernel void assemble(global double* a, global double* b, int n) {
        int i = get_global_id(0);
        if (i >= n) return;
        a[i * n + i] = 2;
        if (i > 0) a[i * n + i - 1] = a[(i - 1) * n + i] = -1;
        b[i] = 8.0 / ((n + 1) * (n + 1));
    }`, 'assemble(a: inout pointer double, b: out pointer double, n: sint32)');

const n = 499;
const a = cu.DeviceArray('double', n, n);
const b = cu.DeviceArray('double', n);
assemble(Math.ceil(n / 128), 128)(a, b, n);
console.log(`row 1 starts: ${a[1].slice(0, 4).join(' ')}`);

const factors = cu.SOLVER.factor(a);
const u = cu.SOLVER.solve(factors, b);
console.log(`method: ${factors.method}`);
console.log(`middle: ${u[(n - 1) / 2].toFixed(6)}`);

const x = cu.DeviceArray.map('double', Array.from({length: n}, (_, i) => (i + 1) / (n + 1)));
console.log(`largest error: ${cu.MATH.max('abs(u - 4 * x * (1 - x))', {u, x}).toExponential(1)}`);
