// A driver names each parameter's type as the source does, and so tells nothing of a typedef or a struct. For those, a
// second program asks the compiler itself.
#include "backends/opencl/parameters.hpp"

#include "kernel/opencl_c/translation.hpp"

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

// A type that the driver names, and the paths to its members, which only the source can tell.
using Unknown = std::map<std::string, std::vector<kernel::opencl_c::Member>>;

struct Resolved {
    std::string plain;  // The built-in type that the name stands for, if it does.
    kernel::Pointee layout;
};

std::vector<std::string> plain_types(const Driver& driver) {
    std::vector<std::string> plain;
    for (const char* lanes : {"", "2", "3", "4", "8", "16"}) {
        for (const char* scalar :
             {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"}) {
            if (scalar != std::string_view("double") ||
                driver.value<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0)
                plain.push_back(text(scalar, lanes));
        }
    }
    return plain;
}

// The values of some constant expressions, as if they followed a source.
std::vector<cl_int> values_of(Driver& driver, const std::vector<std::string>& expressions, std::string source,
                              const std::string& flags) {
    source += "kernel void culvert_types(global int* culvert_facts) {\n";
    for (const std::string& expression : expressions) source += text("*culvert_facts++ = ", expression, ";\n");
    const HeldKernel kernel(CL_CREATE(clCreateKernel, *driver.compile(source + "}\n", flags), "culvert_types"));
    std::vector<cl_int> facts(expressions.size());
    const size_t bytes = facts.size() * sizeof(cl_int);
    const size_t one = 1;
    const HeldQueue queue(driver.new_queue());
    HeldMemory memory(CL_CREATE(clCreateBuffer, driver.context(), CL_MEM_WRITE_ONLY, bytes, nullptr));
    CL(clSetKernelArg)(kernel, 0, sizeof(cl_mem), static_cast<void*>(memory.out()));
    CL(clEnqueueNDRangeKernel)(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr);
    CL(clEnqueueReadBuffer)(queue, memory, CL_TRUE, 0, bytes, facts.data(), 0, nullptr, nullptr);
    return facts;
}

std::map<std::string, Resolved> resolve(Driver& driver, const Unknown& unknown, const std::string& source,
                                        const std::string& flags) {
    if (unknown.empty()) return {};
    const std::vector<std::string> plain = plain_types(driver);
    const auto index_of = [&](const std::string& type) {
        std::string choice;
        for (size_t i = 0; i < plain.size(); ++i)
            choice += text("__builtin_types_compatible_p(", type, ", ", plain[i], ") ? ", i, " : ");
        return choice + "-1";
    };
    std::vector<std::string> questions;
    for (const auto& [name, members] : unknown) {
        questions.insert(questions.end(),
                         {text("sizeof(", name, ")"), text("__alignof__(", name, ")"), index_of(name)});
        for (const auto& member : members)
            questions.push_back(index_of(text("__typeof__((*(", name, "*)0)", member.path, ")")));
    }
    const std::vector<cl_int> facts = values_of(driver, questions, source, flags);
    std::map<std::string, Resolved> resolved;
    auto fact = facts.begin();
    for (const auto& [name, members] : unknown) {
        Resolved& type = resolved[name];
        type.layout = {fact[0], fact[1]};
        if (fact[2] >= 0) type.plain = plain.at(fact[2]);
        fact += 3;
        for (const auto end = fact + std::ssize(members); fact != end; ++fact) {
            const auto member = *fact >= 0 ? kernel::parse_signature(plain.at(*fact)).front().type : std::nullopt;
            type.layout.members |= member ? kernel::member_bit(*member) : kernel::other_members;
        }
    }
    return resolved;
}

// The driver's own macros may give a struct other members than Culvert's reading of the source, and a struct that is
// only declared has no size. What cannot be asked of one type is not lost for the others.
std::map<std::string, Resolved> resolve_each(Driver& driver, const Unknown& unknown, const std::string& source,
                                             const std::string& flags) {
    try {
        return resolve(driver, unknown, source, flags);
    } catch (const Error& error) {
        if (error.status != CULVERT_BUILD_FAILED) throw;
    }
    std::map<std::string, Resolved> resolved;
    for (const auto& [name, members] : unknown) {
        if (unknown.size() == 1 && members.empty()) break;
        resolved.merge(
            resolve_each(driver, {{name, unknown.size() > 1 ? members : Unknown::mapped_type()}}, source, flags));
    }
    return resolved;
}

std::string spelling(const Declared& parameter, const std::map<std::string, Resolved>& resolved) {
    const auto found = resolved.find(parameter.type);
    if (found == resolved.end()) return text(parameter.qualifiers, parameter.type, parameter.pointer ? "*" : "");
    const auto& [plain, layout] = found->second;
    const std::string& type = plain.empty() ? parameter.type : plain;
    if (parameter.pointer) return text(parameter.qualifiers, kernel::laid_out(type, layout), "*");
    return plain.empty() ? text(type, "[", layout.size, "]") : plain;
}

}  // namespace

std::vector<kernel::Listing> list_kernels(Driver& driver, cl_program program, const kernel::Recipe& recipe,
                                          const std::string& source, const std::string& flags) {
    std::map<std::string, std::vector<Declared>> parameters;
    Unknown unknown;
    for (const std::string& name : split(text_of(CL(clGetProgramInfo), program, CL_PROGRAM_KERNEL_NAMES), ';')) {
        const HeldKernel kernel(CL_CREATE(clCreateKernel, program, name.c_str()));
        std::vector<Declared>& list = parameters[name];
        for (cl_uint i = 0; i < value_of<cl_uint>(CL(clGetKernelInfo), kernel, CL_KERNEL_NUM_ARGS); ++i) {
            const std::string& type = list.emplace_back(declared(kernel, i)).type;
            if ((type.starts_with("image") && type.ends_with("_t")) || type == "sampler_t")
                fail(CULVERT_UNSUPPORTED, "the kernel ", name, " takes ", type,
                     ", and Culvert has no images; use an array");
            if (type != "void" && !kernel::parse_signature(type).front().type) unknown.try_emplace(type);
        }
    }
    for (const auto& outline :
         unknown.empty() ? std::vector<kernel::opencl_c::KernelOutline>() : kernel::opencl_c::outline(recipe)) {
        const auto list = parameters.find(outline.name);
        if (list == parameters.end() || list->second.size() != outline.parameters.size()) continue;
        for (size_t i = 0; i < outline.parameters.size(); ++i) {
            const auto type = unknown.find(list->second[i].type);
            if (type == unknown.end() || !type->second.empty()) continue;
            type->second = outline.parameters[i].members;
            if (outline.parameters[i].sizeless) unknown.erase(type);
        }
    }
    const std::map<std::string, Resolved> resolved = resolve_each(driver, unknown, source, flags);
    std::vector<kernel::Listing> kernels;
    for (const auto& [name, list] : parameters) {
        std::string signature;
        for (const Declared& parameter : list)
            signature += text(signature.empty() ? "" : ", ", spelling(parameter, resolved));
        kernels.push_back({name, name, signature});
    }
    return kernels;
}

}  // namespace culvert::opencl
