#include "guard.hpp"

using namespace culvert;
using namespace culvert::capi;

constexpr culvert_library library = CULVERT_LIBRARY_RUNTIME;

culvert_status culvert_options_create(culvert_options* options) {
    return give(library, __func__, options, [] { return Object::publish(std::make_shared<SharedOptions>(), nullptr); });
}

culvert_status culvert_options_set_integer(culvert_options options, culvert_option key, int64_t value) {
    return guard(library, __func__, [&] { Pinned<SharedOptions>(bits(options), "options")->set(key, value); });
}

culvert_status culvert_options_set_integers(culvert_options options, culvert_option key, const int64_t* axes,
                                            size_t rank) {
    return guard(library, __func__,
                 [&] { Pinned<SharedOptions>(bits(options), "options")->set(key, use(axes, rank, "axes")); });
}

culvert_status culvert_options_set_real(culvert_options options, culvert_option key, double value) {
    return guard(library, __func__, [&] { Pinned<SharedOptions>(bits(options), "options")->set(key, value); });
}

culvert_status culvert_options_add_text(culvert_options options, culvert_option key, const char* text) {
    return guard(library, __func__,
                 [&] { Pinned<SharedOptions>(bits(options), "options")->add(key, use(text, "text")); });
}

culvert_status culvert_options_close(culvert_options options) {
    return guard(library, __func__, [&] { close(*Pinned<SharedOptions>(bits(options), "options"), "options"); });
}
