// Runs the manual's JavaScript examples, which extract.py writes to follow this file.
const cu = Polyglot.eval('grcuda', 'CU');
let passed = 0;
let failed = 0;

function run(name, needs, example) {
    try {
        // GraalJS is not in a bundle, so an example that needed a GPU would run nowhere.
        if (needs) throw new Error(`no JavaScript example can need '${needs}'`);
        example();
        console.log(`passed: ${name}`);
        passed++;
    } catch (failure) {
        console.log(`FAILED: ${name}: ${failure.message}`);
        failed++;
    }
}

function claim(where, claimed, values) {
    const numbers = value => (value.length === undefined ? [Number(value)] : Array.from(value).flatMap(numbers));
    const actual = numbers(values);
    const close = (value, i) => Math.abs(actual[i] - value) <= 1e-6 * (1 + Math.abs(value));
    if (actual.length !== claimed.length || !claimed.every(close)) {
        throw new Error(`${where} claims ${claimed}, not ${actual}`);
    }
}

function finish() {
    console.log(`${passed} passed, ${failed} failed`);
    if (failed > 0 || passed === 0) throw new Error('the examples failed');
}
