"""What a header cannot say about its functions and types. Each pattern must match the whole of a name.

Most entries are rules of naming that hold for a family of functions. The tables at the end are the exceptions.
"""

import re
from dataclasses import dataclass

from .libraries import Library

# Types

# Handles that are not pointers to an undefined struct.
OTHER_HANDLES = (
    r"CUdevice|CU(tex|surf)Object|cuda(Texture|Surface)Object_t|CUmemGenericAllocationHandle|cufftHandle"
    r"|cudnnBackendDescriptor_t|cudaLibMg\w+_t"
)
OPAQUE_STRUCTS = r"cudaLibXtDesc_t|cudnnRuntimeTag_t"
DEVICE_CODE_TYPES = (
    r"(u?(char|short|int|long|longlong)|float|double)\d\w*|cufft(JIT)?Callback(Load|Store)\w|cudaXtDesc(_t)?"
    r"|curand(Distribution|Histogram)\w+"
)
HIDDEN_FIELDS = r"reserved\d*|pad|padding|_\w+"
TYPE_NAMES = {"float2": "cuComplex", "double2": "cuDoubleComplex"}
SAME_TYPE = {"cudaArray_const_t": "cudaArray_t", "cudaMipmappedArray_const_t": "cudaMipmappedArray_t"}
CALLBACK_NAMES = {"nvrtcSetFlowCallback_callback": "nvrtcFlowCallback"}
# A pointer in a struct is a list if one of these fields counts it.
FIELD_COUNTS = {
    "paramArray": "count",
    "attrs": "numAttrs",
    "execAffinityParams": "numExecAffinityParams",
    "extSemArray": "numExtSems",
    "paramsArray": "numExtSems",
    "accessDescs": "accessDescCount",
    "gpuPairs": "gpuPairsCount",
    "phGraph_out": "size",
}


def is_second_name(name: str, header: str) -> bool:
    """The runtime's headers repeat one of the driver's names."""
    return name == "CUuuid" and header != "cuda.h"


def retyped(library: Library, owner: str, name: str) -> str:
    """The type that a parameter or a field really has, where the header is vaguer. Otherwise it is empty."""
    if library.key == "runtime" and name == "func":
        return "cudaKernel_t"
    return "void**" if owner.startswith("curandGetDirectionVectors") and name == "vectors" else ""


# Functions

SHARED_WITH_LEGACY = r"cublas[SG]et(Vector|Matrix)(Async)?"
DESTROYS = r"\w*(Destroy\w*|Unload|Free(Mipmapped)?Array|XtFree)"
# These go on using a pointer after they return, or take it for memory of CUDA's, so a managed array cannot serve.
KEEPS_POINTERS = (
    r"\w*(Graph\w*(Add|Set)\w*|Host(Register|Unregister)|BatchAsync|Prefetch\w*|Advise|AttachMemAsync|Free(Host|Async)?"
    r"|SetWork(space|Area)|(Set|Restore)DropoutDescriptor|CreateTextureObject|MantissaBitCountPointer)"
    r"|cusparse(Create\w+|\w+Set(Pointers|Values))"
)
# A callback that runs once, and one that runs only during the call.
CALLS_BACK_ONCE = r"\w+(StreamAddCallback|LaunchHostFunc|UserObjectCreate)"
CALLS_BACK_AT_ONCE = r"cuOccupancy\w+"

# Parameters

USER_DATA = r"userData|udata|payload|ptr"
# A pointer to pointers is an output, but for these, which are lists.
POINTER_LISTS = r"kernelParams|extra|args|data|dptrs|\w*[oO]ptions?Values|callback_routine|caller_info|workArea"
ARGUMENT_LISTS = r"kernelParams|extra|args"
# The headers leave const off these, which are only read.
INPUT_LISTS = (
    rf"\w+:({ARGUMENT_LISTS}|\w*[oO]ptions|n|[io]nembed|whichGPUs|deviceId|device_arr|resources|attributes|dataSizes)"
    r"|\w+(BatchAsync|MapArrayAsync|MultiDevice|BatchMemOp):\w+"
)
# The scalars of the math libraries. Each is one element, whatever array holds it.
SCALARS = r"alpha\d?|beta|result"
# Where a function's single value is read as well as written.
IN_AND_OUT = r"\w+(ExchangeStreamCaptureMode:mode|LogsDump\w+:(iterator|size)|Coredump\w+:size|DestroyProgram:prog)"
# A struct that is not const is read as well as written, but for these.
STRUCT_OUTPUTS = r"\w*(Get|Malloc3D|Export|TensorMapEncode|Split)\w*:(?!location)\w+|\w+:resultInfo"
OPTIONAL = (
    r"\w+:(ctxCreateParams|pResViewDesc|args|iterator|pbase|P|devIpiv|workspace|devInfoArray|mantissaBitCount"
    r"|paddingFill|[io]nembed|pad(Before|After)A|foldA)|\w+SplitByCount:result"
)

