#include "array/array.hpp"

#include "array/transfer.hpp"
#include "compute/elementwise.hpp"
#include "compute/later.hpp"
#include "handles/handles.hpp"

namespace culvert {

int64_t Array::integer(culvert_array_key key) const {
    switch (key) {
        case CULVERT_ARRAY_TYPE: return static_cast<int64_t>(type);
        case CULVERT_ARRAY_RANK: return rank();
        case CULVERT_ARRAY_SIZE: return size();
        case CULVERT_ARRAY_BYTES: return bytes();
        case CULVERT_ARRAY_CONTIGUOUS: return is_packed() ? 1 : 0;
        case CULVERT_ARRAY_MEMORY: return static_cast<int64_t>(buffer->memory);
        default: fail(CULVERT_INVALID_ARGUMENT, "key is ", key, ", which is no property of an array");
    }
}

Handle Array::add_view(const View& view) {
    std::shared_ptr<Object> root = is_view_ ? Object::owner() : shared_from_this();
    if (handles::spared(handle()) == this)
        root = handles::Pinned<Stream>(stream_of_task(), "stream")->shared_from_this();
    if (!root) fail(CULVERT_INVALID_HANDLE, "array is closed");
    return publish(std::make_shared<Array>(Block(view, Block::owner), true), root.get());
}

void Array::tie_to(Context& scope) {
    const std::shared_ptr<Object> root = Object::owner();
    is_view_ && root && root->kind() != object_kind ? void(move(*root, scope)) : scope.tie(*this);
}

Block array_option(const Options& options, culvert_option key, const char* name) {
    const Handle handle = options.array(key, name);
    return handle != 0 ? Block(*handles::Pinned<Array>(handle, name)) : Block();
}

std::vector<Handle> adopt_all(const Stream& stream, std::span<const Block> blocks) {
    std::vector<std::shared_ptr<Array>> made;
    for (const Block& block : blocks) made.push_back(std::make_shared<Array>(block));
    std::vector<Handle> handles;
    handles.reserve(made.size());
    try {
        for (const auto& array : made) handles.push_back(stream.adopt(array));
    } catch (...) {
        for (size_t i = 0; i < handles.size(); ++i) made[i]->close();
        throw;
    }
    return handles;
}

namespace arrays {
namespace {

bool is_byte(culvert_type type) { return type == CULVERT_INT8 || type == CULVERT_UINT8; }

// Checks a download. Bools reach the host as 1 and 0 of whatever type it has, and bytes reach its bools as true or
// false, so for those it gives the type to convert to.
std::optional<Type> check_download(const Stream& stream, const Block& array, culvert_type host_type,
                                   const HostMemory& host) {
    stream.require_live("a download");
    const bool converts =
        array.type == Type::boolean || (host_type == CULVERT_BOOL && is_byte(culvert_type(array.type)));
    if (!converts) {
        require_host_fits(host_type, host, array);
        return std::nullopt;
    }
    const Type type = host_type != CULVERT_ANY_TYPE ? to_type(host_type, "the host's type") : Type::boolean;
    require_host_fits(host_type, host, View::packed(type, array.shape));
    return type;
}

// Declares the array too, and gives a converted copy if the host needs one.
std::optional<Block> for_host(Operation& op, const Block& array, culvert_type host_type, const HostMemory& host) {
    const std::optional<Type> type = check_download(op.stream(), array, host_type, host);
    op.read(array, "array");
    return type ? std::optional(converted(op, array, *type)) : std::nullopt;
}

}  // namespace

Block create(Stream& stream, Type type, const Shape& shape, const Options& options) {
    options.allow({CULVERT_OPTION_LAYOUT, CULVERT_OPTION_MEMORY});
    const auto layout = static_cast<Layout>(options.choice(CULVERT_OPTION_LAYOUT, "layout", enumerations::layout));
    static constexpr std::array<int32_t, 3> own_memory{CULVERT_MEMORY_DEVICE, CULVERT_MEMORY_MAPPED,
                                                       CULVERT_MEMORY_MANAGED};
    const auto memory = static_cast<Memory>(options.choice(CULVERT_OPTION_MEMORY, "memory", {own_memory}));
    return Operation(stream).allocate(type, shape, layout, memory);
}

void fill(Stream& stream, const Scalar& value, const Block& array) {
    Operation op(stream);
    op.write(array, "array");
    culvert::fill(op, op.read(value, array.type, "value"), array);
}

culvert_scalar get(Stream& stream, const Block& array, const Shape& index) {
    View stored = array.element(index);
    stored.conjugated = false;
    Element element;
    download(stream, Block(stored, array.owner), CULVERT_ANY_TYPE, {element.data(), stored.bytes()});
    culvert_scalar value = to_scalar(element, array.type);
    if (array.conjugated) value.imaginary = -value.imaginary;
    return value;
}

void set(Stream& stream, const Scalar& value, const Shape& index, const Block& array) {
    fill(stream, value, Block(array.element(index), array.owner));
}

void upload(Stream& stream, culvert_type host_type, const HostMemory& host, const Block& array) {
    Operation op(stream);
    if (host_type != CULVERT_BOOL || array.type == Type::boolean) {
        require_host_fits(array.type == Type::boolean && is_byte(host_type) ? CULVERT_BOOL : host_type, host, array);
        return culvert::upload(op, host, op.write(array, "array"));
    }
    require_host_fits(host_type, host, View::packed(Type::boolean, array.shape));
    op.require_live("an upload");
    op.write(array, "array");
    const Block flags = op.allocate(Type::boolean, array.shape);
    culvert::upload(op, host, flags);
    culvert::copy(op, flags, array);
}

void download(Stream& stream, const Block& array, culvert_type host_type, const HostMemory& host) {
    Operation op(stream);
    const std::optional<Block> stand_in = for_host(op, array, host_type, host);
    culvert::download(op, stand_in ? *stand_in : array, host);
}

void download_async(Stream& stream, const Block& array, culvert_type host_type, const HostMemory& host,
                    Continuation then) {
    // With an array of another device, the operation below says what is wrong.
    if (Device& device = stream.queue().device; device.is_host() && &device == &array.buffer->device()) {
        check_download(stream, array, host_type, host);
        return continue_later(
            *std::make_shared<tasks::Task>(), stream, {{array.owner, array.range()}},
            [=](Stream& side) { download(side, array, host_type, host); }, std::move(then));
    }
    Operation op(stream);
    const std::optional<Block> stand_in = for_host(op, array, host_type, host);
    download_later(op, stand_in ? *stand_in : clone(op, array), host, std::move(then));
}

}  // namespace arrays
}  // namespace culvert
