#include "backends/cuda/libraries/cublas.hpp"
#include "backends/cuda/libraries/libraries.hpp"
#include "backends/cuda/libraries/short_vectors.hpp"
#include "blas/backend.hpp"

namespace culvert::cuda {
namespace {

using blas::Matrix;
using blas::step;

// For real types, the Hermitian routine is the symmetric one.
#define HERMITIAN(T, real, complex) \
    form<T>(CUDA(cublasS##real), CUDA(cublasD##real), CUDA(cublasC##complex), CUDA(cublasZ##complex))

cublasOperation_t operation(blas::Transpose transpose) {
    if (transpose == blas::Transpose::none) return CUBLAS_OP_N;
    return transpose == blas::Transpose::plain ? CUBLAS_OP_T : CUBLAS_OP_C;
}

cublasFillMode_t fill_mode(blas::Triangle triangle) {
    return triangle == blas::Triangle::lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
}

cublasSideMode_t side_mode(blas::Side side) { return side == blas::Side::left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT; }

cublasDiagType_t diagonal_type(blas::Diagonal diagonal) {
    return diagonal == blas::Diagonal::unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
}

cublasComputeType_t compute_type(Type factors, blas::Precision precision) {
    if (real_type(factors) == Type::float64) return CUBLAS_COMPUTE_64F;
    return precision == blas::Precision::tf32 && !is_half(factors) ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
}

Address at(const View& view) { return view.data(); }

Address at(const Coefficient& coefficient) {
    return coefficient.on_device != nullptr ? at(*coefficient.on_device) : Address(coefficient.element.data());
}

// symm, trmm and trmv add in order. symv and the solves add in tiles, and their error grows 32 times as slowly.
constexpr blas::Routines::Reaches reaches{.symm = {16384, 4096}, .trmm = {4096, 4096}, .trsm = {16384, 16384}};

class CudaBlas final : public blas::Routines {
public:
    explicit CudaBlas(CudaQueue& queue)
        : Routines(queue, reaches), queue_(queue), binding_(queue), short_vectors_(queue) {
        CUDA(cublasCreate)(handle_.out());
    }

    void scal(const Coefficient& alpha, const View& x) override {
        if (ShortVectors::suits(alpha, x)) return short_vectors_.scal(alpha, x);
        dispatch(x.type,
                 [&]<class T>() { CUBLAS(T, scal_64)(handle_for(alpha), x.shape[0], at(alpha), at(x), step(x)); });
    }

    void axpy(const Coefficient& alpha, const View& x, const View& y) override {
        if (ShortVectors::suits(alpha, x)) return short_vectors_.axpy(alpha, x, y);
        dispatch(x.type, [&]<class T>() {
            CUBLAS(T, axpy_64)(handle_for(alpha), x.shape[0], at(alpha), at(x), step(x), at(y), step(y));
        });
    }

    void dot(const View& x, const View& y, const View& result) override {
        if (ShortVectors::suits_dot(x)) return short_vectors_.dot(x, y, result);
        const auto run = [&](auto routine) {
            routine(handle_in(CUBLAS_POINTER_MODE_DEVICE), x.shape[0], at(x), step(x), at(y), step(y), at(result));
        };
        dispatch(x.type, [&]<class T>() {
            if (x.conjugated)
                return run(
                    form<T>(CUDA(cublasSdot_64), CUDA(cublasDdot_64), CUDA(cublasCdotc_64), CUDA(cublasZdotc_64)));
            run(form<T>(CUDA(cublasSdot_64), CUDA(cublasDdot_64), CUDA(cublasCdotu_64), CUDA(cublasZdotu_64)));
        });
    }

    void nrm2(const View& x, const View& result) override {
        dispatch(x.type, [&]<class T>() {
            form<T>(CUDA(cublasSnrm2_64), CUDA(cublasDnrm2_64), CUDA(cublasScnrm2_64), CUDA(cublasDznrm2_64))(
                handle_in(CUBLAS_POINTER_MODE_DEVICE), x.shape[0], at(x), step(x), at(result));
        });
    }

    // A block is as long as the result's shorter side, so that the partial results move less memory than the factors.
    // Tensor cores are so fast that they need longer ones.
    [[nodiscard]] blas::Blocks blocks(const View& a, const View& c, blas::Precision precision) const override {
        const bool tensor_cores =
            is_half(a.type) || (precision == blas::Precision::tf32 && real_type(a.type) == Type::float32);
        const int64_t longest = tensor_cores ? 8192 : 4096;
        // gemv shares each sum among many threads, unless it has the rows to keep them all busy.
        const bool shared = c.rank() == 1 && a.rows() <= 32768;
        if (a.columns() <= (shared ? 65536 : longest)) return {a.columns(), 1};
        const int64_t columns = as_columns(c).columns();
        const auto side = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::min(a.rows(), columns))));
        return {tensor_cores ? std::clamp<int64_t>(8 * side, 512, longest) : std::clamp<int64_t>(side, 256, longest),
                64};
    }