# A pointer to numbers is the host's for the driver, the runtime and NVRTC. For the others it may be the device's,
# unless function:parameter matches here. A pointer to size_t, an enumeration or a handle is always the host's.
HOST_NUMBERS = {
    "cublas": r"\w+:(version|value|maxMantissaBitCount|mantissaBitOffset|(?!alpha|beta)\w+_array|group_size)",
    "legacy": r"\w+:version",
    "cusparse": r"\w+:(version|value|pBufferSize\w*|batch(Count|Stride)|rows|cols|nnz|ld|size|ell(BlockSize|Cols)|num_prods)",
    "cusolver": r"\w+:(version|value)",
    "cusolverDn": r"\w+:([lL]work|n?iters?|(max|outer_n)iters|h_meig|meig64)",
    "cusolverSp": r"\w+:(singularity|options)",
    "cusolverRf": r"\w+:(zero|boost)",
    "cusolverMg": r"\w+:(lwork|deviceId)",
    "curand": r"\w+:(version|value)",
    "cudnn": r"(?!\w+_v8:(labels|\w+Lengths))\w+:(?!devSeq)\w+",
    "cufft": r"\w+:(?![io]data)\w+",
}

# The library can only hand these to the device.
DEVICE_ONLY = {
    "cublas": r"(?!cublas[SG]et)\w+:([ABCxy](array)?|AP|Ainv)",
    "legacy": r"(?!cublas[SG]et)\w+:([ABCxy]|AP)",
    "cusparse": r"(?!\w+[bB]ufferSize)\w+:(([bc]s[cr]|coo)\w+|pBuffer|externalBuffer\d?|[ABCXxy])",
    "cusolverSp": r"(?!\w+Host:)\w+:(csr\w+|[bx]|pBuffer)",
    "cusolverDn": r"(?!\w+_bufferSize)\w+:([AB]|devInfo|d_info|devIpiv)",
    "cudnn": r"\w+:(d?[xyw]|workSpace)",
    "cufft": r"\w+:[io]data",
}

# Each list, and the parameters that may count it, in order. A pointer with none of them beside it is one value.
LISTS = {
    r"p?[dD]ependen(cies|tNodes)(_out)?|dependencyData|edgeData(_out)?|from|to|nodes|p?[rR]ootNodes": r"p?[nN]um\w+",
    r"functions|kernels": r"num(Functions|Kernels)",
    r"resources|extSemArray|params?Array|\w+List|map|desc|operations|capabilities|sizes|dptrs|dsts|srcs": (
        r"count num(ExtSems|Devices|Ops) nbResources"
    ),
    r"attrs(Idxs)?": r"numAttrs",
    r"prefetchLoc(s|Idxs)": r"numPrefetchLocs",
    r"attributes|dataSizes|data": r"numAttributes",
    r"options|optionValues": r"numOptions",
    r"jitOptions(Values)?": r"numJitOptions",
    r"libraryOption(s|Values)": r"numLibraryOptions",
    r"headers|includeNames": r"numHeaders",
    r"result": r"nbGroups",
    r"device_arr|name|pciBusId": r"len",
    r"buffer|message": r"size max_size",
    r"deviceId|whichGPUs|pCudaDevices": r"nbDevices nGPUs cudaDeviceCount",
    r"n|[io]nembed": r"rank",
    r"(global|box)Dim|elementStrides": r"tensorRank",
    r"\w+_array|group_size": r"group_count",
    r"perfResults": r"requestedAlgoCount",
    r"seqLengthArray": r"\w+(Size|Length)Requested seqLengthArraySize batchSize",
    r"(?!foldA)\w+A|axes": r"\w+(Dims|Length)Requested nbDims arrayLength",
}
FIXED_LISTS = {"pBorderColor": 4, "luid": 8}
# These are lists only for several GPUs, and results that may go to the device. C# also has them as one `out` value.
ALSO_ONE_VALUE = r"cufft\w+:workSize|cublas\w+:(result|smCountTarget)"
# The function that gives the length of an output, with \1 for the end of the name.
MEASURED = {
    r"nvrtcGet(PTX|CUBIN|LTOIR|OptiXIR|ProgramLog)": r"nvrtcGet\1Size",
    r"nvrtcGet(SupportedArchs)": r"nvrtcGetNum\1",
}
# A buffer of characters is bytes, but for these, which become a string.
TEXT_OUTPUTS = r"ptx|log|pciBusId|buffer|message"


