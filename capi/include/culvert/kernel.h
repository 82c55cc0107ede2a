/*
 * The kernel library: users' own programs. A launch is checked against the kernel's parameters, but Culvert cannot
 * check what a kernel does. One that strays outside its arrays loses a CUDA device, and on a CPU can end the process.
 */
#ifndef CULVERT_KERNEL_H
#define CULVERT_KERNEL_H

#include "types.h"

/*
 * What a program is written in.
 * @named KernelLanguage
 * @reported
 */
typedef int32_t culvert_language;
enum culvert_language_value {
    /** CUDA C++, for cuda devices. */
    CULVERT_LANGUAGE_CUDA = 0,
    /** OpenCL C, for every device. On cpu it needs an OpenCL driver for the CPU, such as PoCL. */
    CULVERT_LANGUAGE_OPENCL = 1,
    /** PTX, a cubin or a fatbin, or the binary of a program that was built for the same kind of device. */
    CULVERT_LANGUAGE_BINARY = 2
};

/*
 * How a program's last build went.
 * @named BuildStatus
 * @reported
 */
enum culvert_build_status_value {
    /** It has not been built. */
    CULVERT_BUILD_STATUS_NONE = 0,
    /** Its last build succeeded. */
    CULVERT_BUILD_STATUS_SUCCEEDED = 1,
    /** Its last build failed, and the log says why. */
    CULVERT_BUILD_STATUS_FAILED = 2
};

/*
 * How to build a program.
 * @named BuildOptions
 */
enum culvert_kernel_option {
    /** (texts) The compiler's flags, one in each text, such as `-DSIZE=16`. */
    CULVERT_OPTION_FLAGS = 600,
    /** (texts) For CUDA C++: the instances of template kernels to make, such as `scale<float>`. */
    CULVERT_OPTION_INSTANCES = 601
};

typedef int32_t culvert_program_key;
enum culvert_program_key_value {
    /** Its culvert_language. */
    CULVERT_PROGRAM_LANGUAGE = 0,
    /** Its culvert_build_status_value. */
    CULVERT_PROGRAM_BUILD_STATUS = 1,
    /** The number of its kernels. Like the two below, it needs a built program. */
    CULVERT_PROGRAM_KERNELS = 2,
    /** The size of its binary. */
    CULVERT_PROGRAM_BINARY_BYTES = 3,
    /** 1 if the build came from Culvert's cache on disk. */
    CULVERT_PROGRAM_CACHED = 4,
    /** Text: its source, which is empty for a binary. */
    CULVERT_PROGRAM_SOURCE = 5,
    /** Text: what the compiler said in the last build. */
    CULVERT_PROGRAM_LOG = 6,
    /** Text: the PTX of a built program. It is empty on other devices than cuda, and for a cubin or a fatbin. */
    CULVERT_PROGRAM_PTX = 7
};

typedef int32_t culvert_kernel_key;
enum culvert_kernel_key_value {
    /** The number of its parameters. */
    CULVERT_KERNEL_PARAMETERS = 0,
    /** The most threads in a block that its registers allow. */
    CULVERT_KERNEL_MAX_BLOCK_THREADS = 1,
    /** The most bytes of shared or local memory that a launch may add to what the kernel declares. */
    CULVERT_KERNEL_MAX_SHARED_BYTES = 2,
    /** Text: its name. */
    CULVERT_KERNEL_NAME = 3,
    /** Text: the types of its parameters. */
    CULVERT_KERNEL_SIGNATURE = 4
};

/*
 * What a kernel's parameter takes.
 * @named ParameterKind
 * @reported
 */
enum culvert_parameter_kind_value {
    /** A pointer, which takes an array. */
    CULVERT_PARAMETER_POINTER = 0,
    /** A pointer to local memory, which takes a size. */
    CULVERT_PARAMETER_LOCAL = 1,
    /** A scalar, which takes a number. */
    CULVERT_PARAMETER_NUMBER = 2,
    /** Anything else that is passed by value, such as a vector or a struct, which takes its bytes. */
    CULVERT_PARAMETER_OPAQUE = 3
};

typedef int32_t culvert_parameter_key;
enum culvert_parameter_key_value {
    /** Its culvert_parameter_kind_value. */
    CULVERT_PARAMETER_KIND = 0,
    /** The culvert_type of its elements, or of those that it points to. For void or a struct it is CULVERT_ANY_TYPE. */
    CULVERT_PARAMETER_TYPE = 1,
    /** The size of what is passed by value, and 0 for any pointer. */
    CULVERT_PARAMETER_BYTES = 2,
    /** 1 if it is a pointer whose array a launch only reads. */
    CULVERT_PARAMETER_READ_ONLY = 3
};

/** Makes a program from CUDA C++ or OpenCL C. Like the two functions below, it does not build it. */
CULVERT_API culvert_status culvert_program_create(culvert_stream stream, culvert_language language, const char* source,
                                                  culvert_program* program);

