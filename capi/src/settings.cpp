#include "guard.hpp"
#include "threads/budget.hpp"

using namespace culvert;
using namespace culvert::capi;

culvert_status culvert_thread_budget_get(int32_t* threads) {
    return give(library::runtime, __func__, threads, thread_budget);
}

culvert_status culvert_thread_budget_set(int32_t threads) {
    return guard(library::runtime, __func__, [&] { set_thread_budget(threads); });
}

culvert_bool culvert_call_sites_get() { return Object::keeps_call_sites ? 1 : 0; }

void culvert_call_sites_set(culvert_bool kept) { Object::keeps_call_sites = kept != 0; }

culvert_status culvert_call_site_set(culvert_handle object, const char* site) {
    return guard(library::runtime, __func__, [&] {
        const handles::Pin pin(bits(object));
        if (pin.get() == nullptr) handles::refuse(bits(object), nullptr, CULVERT_KIND_ANY, "object");
        pin.get()->set_call_site(use(site, "site"));
    });
}
