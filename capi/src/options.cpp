#include "guard.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_options_create(culvert_options* options) {
    return give(library::runtime, __func__, options,
                [] { return Object::publish(std::make_shared<SharedOptions>(), nullptr); });
}

culvert_status culvert_options_set_integer(culvert_options options, culvert_option key, int64_t value) {
    return guard(library::runtime, __func__, [&] { Pinned<SharedOptions>(bits(options), "options")->set(key, value); });
}

culvert_status culvert_options_set_integers(culvert_options options, culvert_option key, const int64_t* axes,
                                            size_t rank) {
    return guard(library::runtime, __func__,
                 [&] { Pinned<SharedOptions>(bits(options), "options")->set(key, use(axes, rank, "axes")); });
}

culvert_status culvert_options_set_real(culvert_options options, culvert_option key, double value) {
    return guard(library::runtime, __func__, [&] { Pinned<SharedOptions>(bits(options), "options")->set(key, value); });
}

culvert_status culvert_options_add_text(culvert_options options, culvert_option key, const char* text) {
    return guard(library::runtime, __func__,
                 [&] { Pinned<SharedOptions>(bits(options), "options")->add(key, use(text, "text")); });
}

culvert_status culvert_options_set_array(culvert_options options, culvert_option key, culvert_array array) {
    return guard(library::runtime, __func__, [&] {
        Pinned<SharedOptions>(bits(options), "options")->set(key, Options::Named{use(array, "array")->handle()});
    });
}

culvert_status culvert_options_close(culvert_options options) {
    return guard(library::runtime, __func__,
                 [&] { close(*Pinned<SharedOptions>(bits(options), "options"), "options"); });
}