@dataclass(frozen=True)
class Extent:
    """A pointer reaches over `count` runs of `width` elements of `size` bytes, which start `stride` elements apart."""

    width: str
    size: str = "1"
    count: str = "1"
    stride: str = "0"


# By function:parameter. A size of "element" is that of the pointer's target, and "next" is the next parameter.
EXTENTS = {
    r"cudaMemcpy2D\w*:dst": Extent("width", count="height", stride="dpitch"),
    r"cudaMemcpy2D\w*:src": Extent("width", count="height", stride="spitch"),
    r"cudaMemcpy(?!2D)\w*:(dst|src)|cudaMemset(Async)?:devPtr": Extent("count"),
    r"cuMemcpy\w*:(dst|src)(Host|Device)?": Extent("ByteCount"),
    r"cublas[SG]etVector\w*:\w+": Extent("1", "elemSize", "n", "next"),
    r"cublas[SG]etMatrix\w*:A": Extent("rows", "elemSize", "cols", "lda"),
    r"cublas[SG]etMatrix\w*:B": Extent("rows", "elemSize", "cols", "ldb"),
    r"curandGenerate\w*:outputPtr": Extent("n|num", "element"),
    r"\w+RangeGetAttribute:data": Extent("dataSize"),
    r"cuLinkAddData:data": Extent("size"),
}
# The copies that Culvert can stage, where one side is the host's and both are packed. "kind" is a parameter.
STAGED = {
    r"cudaMemcpy(2D)?(Async)?": "kind",
    r"cuMemcpyHtoD(Async)?|cublasSet(Vector|Matrix)\w*": "upload",
    r"cuMemcpyDtoH(Async)?|cublasGet(Vector|Matrix)\w*": "download",
}
COPIES = r"\w+Memcpy(?!\w*Node)\w*|cublas[SG]et(Vector|Matrix)\w*"

# The exceptions that JCuda's conventions make. Its forms that need code are in the classes named *Forms.

