package culvert.polyglot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.graalvm.polyglot.Context;
import org.graalvm.polyglot.PolyglotAccess;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The language as GraalJS meets it. Each script is a test's body, and throws if a check fails. */
class JavaScriptTest extends InContext {
    private static final String PRELUDE = """
            const cu = Polyglot.eval('grcuda', 'CU');
            const {DeviceArray, Map: Adapt} = cu;
            const of = (type, ...values) => DeviceArray.map(type, values);
            const plain = x => typeof x === 'object' && x.length !== undefined ? Array.from(x, plain)
                : typeof x === 'number' ? Number(Number(x).toPrecision(10)) : x;
            function same(expected, actual) {
                const [wanted, got] = [expected, actual].map(x => JSON.stringify(plain(x)));
                if (wanted !== got) throw new Error(`wanted ${wanted} but got ${got}`);
            }
            function raises(words, action) {
                try {
                    action();
                } catch (failure) {
                    if (failure.message.includes(words)) return failure;
                    throw new Error(`wanted '${words}' but got '${failure.message}'`);
                }
                throw new Error(`wanted '${words}' but nothing was raised`);
            }
            """;

    @Test
    void expressions() {
        run("""
                same(7, Polyglot.eval('grcuda', '1 + 2 * 3 // a comment'));
                same([[0, 0], [0, 0]], Polyglot.eval('culvert', 'int[2][4 / 2]'));
                same(3, Polyglot.eval('grcuda', '::DeviceArray("float", 3)').length);
                same(true, Polyglot.eval('grcuda', 'BLAS::cublasSaxpy') === cu.BLAS.cublasSaxpy);
                raises("expected ']'", () => Polyglot.eval('grcuda', 'int[2'));
                raises("no function or namespace 'nothing'", () => Polyglot.eval('grcuda', 'nothing(1)'));
                raises('nothing', () => cu.nothing());
                for (const name of ['cudaDeviceReset', 'ML', 'TRT']) {
                    same('UNSUPPORTED', raises('left out', () => cu[name]()).status);
                }
                same(5, cu.bind('libc.so.6', 'strlen(text: string): uint64')('fünf'));""");
    }

    @Test
    void arraysBehaveAsJavaScriptsOwn() {
        run("""
                for (const type of ['char', 'short', 'int', 'long', 'float', 'double']) {
                    const a = DeviceArray(type)(3);
                    for (let i = 0; i < a.length; i++) a[i] = i * -2;
                    a[0] += 5;
                    same([5, -2, -4], [...a]);
                    same(-1, a.reduce((sum, x) => sum + x));
                }
                const matrix = DeviceArray('float', 2, 3, 'f');
                matrix[1][0] = 0.1;
                same(true, matrix[1][0] === Math.fround(0.1));
                same([0, Math.fround(0.1)], DeviceArray('float', 2).copyFrom(matrix));
                const ints = DeviceArray.map('int')(new Int16Array([1, 2, 3]));
                same(true, DeviceArray.map('int', ints) === ints);
                same([1, 2, 0], ints.copyTo(DeviceArray('int', 3), 2) === ints && DeviceArray('int', 3).copyFrom(ints, 2));
                same('9223372036854775807', String(BigInt(of('long', 2n ** 63n - 1n)[0])));""");
    }

    @Test
    void badInputForArraysIsCaught() {
        run("""
                const a = DeviceArray('char', 2);
                same(true, raises('from -128 to 127', () => a[0] = 128) instanceof Error);
                raises('must be an integer', () => a[0] = 0.5);
                raises('must be an integer', () => a[0] = undefined);
                raises('index is 2', () => a[2]);
                raises('index is 2', () => a[2] = 0);
                raises('index is -1', () => a[-1]);
                raises('index is -1', () => a[-1] = 0);
                raises('index is 0.5', () => a[a.length / 4]);
                raises('index is 4294967296', () => a[2 ** 32]);
                raises('index is 4294967295', () => a[-1 >>> 0] = 0);
                raises('index is undefined', () => a[undefined] = 0);
                raises('index is -1', () => cu.getdevices()[-1]);
                raises('count is 3', () => a.copyFrom(a, 3));
                raises('at least 1', () => DeviceArray());
                raises('type is 5', () => DeviceArray(5, 5));
                raises('must be an array', () => DeviceArray.map('int', {length: 1}));
                raises('source[1] is null', () => DeviceArray.map('int', [1, , 3]));
                a.free();
                same(true, a.isMemoryFreed);
                raises('has been freed', () => a[0]);
                same('INVALID_HANDLE', raises('has been freed', () => a.free()).status);""");
    }

    @Test
    void devicesAndRawMemory() {
        run("""
                const device = cu.getdevices()[cu.cudaGetDeviceCount() - 1];
                device.setCurrent();
                same([device.id, true], [cu.cudaGetDevice(), cu.getdevice(device.id).isCurrent()]);
                cu.cudaSetDevice(device.id);
                same(1024, device.properties.maxThreadsPerBlock);
                same(device.properties.warpSize, cu.cudaDeviceGetAttribute(10, device.id));
                same('invalid argument', cu.cudaGetErrorString(1));

                const {totalDeviceMemory, freeDeviceMemory} = device.properties;
                const third = Math.floor(freeDeviceMemory / 3);
                const large = cu.cudaMalloc(third);
                same(true, device.properties.freeDeviceMemory <= freeDeviceMemory - third);
                same(totalDeviceMemory, device.properties.totalDeviceMemory);
                cu.cudaFree(large);

                const source = of('int', 1, 2, 3);
                const managed = cu.cudaMallocManaged(8);
                same('number', typeof managed);
                cu.cudaMemcpy(managed, source.pointer + 4, 8);
                cu.cudaDeviceSynchronize();
                same([2, 3], DeviceArray('int', 2).copyFrom(managed));
                raises('ends after 8 bytes', () => source.copyTo(managed));""");
        try (Context guarded = builder().allowPolyglotAccess(PolyglotAccess.ALL).build()) {
            guarded.eval("js", PRELUDE + """
                    raises('native access', () => cu.cudaMalloc(8));
                    raises('native access', () => of('int', 1).pointer);""");
        }
    }

