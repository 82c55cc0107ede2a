#include "primitives/host_gather.hpp"
#include "primitives/primitives.hpp"
#include "primitives/scan.hpp"
#include "primitives/select_jobs.hpp"

namespace culvert::primitives {

int64_t count_true(Operation& op, const View& mask) {
    if (mask.size() == 0) return 0;
    reduce(op, Reducer::sum, mask, op.mailbox(Type::int64));
    return op.collect().as<int64_t>();
}

void select(Operation& op, const View& mask, const View* x, const View& y) {
    if (y.size() == 0) return;
    dispatch_bits(y.type, [&]<class T>() {
        scan(op, 1, mask.size(),
             KeepFlagged<T>{mask.data<uint8_t>(), x != nullptr ? x->data<T>() : nullptr, y.data<T>(), y.size()});
    });
}

void gather(Operation& op, const View& x, const Pointing& from, const View& y) {
    dispatch_bits(x.type, [&]<class T>() {
        if (!op.device().is_host()) return run_job(op, y.size(), Gather<T>{x.data<T>(), from, y.data<T>()});
        static_cast<HostQueue&>(op.queue()).run([=] { gather_on_host(x.data<T>(), from, y.data<T>(), y.size()); });
    });
}

}  // namespace culvert::primitives