# Parameters that a shorter overload leaves out, and what it passes for them.
JAVA_SHORT_FORMS = (
    (r"\w+", r"dependencyData|edgeData(_out)?", "null"),
    (r"\w+GetCaptureInfo", r"(graph|dependencies|edgeData|numDependencies)_out", "null"),
    (r"cuCtxCreate", r"ctxCreateParams", "null"),
    (r"cudaMalloc(3D)?Array", r"flags", "0"),
)
# Pointers that an overload also takes as an array, and whether the library needs them on the device.
JAVA_ARRAY_FORMS = (
    (
        r"cublasI\w+_64:result|cublasGetSmCountTarget:smCountTarget|cublas[SD]rotm:[sd]param|cuModuleLoadFatBinary:fatCubin",
        "host",
    ),
    (r"cusolverDn\w+:dipiv|cusolverDnX\w+:ipiv", "device"),
)
# Lists with a pointer for each GPU, which an overload takes as arrays.
JAVA_PER_DEVICE = r"cusolverMg\w+:array_d_\w+"
JAVA_ALIASES = {r"(cublasGemm\w*Ex(_64)?)": r"\1_new", r"(cublas\w+)_64": r"\1_v2_64"}
# What is passed in place of an argument.
JAVA_ARGUMENTS = {r"cublasGemm\w+:computeType": "JCublas2Forms.computeType(handle, computeType)"}
# What follows a call that succeeds. {0} and so on are its parameters.
JAVA_AFTER = {
    r"cudaHostAlloc|cudaMallocHost|cuMemAllocHost|cuMemHostAlloc": "jcuda.internal.Values.allocated({0}, {1});",
    r"cudaMallocManaged|cuMemAllocManaged": "if ({2} == 2) jcuda.internal.Values.allocated({0}, {1});",
    r"cudaFree(Host)?|cuMemFree(Host)?": "jcuda.internal.Values.freed({0});",
    r"cudaGetDeviceProperties": "JCudaForms.addDroppedProperties({0}, {1});",
    r"cudaPointerGetAttributes": "JCudaForms.addDroppedAttributes({0});",
}
JAVA_DROPPED_FIELDS = {
    "cudaDeviceProp": (
        "clockRate memoryClockRate computeMode deviceOverlap kernelExecTimeoutEnabled maxTexture1DLinear "
        "singleToDoublePrecisionPerfRatio cooperativeMultiDeviceLaunch"
    ),
    "cudaPointerAttributes": "memoryType isManaged",
}
JAVA_DROPPED_CONSTANTS = {
    "cudaDeviceAttr": {
        "cudaDevAttrCooperativeMultiDeviceLaunch": 96,
        "cudaDevAttrMaxTimelineSemaphoreInteropSupported": 114,
    },
    "cufftCompatibility": {
        "CUFFT_COMPATIBILITY_NATIVE": 0,
        "CUFFT_COMPATIBILITY_FFTW_ASYMMETRIC": 2,
        "CUFFT_COMPATIBILITY_FFTW_ALL": 3,
    },
    "CUcomputemode": {"CU_COMPUTEMODE_EXCLUSIVE": 1},
    "cublasDataType_t": {"CUBLAS_DATA_FLOAT": 0, "CUBLAS_DATA_DOUBLE": 1, "CUBLAS_DATA_HALF": 2, "CUBLAS_DATA_INT8": 3},
}
# The structs that have a constructor, and the fields that it takes.
JAVA_CONSTRUCTORS = {
    r"dim3|cudaPos": "x y z",
    r"cudaExtent": "width height depth",
    r"cudaChannelFormatDesc": "x y z w f",
    r"(cudaA|CUa)ccessPolicyWindow": "base_ptr num_bytes hitRatio hitProp missProp",
    r"(cudaM|CUm)emLocation": "type id",
    r"(cudaM|CUm)emAccessDesc": "location flags",
    r"CUmemPoolProps": "allocType handleTypes location win32SecurityAttributes",
    r"CUlibraryHostUniversalFunctionAndDataTable": "functionTable functionWindowSize dataTable dataWindowSize",
    r"CUstreamAttrValue": "accessPolicyWindow syncPolicy",
    r"CUkernelNodeAttrValue": "accessPolicyWindow cooperative",
    r"cudnn\w+AlgoPerf_t": "algo status time memory determinism mathType",
    r"cudnnDebug_t": "cudnn_version cudnnStatus time_sec time_usec time_delta handle stream pid tid cudaDeviceId",
    r"cudnnFraction_t": "numerator denominator",
}
# JCuda shows these structs' reserved words, of which there are so many, and its constructors end with them.
JAVA_RESERVED = {r"cudnn\w+AlgoPerf_t": 3, r"cudnnDebug_t": 21}
# Classes that were compiled against JCuda link to a constructor that takes int.
JAVA_INT_CONSTRUCTORS = r"cudaExtent"
JAVA_INITIAL_VALUES = {"dim3": "1"}
# The structs that describe a copy, whose bounds the class Regions checks.
JAVA_REGIONS = r"cudaMemcpy3D(Peer)?Parms|CUDA_MEMCPY(2D|3D|3D_PEER)"
JAVA_NAMES_KEPT = r"cudaStream_t|cudaEvent_t"
JAVA_CORE_TYPES = r"cudaDataType|libraryPropertyType|cu(Double)?Complex"

CSHARP_CONSTRUCTORS = r"dim3|cudaExtent|cudaPos|cu(Double)?Complex|(cudaM|CUm)emLocation"


def matches(pattern: str, *names: str) -> bool:
    """With two names, the pattern is one for function:parameter."""
    return re.fullmatch(pattern, ":".join(names)) is not None
