package culvert.polyglot;

import java.util.Map;
import java.util.stream.Collectors;

/** The CUDA runtime's words for its usual error codes. Culvert does not load that library, and may have no CUDA. */
final class ErrorStrings {
    private static final Map<Long, String> TEXTS = """
            0 no error
            1 invalid argument
            2 out of memory
            3 initialization error
            4 driver shutting down
            9 invalid configuration argument
            12 invalid pitch argument
            13 invalid device symbol
            16 invalid host pointer
            17 invalid device pointer
            21 invalid copy direction for memcpy
            35 CUDA driver version is insufficient for CUDA runtime version
            98 invalid device function
            100 no CUDA-capable device is detected
            101 invalid device ordinal
            200 device kernel image is invalid
            201 invalid device context
            209 no kernel image is available for execution on the device
            214 uncorrectable ECC error encountered
            218 a PTX JIT compilation failed
            301 file not found
            304 OS call failed or operation not supported on this OS
            400 invalid resource handle
            500 named symbol not found
            600 device not ready
            700 an illegal memory access was encountered
            701 too many resources requested for launch
            702 the launch timed out and was terminated
            710 device-side assert triggered
            714 hardware stack error
            715 an illegal instruction was encountered
            716 misaligned address
            718 invalid program counter
            719 unspecified launch failure
            800 operation not permitted
            801 operation not supported
            999 unknown error
            """.lines()
            .map(line -> line.split(" ", 2))
            .collect(Collectors.toMap(pair -> Long.valueOf(pair[0]), pair -> pair[1]));

    private ErrorStrings() {}

    static String of(long code) {
        return TEXTS.getOrDefault(code, "unrecognized error code");
    }
}
