#include "solver/dense/stack.hpp"

#include "array/transfer.hpp"
#include "compute/elementwise.hpp"

namespace culvert::solver {

void blame(Error& error, const char* kind, int64_t number) {
    constexpr std::string_view subject = "the matrix";
    error.message = error.message.starts_with(subject) ? text(kind, " ", number, error.message.substr(subject.size()))
                                                       : text("in ", kind, " ", number, ", ", error.message);
    error.position = number;
}

Stack::Stack(Operation& op, const Block& a, const char* name) : op_(op), a_(a) {
    op.require_live("dense algebra");
    require_matrices(op.read(a, name), name);
    require_field(a.type, name);
    leading_ = a.shape.part(0, a.rank() - 2);
    outline_ = {.type = a.type,
                .shape = a.shape.part(a.rank() - 2, a.rank()),
                .strides = a.strides.part(a.rank() - 2, a.rank())};
    narrow(std::max(rows(), columns()), "the matrix's larger size");
    narrow(count(), "the number of matrices");
}

View Stack::flattened(const View& all) const {
    return all.reshape(Shape{count()}.followed_by(all.shape.part(leading_.rank(), all.rank())));
}

const View& Stack::matrices() {
    if (!flat_) {
        const Block all = leading_.rank() <= 1 || a_.is_packed() ? a_ : clone(op_, a_);
        flat_ = all.as(flattened(all));
    }
    return *flat_;
}

// A given array must stay as it is if a later matrix is refused, and may overlap that matrix.
View Stack::output(const Result& result) {
    if (!result.wanted()) return {};
    const View& target = result.in(op_);
    has_output_ |= target.size() > 0;
    if (leading_.rank() == 0) return target.expand(0);
    if (!result.is_given()) return flattened(target);
    return flattened(stand_ins_.emplace_back(op_.allocate(target.type, target.shape), target).first);
}

int64_t Stack::room(Type type, std::initializer_list<Shape> shapes) {
    int64_t bytes = 0;
    for (const Shape& shape : shapes) {
        if (std::max(shape[0], shape[1]) > most_shared_bytes) return INT64_MAX;
        bytes += ((shape[0] | 1) + 1) * shape[1] * size_of(type) + 8 * (shape[0] + shape[1]);
    }
    return bytes;
}

int64_t Stack::room_for_rotations(std::initializer_list<Shape> shapes) const {
    return op_.device().is_host() && std::min(rows(), columns()) > 16 ? INT64_MAX : room(a_.type, shapes);
}

void Stack::finish(const View* doubts, const std::function<void(int64_t)>& alone) {
    const HostVector<uint8_t> doubted = doubts != nullptr ? to_host<uint8_t>(op_, *doubts) : HostVector<uint8_t>();
    for (int64_t i = 0; i < count() && has_output_; ++i) {
        if (doubts != nullptr && doubted[i] == 0) continue;
        try {
            alone(i);
        } catch (Error& error) {
            if (leading_.rank() > 0) blame(error, "matrix", i);
            throw;
        }
    }
    for (const auto& [made, target] : stand_ins_) copy(op_, made, target);
}

}  // namespace culvert::solver
