// A driver names each parameter's type as the source does, and so tells nothing of a typedef or a struct. For those, a
// second program asks the compiler itself.
#include "backends/opencl/parameters.hpp"

namespace culvert::opencl {
namespace {

struct Declared {
    std::string qualifiers;
    std::string type;
    bool pointer;
};

Declared declared(cl_kernel kernel, cl_uint index) {
    const auto space = value_of<cl_kernel_arg_address_qualifier>(CL(clGetKernelArgInfo), kernel, index,
                                                                 CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    const auto qualifiers =
        value_of<cl_kernel_arg_type_qualifier>(CL(clGetKernelArgInfo), kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
    const std::string type = text_of(CL(clGetKernelArgInfo), kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    const char* spelled = space == CL_KERNEL_ARG_ADDRESS_LOCAL           ? "local "
                          : space == CL_KERNEL_ARG_ADDRESS_CONSTANT      ? "constant "
                          : (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0 ? "const "
                                                                         : "";
    const bool pointer = space != CL_KERNEL_ARG_ADDRESS_PRIVATE;
    return {pointer ? spelled : "", type.substr(0, type.find('*')), pointer};
}

// For each name, the plain type that it stands for, or else the name with its size.
std::map<std::string, std::string> resolve(Driver& driver, const std::vector<std::string>& names, std::string source,
                                           const std::string& flags) {
    std::vector<std::string> plain;
    for (const char* lanes : {"", "2", "4"}) {
        for (const char* scalar :
             {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"}) {
            if (scalar != std::string_view("double") ||
                driver.value<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0)
                plain.push_back(text(scalar, lanes));
        }
    }
    source += "kernel void culvert_types(global int* facts) {\n";
    for (const std::string& name : names) {
        source += text("*facts++ = sizeof(", name, ");\n*facts++ = ");
        for (size_t i = 0; i < plain.size(); ++i)
            source += text("__builtin_types_compatible_p(", name, ", ", plain[i], ") ? ", i, " : ");
        source += "-1;\n";
    }
    const HeldKernel kernel(CL_CREATE(clCreateKernel, *driver.compile(source + "}\n", flags), "culvert_types"));
    std::vector<cl_int> facts(2 * names.size());
    const size_t bytes = facts.size() * sizeof(cl_int);
    const size_t one = 1;
    const HeldQueue queue(driver.new_queue());
    HeldMemory memory(CL_CREATE(clCreateBuffer, driver.context(), CL_MEM_WRITE_ONLY, bytes, nullptr));
    CL(clSetKernelArg)(kernel, 0, sizeof(cl_mem), static_cast<void*>(memory.out()));
    CL(clEnqueueNDRangeKernel)(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr);
    CL(clEnqueueReadBuffer)(queue, memory, CL_TRUE, 0, bytes, facts.data(), 0, nullptr, nullptr);
    std::map<std::string, std::string> resolved;
    for (size_t i = 0; i < names.size(); ++i)
        resolved[names[i]] =
            facts[2 * i + 1] >= 0 ? plain.at(facts[2 * i + 1]) : text(names[i], "[", facts[2 * i], "]");
    return resolved;
}

}  // namespace

std::vector<kernel::Listing> list_kernels(Driver& driver, cl_program program, const std::string& source,
                                          const std::string& flags) {
    std::map<std::string, std::vector<Declared>> parameters;
    std::vector<std::string> unknown;
    for (const std::string& name : split(text_of(CL(clGetProgramInfo), program, CL_PROGRAM_KERNEL_NAMES), ';')) {
        const HeldKernel kernel(CL_CREATE(clCreateKernel, program, name.c_str()));
        std::vector<Declared>& list = parameters[name];
        for (cl_uint i = 0; i < value_of<cl_uint>(CL(clGetKernelInfo), kernel, CL_KERNEL_NUM_ARGS); ++i) {
            const std::string& type = list.emplace_back(declared(kernel, i)).type;
            if ((type.starts_with("image") && type.ends_with("_t")) || type == "sampler_t")
                fail(CULVERT_UNSUPPORTED, "the kernel ", name, " takes ", type,
                     ", and Culvert has no images; use an array");
            if (type != "void" && !kernel::parse_signature(type).front().type && std::ranges::count(unknown, type) == 0)
                unknown.push_back(type);
        }
    }
    const auto resolved =
        unknown.empty() ? std::map<std::string, std::string>() : resolve(driver, unknown, source, flags);
    std::vector<kernel::Listing> kernels;
    for (const auto& [name, list] : parameters) {
        std::string signature;
        for (const Declared& parameter : list) {
            const std::string& type = resolved.contains(parameter.type) ? resolved.at(parameter.type) : parameter.type;
            signature += text(signature.empty() ? "" : ", ", parameter.qualifiers,
                              parameter.pointer ? type.substr(0, type.find('[')) + "*" : type);
        }
        kernels.push_back({name, name, signature});
    }
    return kernels;
}

}  // namespace culvert::opencl