    bool rounds_once(const View& a, const View& c) override {
        // By default cuBLAS may add the pieces of a sum in the result's type.
        if (!std::exchange(keeps_sums_wide_, true))
            CUDA(cublasSetMathMode)(handle_, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
        return blocks(a, c, blas::Precision::full).length >= a.columns();
    }

    void vendor_gemv(const Coefficient& alpha, const View& a, const View& x, const Coefficient& beta,
                     const View& y) override {
        const Matrix m(a);
        dispatch(a.type, [&]<class T>() {
            CUBLAS(T, gemv_64)(handle_for(alpha), operation(m.transpose), m.rows, m.columns, at(alpha), at(a),
                               m.leading, at(x), step(x), at(beta), at(y), step(y));
        });
    }

    void vendor_gemm(const Coefficient& alpha, const View& a, const View& b, const Coefficient& beta, const View& c,
                     blas::Precision precision) override {
        const Matrix left(blas::first_of_batch(a));
        const Matrix right(blas::first_of_batch(b));
        const int64_t leading = Matrix(blas::first_of_batch(c)).leading;
        const cudaDataType type = data_type(a.type);
        const auto run = [&](auto routine, auto... rest) {
            routine(handle_for(alpha), operation(left.transpose), operation(right.transpose), c.rows(), c.columns(),
                    a.columns(), at(alpha), at(a), type, left.leading, rest..., compute_type(a.type, precision),
                    CUBLAS_GEMM_DEFAULT);
        };
        if (blas::batch_size(c) == 1)
            return run(CUDA(cublasGemmEx_64), at(b), type, right.leading, at(beta), at(c), data_type(c.type), leading);
        run(CUDA(cublasGemmStridedBatchedEx_64), blas::batch_stride(a), at(b), type, right.leading,
            blas::batch_stride(b), at(beta), at(c), data_type(c.type), leading, blas::batch_stride(c),
            blas::batch_size(c));
    }

    bool vendor_gemm_each(const Coefficient& alpha, std::span<const blas::Product> products, const Coefficient& beta,
                          blas::Precision precision) override {
        std::vector<uintptr_t> addresses;
        for (const auto matrix : {&blas::Product::a, &blas::Product::b, &blas::Product::c}) {
            for (const blas::Product& product : products) addresses.push_back(device_pointer((product.*matrix).data()));
        }
        // cuBLAS cannot see these addresses when it picks a kernel, and may pick one that faults on a misaligned one.
        const bool aligned = std::ranges::all_of(addresses, [](uintptr_t address) { return address % 16 == 0; });
        if (!aligned || queue_.is_recording()) return false;
        const View packed = View::packed(Type::uint64, {std::ssize(addresses)});
        const Block table(packed, queue_.allocate(packed.bytes()));
        queue_.upload({addresses.data(), table.bytes()}, table);
        const auto list = [&](size_t which) { return Address(table.data<uintptr_t>() + which * products.size()); };
        const auto& [a, b, c] = products.front();
        const Matrix left(a);
        const Matrix right(b);
        CUDA(cublasGemmBatchedEx_64)(handle_for(alpha), operation(left.transpose), operation(right.transpose), c.rows(),
                                     c.columns(), a.columns(), at(alpha), list(0), data_type(a.type), left.leading,
                                     list(1), data_type(b.type), right.leading, at(beta), list(2), data_type(c.type),
                                     Matrix(c).leading, std::ssize(products), compute_type(a.type, precision),
                                     CUBLAS_GEMM_DEFAULT);
        return true;
    }

    void vendor_symm(blas::Symmetry symmetry, blas::Side side, blas::Triangle triangle, const Coefficient& alpha,
                     const View& a, const View& b, const Coefficient& beta, const View& c) override {
        const auto vector = [&](auto routine) {
            routine(handle_for(alpha), fill_mode(triangle), a.rows(), at(alpha), at(a), Matrix(a).leading, at(b),
                    step(b), at(beta), at(c), step(c));
        };
        const auto matrix = [&](auto routine) {
            routine(handle_for(alpha), side_mode(side), fill_mode(triangle), c.rows(), c.columns(), at(alpha), at(a),
                    Matrix(a).leading, at(b), Matrix(b).leading, at(beta), at(c), Matrix(c).leading);
        };
        dispatch(a.type, [&]<class T>() {
            if (symmetry == blas::Symmetry::symmetric)
                return c.rank() == 1 ? vector(CUBLAS(T, symv_64)) : matrix(CUBLAS(T, symm_64));
            c.rank() == 1 ? vector(HERMITIAN(T, symv_64, hemv_64)) : matrix(HERMITIAN(T, symm_64, hemm_64));
        });
    }

    // herk reads only the real parts of its coefficients, which come first.
    void vendor_syrk(blas::Symmetry symmetry, blas::Triangle triangle, const Coefficient& alpha, const View& a,
                     const Coefficient& beta, const View& c) override {
        const Matrix m(a);
        const auto run = [&](auto routine) {
            routine(handle_for(alpha), fill_mode(triangle), operation(m.transpose), a.rows(), a.columns(), at(alpha),
                    at(a), m.leading, at(beta), at(c), Matrix(c).leading);
        };
        dispatch(a.type, [&]<class T>() {
            symmetry == blas::Symmetry::symmetric ? run(CUBLAS(T, syrk_64)) : run(HERMITIAN(T, syrk_64, herk_64));
        });
    }

    void vendor_trmm(const blas::Triangular& how, const View& a, const View& b) override {
        dispatch(a.type, [&]<class T>() {
            // Naming `b` again as the output makes cuBLAS work in place.
            b.rank() == 1 ? triangular_vector(CUBLAS(T, trmv_64), how, a, b)
                          : triangular_matrix(CUBLAS(T, trmm_64), how, a, b, at(b), Matrix(b).leading);
        });
    }

    void vendor_trsm(const blas::Triangular& how, const View& a, const View& b) override {
        dispatch(a.type, [&]<class T>() {
            b.rank() == 1 ? triangular_vector(CUBLAS(T, trsv_64), how, a, b)
                          : triangular_matrix(CUBLAS(T, trsm_64), how, a, b);
        });
    }

    cublasHandle_t handle() { return handle_in(CUBLAS_POINTER_MODE_HOST); }

private:
    void triangular_vector(auto routine, const blas::Triangular& how, const View& a, const View& x) {
        routine(handle(), fill_mode(how.triangle), operation(how.transpose), diagonal_type(how.diagonal), a.rows(),
                at(a), Matrix(a).leading, at(x), step(x));
    }

    void triangular_matrix(auto routine, const blas::Triangular& how, const View& a, const View& b, auto... output) {
        const Coefficient one = Coefficient::of(a.type, 1);
        routine(handle(), side_mode(how.side), fill_mode(how.triangle), operation(how.transpose),
                diagonal_type(how.diagonal), b.rows(), b.columns(), at(one), at(a), Matrix(a).leading, at(b),
                Matrix(b).leading, output...);
    }

    cublasHandle_t handle_in(cublasPointerMode_t mode) {
        binding_.refresh([&](CUstream stream) {
            CUDA(cublasSetStream)(handle_, stream);
            // A graph needs a workspace of its own: the handle's will go on serving this queue while the graph runs
            // elsewhere.
            constexpr int64_t bytes = int64_t{4} << 20;
            if (queue_.is_recording()) CUDA(cublasSetWorkspace)(handle_, queue_.allocate(bytes)->address(), bytes);
        });
        if (mode != mode_) CUDA(cublasSetPointerMode)(handle_, mode);
        mode_ = mode;
        return handle_;
    }

    cublasHandle_t handle_for(const Coefficient& coefficient) {
        return handle_in(coefficient.on_device != nullptr ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
    }

    CudaQueue& queue_;
    Binding binding_;
    ShortVectors short_vectors_;
    bool keeps_sums_wide_ = false;
    Owned<cublasHandle_t, CUDA(cublasDestroy)> handle_;
    cublasPointerMode_t mode_ = CUBLAS_POINTER_MODE_HOST;
};

}  // namespace

std::unique_ptr<Extension> make_blas(Queue& queue) {
    return std::make_unique<CudaBlas>(static_cast<CudaQueue&>(queue));
}

}  // namespace culvert::cuda
