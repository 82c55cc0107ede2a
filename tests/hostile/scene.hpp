#pragma once

#include <deque>
#include <functional>

#include "catalogue.hpp"
#include "harness.hpp"

class Scene;

/// One argument that a parameter could be given.
struct Choice {
    std::string label;
    std::function<Value(Scene&)> make;
    bool vast = false;  // A length that only a vast mapping could honour.
};

using Choices = std::vector<Choice>;

template <class F>
Choice made(std::string label, const F& make) {
    return {std::move(label), [make](Scene& scene) { return Value::of(make(scene)); }};
}

template <class T>
Choice constant(std::string label, T value) {
    return {std::move(label), [value](Scene&) { return Value::of(value); }};
}

/// The same one only if there is no other.
culvert_device other_than(culvert_device device);

/// The objects and the memory of one call. It undoes what the call did, so that no call depends on the one before.
class Scene {
public:
    explicit Scene(culvert_device device);
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;
    ~Scene();

    struct Result {
        culvert_status status;
        std::string message;
        std::vector<Value> outputs;  // For each parameter. It is zeros unless the call wrote there.
    };

    Result call(const Function& function, const std::vector<const Choice*>& arguments);

    /// Zeros, as many as any length of the call says, if there can be so many.
    std::byte* memory();

    /// A function for user data, which Culvert must call once before the scene ends.
    static culvert_release counted_release();

    /// Keeps an address from counting as a leak. No header says how to free what is not a handle, such as a DLPack
    /// tensor.
    static void* never_free(void* address);

    /// Closes an object with the scene.
    template <class Handle>
    Handle own(Handle handle) {
        owned_.push_back(handle);
        return handle;
    }

    /// A scene on another device.
    Scene& abroad();

    culvert_device device;
    culvert_context context;
    culvert_stream stream;

private:
    bool vast_ = false;
    std::deque<std::vector<std::byte>> small_memory_;
    std::vector<void*> mappings_;
    std::vector<culvert_handle> owned_;
    std::unique_ptr<Scene> abroad_;
    bool outermost_;
};
