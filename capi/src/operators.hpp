// The arguments of the iterative methods that may be objects of several kinds.
#pragma once

#include "solver/preconditioners/preconditioner.hpp"
#include "sparse.hpp"

namespace culvert::capi {

/// A factorization or a preconditioner, once the earlier tasks that renew it have ended.
template <class T>
struct Renewed : Pinned<T> {
    Renewed(culvert_handle handle, const char* name) : Pinned<T>(bits(handle), name) { tasks::await_changes(**this); }
};

inline bool is_of_kind(culvert_handle handle, culvert_kind kind) {
    const handles::Pin pin(bits(handle));
    return pin.get() != nullptr && pin.get()->kind() == kind;
}

/// It keeps what it needs alive.
inline solver::Operator use_operator(culvert_handle handle, const char* name) {
    if (is_of_kind(handle, CULVERT_KIND_ARRAY)) return {*Pinned<Array>(bits(handle), name), name};
    if (!is_of_kind(handle, CULVERT_KIND_OPERATOR))
        return solver::Operator(*Pinned<sparse::Matrix>(bits(handle), name));
    return solver::Operator(std::static_pointer_cast<const solver::Callback>(
        Pinned<solver::Callback>(bits(handle), name)->shared_from_this()));
}

/// The handle may be null.
inline solver::GivenInverse use_inverse(culvert_handle handle) {
    if (handle == nullptr) return {};
    if (is_of_kind(handle, CULVERT_KIND_OPERATOR)) return solver::GivenInverse(use_operator(handle, "preconditioner"));
    return Renewed<solver::Preconditioner>(handle, "preconditioner")->current();
}

}  // namespace culvert::capi
