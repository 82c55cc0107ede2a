// Running the passes that row_pass.hpp describes.
#pragma once

#include "compute/job.hpp"
#include "solver/operators/product_jobs.hpp"
#include "sparse/matrix.hpp"

namespace culvert::solver {

template <class Work>
void run_pass(Operation& op, const sparse::Csr& a, const Work& work, int64_t sides = 1) {
    using Pass = RowPass<Work>;
    const int64_t pairs = a.rows() * sides;
    if (pairs == 0) return;
    Pass pass{work, a.offsets.data<sparse::Index>(), a.rows(), sides};
    if (op.device().is_host()) {
        pass.run = divide_up(32768 * a.rows(), (a.entries() + a.rows()) * sides);
        return run_teams(op, divide_up(a.rows(), pass.run), pass);
    }
    // A lane takes about four entries, or fewer if the device would be idle. Several sides fill the lanes by
    // themselves.
    const int64_t length = a.entries() / a.rows();
    constexpr bool writes = requires { Work::writes_entries; };
    const int64_t lanes = std::max(writes ? length : length / (4 * sides * sides), std::min(length, 131072 / pairs));
    pass.lane_bits = std::bit_width<uint64_t>(std::clamp<int64_t>(lanes, 1, 32)) - 1;
    pass.run = Pass::threads >> pass.lane_bits;
    const int32_t longest = std::max(96, 48 << pass.lane_bits);
    pass.longest = a.longest_row > longest ? longest : 0;
    run_teams(op, divide_up(pairs, pass.run), pass);
}

/// y = a x, for packed matrices that lie apart. It gives the same bits on every run.
inline void multiply_rows(Operation& op, const sparse::Csr& a, const View& x, const View& y) {
    dispatch(a.type(), [&]<class T>() {
        run_pass(op, a, Blend<T>{{a.as_rows<T>(), x.data<T>(), x.columns()}, y.data<T>()}, x.columns());
    });
}

}  // namespace culvert::solver
