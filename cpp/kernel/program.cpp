#include "kernel/program.hpp"

#include "array/transfer.hpp"
#include "kernel/kernel.hpp"
#include "kernel/source.hpp"
#include "kernel/tokens.hpp"

namespace culvert::kernel {
namespace {

std::string without_spaces(std::string name) {
    std::erase_if(name, is_space);
    return name;
}

// Each becomes one line of a source or one word of a command.
Options::Texts one_line_texts(const Options& options, culvert_option key, const char* name) {
    Options::Texts texts = options.texts(key, name);
    for (std::string& item : texts) {
        item = std::string(trimmed(item));
        require(!item.empty() && item.find_first_of("\r\n") == std::string::npos && !item.ends_with('\\'), "among the ",
                name, " is ", Quoted{item}, "; each must be one line of text");
    }
    return texts;
}

}  // namespace

Recipe recipe_from_source(culvert_language language, std::string source) {
    require(language == CULVERT_LANGUAGE_CUDA || language == CULVERT_LANGUAGE_OPENCL, "language is ", language,
            "; a source must be CUDA C++ or OpenCL C");
    return recipe_from_file(language == CULVERT_LANGUAGE_CUDA ? "program.cu" : "program.cl", std::move(source));
}

Program::Program(const Stream& stream, Recipe recipe)
    : Object(object_kind), context_(stream.shared_context()), recipe_(std::move(recipe)) {}

void Program::set_header(const std::string& name, const std::string& content) {
    require(recipe_.language != CULVERT_LANGUAGE_BINARY, "a binary has no headers");
    require(!name.empty() && name.find_first_of("\"<>\r\n") == std::string::npos,
            "no source could include a header named ", Quoted{name});
    std::string clean = decoded(content);
    const std::scoped_lock lock(mutex_);
    recipe_.headers[name] = std::move(clean);
}

void Program::build(const Options& options) {
    options.allow({CULVERT_OPTION_FLAGS, CULVERT_OPTION_INSTANCES});
    Options::Texts flags = one_line_texts(options, CULVERT_OPTION_FLAGS, "flags");
    Options::Texts instances = one_line_texts(options, CULVERT_OPTION_INSTANCES, "instances");
    require(instances.empty() || recipe_.language == CULVERT_LANGUAGE_CUDA,
            "only CUDA C++ has templates to make instances of");
    require(flags.empty() || recipe_.language != CULVERT_LANGUAGE_BINARY, "a binary takes no flags");

    const std::scoped_lock lock(mutex_);
    recipe_.flags = std::move(flags);
    recipe_.instances = std::move(instances);
    const auto replace = [&](std::shared_ptr<Module> module, std::string log) {
        for (const auto& child : children()) std::const_pointer_cast<Object>(child)->close();
        status_ = module ? CULVERT_BUILD_STATUS_SUCCEEDED : CULVERT_BUILD_STATUS_FAILED;
        module_ = std::move(module);
        log_ = std::move(log);
    };
    try {
        Stream aside = Stream::aside(context_);
        const std::shared_ptr<Module> module = Operation(aside).backend<Routines>().build(recipe_);
        std::ranges::sort(module->kernels, {}, &Listing::name);
        replace(module, module->log);
    } catch (Error& error) {
        if (error.status != CULVERT_BUILD_FAILED) throw;
        replace(nullptr, error.message);
        error.message = text(recipe_.name, " did not build for ", device(), ":\n", log_);
        throw;
    }
}

std::shared_ptr<Module> Program::built() const {
    const std::scoped_lock lock(mutex_);
    require(module_ != nullptr, status_ == CULVERT_BUILD_STATUS_NONE
                                    ? "the program has not been built; build it first"
                                    : "the program's last build failed, so it has no kernels");
    return module_;
}

int64_t Program::integer(culvert_program_key key) const {
    const std::scoped_lock lock(mutex_);
    switch (key) {
        case CULVERT_PROGRAM_LANGUAGE: return recipe_.language;
        case CULVERT_PROGRAM_BUILD_STATUS: return status_;
        case CULVERT_PROGRAM_KERNELS: return std::ssize(built()->kernels);
        case CULVERT_PROGRAM_BINARY_BYTES: return std::ssize(binary());
        case CULVERT_PROGRAM_CACHED: return built()->cached ? 1 : 0;
        default: fail(CULVERT_INVALID_ARGUMENT, "key is ", key, ", which is no numeric property of a program");
    }
}

std::string Program::property(culvert_program_key key) const {
    const std::scoped_lock lock(mutex_);
    if (key == CULVERT_PROGRAM_LOG) return log_;
    if (key == CULVERT_PROGRAM_PTX) return built()->ptx();
    require(key == CULVERT_PROGRAM_SOURCE, "key is ", key, ", which is no text of a program");
    return recipe_.language != CULVERT_LANGUAGE_BINARY ? recipe_.content : "";
}

std::string Program::kernel_name(int64_t index) const {
    const std::shared_ptr<Module> module = built();
    require(index >= 0 && index < std::ssize(module->kernels), "index is ", index, " but there are ",
            module->kernels.size(), " kernels");
    return module->kernels[index].name;
}

Handle Program::add_kernel(const std::string& name, const char* signature) {
    const std::scoped_lock lock(mutex_);
    const std::shared_ptr<Module> module = built();
    const auto found = std::ranges::find_if(module->kernels, [&](const Listing& listing) {
        return listing.symbol == name || without_spaces(listing.name) == without_spaces(name);
    });
    if (found == module->kernels.end()) {
        std::string names;
        for (const Listing& listing : module->kernels) names += text(names.empty() ? "" : ", ", listing.name);
        fail(CULVERT_INVALID_ARGUMENT, "there is no kernel ", Quoted{name}, "; ",
             names.empty() ? "the program has none" : "the kernels are " + names,
             name.find('<') != std::string::npos ? "; an instance of a template must be named in the build's options"
                                                 : "");
    }
    Listing listing = *found;
    if (signature != nullptr) {
        require(!listing.signature || recipe_.language == CULVERT_LANGUAGE_BINARY, "the parameters of ", listing.name,
                " are known from its source; pass no signature");
        listing.signature = signature;
    }
    return publish(std::make_shared<Kernel>(module, listing), this);
}

void Program::set_constant(Stream& stream, const std::string& name, std::span<const std::byte> bytes) const {
    const std::shared_ptr<Module> module = built();
    const Block token = token_of(module);
    Operation op(stream);
    op.write(token, "program");
    const Block variable = module->variable(name);
    require(variable.bytes() == std::ssize(bytes), "the variable ", name, " has ", variable.bytes(),
            " bytes but the data has ", bytes.size(), "; the lengths must match");
    upload(op, {bytes.data(), variable.bytes()}, variable);
}

}  // namespace culvert::kernel