/**
 * Makes a program from the bytes of a file, of at most 256 MiB. The ending of its name gives the language: .cu, .cl, or
 * for a binary .ptx, .cubin, .fatbin or .bin. The name also stands in the build log.
 */
CULVERT_API culvert_status culvert_program_load(culvert_stream stream, const char* name, const void* host, size_t bytes,
                                                culvert_program* program);

/** The same, from a file on disk. Its source may include files that lie beside it. */
CULVERT_API culvert_status culvert_program_read(culvert_stream stream, const char* path, culvert_program* program);

/** Gives later builds a header that the source can include by name. It replaces one of the same name. */
CULVERT_API culvert_status culvert_program_set_header(culvert_program program, const char* name, const char* text);

/**
 * Builds a program for its device, and closes the kernels of any earlier build. If it does not compile, the status is
 * CULVERT_BUILD_FAILED, and the message holds the log.
 */
CULVERT_API culvert_status culvert_program_build(culvert_program program, culvert_options options);

/** Closes a program and its kernels. Work that is queued or recorded still runs. */
CULVERT_API culvert_status culvert_program_close(culvert_program program);

/** Gives a program's device. */
CULVERT_API culvert_status culvert_program_device(culvert_program program, culvert_device* device);

/** Gives a numeric property of a program. */
CULVERT_API culvert_status culvert_program_integer(culvert_program program, culvert_program_key key, int64_t* value);

/** Gives a property of a program that is text. */
CULVERT_API culvert_status culvert_program_text(culvert_program program, culvert_program_key key, const char** text);

/** Copies a built program's binary to host memory of just its size. */
CULVERT_API culvert_status culvert_program_binary(culvert_program program, void* host, size_t bytes);

/** Gives the name of a built program's kernel at an index, in the order of the names. C++ names are as in the source.
 */
CULVERT_API culvert_status culvert_program_kernel_name(culvert_program program, int64_t index, const char** text);

/**
 * Makes a handle for a kernel of a built program, which owns it. `signature` is null, except for a kernel with a plain
 * C name in a CUDA binary. It then lists the parameters as C does, such as "const float* x, float* y, int n", and is
 * checked against their sizes.
 */
CULVERT_API culvert_status culvert_program_kernel(culvert_program program, const char* name, const char* signature,
                                                  culvert_kernel* kernel);

/** Sets a __constant__ or __device__ variable of a built program on cuda, for the launches queued from now on. */
CULVERT_API culvert_status culvert_program_set_constant(culvert_stream stream, const char* name, const void* host,
                                                        size_t bytes, culvert_program program);

/** Closes a kernel's handle. */
CULVERT_API culvert_status culvert_kernel_close(culvert_kernel kernel);

/** Gives a numeric property of a kernel. */
CULVERT_API culvert_status culvert_kernel_integer(culvert_kernel kernel, culvert_kernel_key key, int64_t* value);

/** Gives a property of a kernel that is text. */
CULVERT_API culvert_status culvert_kernel_text(culvert_kernel kernel, culvert_kernel_key key, const char** text);

/** Gives a numeric property of the kernel's parameter at an index. */
CULVERT_API culvert_status culvert_kernel_parameter_integer(culvert_kernel kernel, int64_t index,
                                                            culvert_parameter_key key, int64_t* value);

/**
 * Gives the launch that covers some items in one to three dimensions, as six extents: the grid's blocks along x, y and
 * z, and then a block's threads. It rounds up, so the kernel must check its index. With a block of rank 0, it picks one
 * that the kernel's registers allow.
 */
CULVERT_API culvert_status culvert_kernel_cover(culvert_kernel kernel, const int64_t* items, size_t items_rank,
                                                const int64_t* block, size_t block_rank, int64_t* extents, size_t room);

/**
 * Queues a kernel on a grid of blocks, or work-groups, on every back end. A grid with no blocks runs nothing.
 *
 * A pointer parameter takes a contiguous array of its type, through culvert_on_device, and counts as written unless it
 * is const. If it points to vectors or structs, the array's rows must hold whole ones, and it must start on their
 * alignment. A number is converted to its parameter's type only if it fits. A vector or a struct takes culvert_bytes of
 * its size, and those bytes follow each other in `host`. A __local parameter takes culvert_local.
 *
 * `shared_bytes` sizes a CUDA kernel's extern shared array. For OpenCL C it sizes the one __local parameter, which then
 * gets no argument. There are at most 256 arguments.
 */
CULVERT_API culvert_status culvert_kernel_launch(culvert_stream stream, culvert_kernel kernel, int64_t grid_x,
                                                 int64_t grid_y, int64_t grid_z, int64_t block_x, int64_t block_y,
                                                 int64_t block_z, int64_t shared_bytes, const culvert_scalar* arguments,
                                                 size_t count, const void* host, size_t bytes, culvert_options options);

#endif