    @Test
    void kernels(@TempDir Path folder) throws IOException {
        context.getBindings("js")
                .putMember(
                        "file",
                        Files.writeString(folder.resolve("inc.cl"), INCREMENT).toString());
        run("""
                const values = of('int', 1, 2, 3);
                const built = cu.buildkernel(INCREMENT, 'inc', 'pointer, sint32');
                const bound = cu.bindkernel(file, 'inc(values: inout pointer sint32, n: sint32)');
                built(2, 2)(values, 3);
                bound([1, 1, 1], [4], 0)(values, 2);
                same([3, 4, 4], values);
                same(['inc', 1, 'string'], [built.name, built.launchCount, typeof built.ptx]);
                raises('takes 2 arguments', () => built(1, 1)(values));
                raises('n is 2147483648', () => bound(1, 1)(values, 2 ** 31));
                raises('the signature has pointer sint32', () => bound(1, 1)(of('float', 1), 1));
                same('BUILD_FAILED', raises('did not build', () => cu.buildkernel('kernel void k( {', 'k()')).status);""");
    }

    @Test
    void adapters() {
        run("""
                const {arg, size, value, ret} = Adapt;
                const list = (...all) => all;
                const [x, y] = [arg('x'), arg('y')];
                same([2, 1, 6, 3], Adapt(list, y.a, x[0], y.a.map(n => 3 * n), size(x), 'label')({a: 2}, [1, 1, 1], 'more'));
                same('y.a[2]', y.a[2].describe());
                raises('at least 2', () => Adapt(list, x, y)(1));
                raises('constants are refused', () => Adapt(list, 1));
                raises('must be equal', () => Adapt(list, size(x, y))([1], []));
                raises('before it is set', () => Adapt(list, value('v'))());
                raises('mine', () => Adapt(() => { throw new Error('mine'); })());

                const points = [{values: 1}, {values: 2}];
                const launch = cu.buildkernel(INCREMENT, 'inc', 'pointer, sint32')(1, 2);
                const raised = ret(value('copy'))(launch, value('copy', DeviceArray.map('int'), x.shred().values), size(x));
                same([2, 3], raised(points));
                same([2, [1, 2], 7], [cu.shred(points).length, cu.shred(points).values, cu.shred({m: 7}).m]);
                raises('neither members nor elements', () => cu.shred(1));""");
    }

    @Test
    void blas() {
        run("""
                for (const [letter, type, ...one] of [['S', 'float', 1], ['D', 'double', 1], ['C', 'float', 1, 0], ['Z', 'double', 1, 0]]) {
                    const times = n => one.map(part => n * part);
                    const [alpha, x, y] = [2, 3, 1].map(n => of(type, ...times(n)));
                    same(0, cu.BLAS[`cublas${letter}axpy`](1, alpha, x, 1, y, 1));
                    cu.BLAS[`cublas${letter}gemv`](0, 1, 1, alpha, x, 1, x, 1, alpha, y, 1);
                    cu.BLAS[`cublas${letter}gemm`](1, 2, 1, 1, 1, alpha, x, 1, x, 1, alpha, y, 1);
                    same(times(82), y);
                    raises('reaches 2', () => cu.BLAS[`cublas${letter}axpy`](2, alpha, x, 1, y, 1));
                }""");
    }

    @Test
    void solversGeneratorsAndFormulas() {
        run("""
                const {MATH, RANDOM, SOLVER, SPARSE} = cu;
                const a = SPARSE.fromCoo(2, 2, [0, 0, 1, 1], [0, 1, 0, 1], [4, 1, 1, 3]);
                const b = of('double', 6, 7);
                same([1, 2], SOLVER.solve(SOLVER.factor(a), b));
                same([1, 2], SOLVER.cg(a, b, {tolerance: 1e-13, preconditioner: 'jacobi'}).x);
                same('SINGULAR', raises('singular', () => SOLVER.solve(DeviceArray('double', 2, 2), b)).status);
                same([3, 3.5], MATH.map('k * b', {k: 0.5, b}));
                same(13, MATH.sum('b', new Map([['b', b]])));
                const x = RANDOM.normal(RANDOM.create(1), 5, 1, DeviceArray('double', 10000));
                same(true, Math.abs(MATH.mean('x', {x}) - 5) < 0.05);""");
    }

    @Test
    void aFailedCheckFailsItsTest() {
        assertRaises("wanted [1] but got [2]", () -> run("same([1], of('int', 2))"));
        assertRaises("nothing was raised", () -> run("raises('x', () => 1)"));
    }

    private void run(String script) {
        context.getBindings("js").putMember("INCREMENT", INCREMENT);
        context.eval("js", "{" + PRELUDE + script + "\n}");
    }
}
