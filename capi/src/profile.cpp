#include "guard.hpp"
#include "oversight/reports.hpp"

using namespace culvert;
using namespace culvert::capi;

namespace {

Pinned<Profile> use(culvert_profile handle) { return {bits(handle), "profile"}; }

}  // namespace

culvert_status culvert_profile_open(culvert_context context, culvert_profile* profile) {
    return give(library::runtime, __func__, profile, [&] {
        const Pinned<Context> owner(bits(context), "context");
        return owner->attach(std::make_shared<Profile>(owner->device()));
    });
}

culvert_status culvert_profile_table(culvert_profile profile, const char** text) {
    return give(library::runtime, __func__, text, [&] { return lend(table_of(*use(profile))); });
}

culvert_status culvert_profile_rows(culvert_profile profile, const char** text) {
    return give(library::runtime, __func__, text, [&] { return lend(rows_of(*use(profile))); });
}

culvert_status culvert_profile_write_trace(culvert_profile profile, const char* path) {
    return guard(library::runtime, __func__, [&] { write_trace(*use(profile), use(path, "path")); });
}

culvert_status culvert_profile_close(culvert_profile profile) {
    return guard(library::runtime, __func__, [&] { close(*use(profile), "profile"); });
}

culvert_status culvert_label_open(culvert_stream stream, const char* name, culvert_label* label) {
    return give(library::runtime, __func__, label, [&] {
        const auto on = use(stream);
        return on->adopt(std::make_shared<Label>(*on, use(name, "name")));
    });
}

culvert_status culvert_label_close(culvert_label label) {
    return guard(library::runtime, __func__, [&] { close(*Pinned<Label>(bits(label), "label"), "label"); });
}
