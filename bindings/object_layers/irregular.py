"""Where the object layers depart from what the headers' tags give. A new operation of a regular shape is not here."""

# What a language writes by hand, because a form of its own is better.
BOTH = {
    # Each language says which of its own types holds an element.
    "ElementType",
    # A scalar result is a real or a complex method in Java, and a type argument or an overload in C#.
    "culvert_blas_dot",
    "culvert_blas_dot_async",
    "culvert_solver_determinant",
    "culvert_solver_log_determinant",
    # A formula's values are a map in Java, and pairs in C#.
    "culvert_kernel_map",
    "culvert_kernel_map_into",
    "culvert_kernel_reduce",
    "culvert_kernel_reduce_into",
    "culvert_kernel_total",
    "culvert_kernel_total_async",
    # Each reduction is a method of arrays.
    "culvert_kernel_reduce_axes",
    # Host memory is an array or a buffer in Java, and a span in C#.
    "culvert_sparse_from_coo",
    "culvert_sparse_from_csr",
    "culvert_sparse_upload_values",
    # The blocks come as nested lists.
    "culvert_sparse_from_blocks",
    # These results hold numbers beside an array.
    "culvert_solver_iterate",
    "culvert_solver_least_squares",
    # An operator is an object of the language, and has a handle only for the length of a call.
    "culvert_solver_operator",
    # The seed comes first, so that the kind can be left out.
    "culvert_random_create",
    # The bounds are integers, and never on the device.
    "culvert_random_integers",
    # Its result is the streams of a lambda's items.
    "culvert_random_reserve",
}
# A complex sine goes with a plain cosine.
HAND_WRITTEN_IN_JAVA = BOTH | {"culvert_blas_rot"}
# The product of 16-bit inputs has another type than they do. The result of einsum converts to any typed array.
HAND_WRITTEN_IN_CSHARP = BOTH | {"culvert_blas_gemm", "culvert_blas_gemv", "culvert_kernel_einsum"}

# Parameters that C names for their type. A C# caller may write the name.
NAMES_BY_TYPE = {"culvert_norm": "kind", "culvert_random": "generator"}

# C# gives a result's type as a type argument.
INTERNAL_IN_CSHARP = {"CULVERT_OPTION_TYPE"}

# These take a type argument, like the overloads beside them, though only one array has it.
GENERIC_IN_CSHARP = {"culvert_solver_eigh_values_into", "culvert_solver_svd_values_into"}

# The functions that C# also has as operators. Its == and != keep their meaning for references.
OPERATORS_IN_CSHARP = {
    "add": "+",
    "bitwise_and": "&",
    "bitwise_invert": "~",
    "bitwise_left_shift": "<<",
    "bitwise_or": "|",
    "bitwise_right_shift": ">>",
    "bitwise_xor": "^",
    "divide": "/",
    "fmod": "%",
    "greater": ">",
    "greater_equal": ">=",
    "less": "<",
    "less_equal": "<=",
    "logical_not": "!",
    "multiply": "*",
    "negative": "-",
    "positive": "+",
    "subtract": "-",
}

# The reductions whose type does not follow from the array's.
REDUCED_IN_CSHARP = {
    "CULVERT_REDUCTION_ALL": "bool",
    "CULVERT_REDUCTION_ANY": "bool",
    "CULVERT_REDUCTION_ARGMAX": "long",
    "CULVERT_REDUCTION_ARGMIN": "long",
    "CULVERT_REDUCTION_COUNT_NONZERO": "long",
}
