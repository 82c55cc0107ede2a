#include "backends/cuda/device/queue.hpp"
#include "backends/cuda/libraries/libraries.hpp"
#include "backends/cuda/toolkit/install.hpp"
#include "compute/job.hpp"
#include "sparse/assembler.hpp"
#include "sparse/assembly.hpp"
#include "sparse/backend.hpp"
#include "sparse/long_sums.hpp"

namespace culvert::cuda {
namespace {

using sparse::Csr;
using sparse::Index;

constexpr cusparseOperation_t as_it_is = CUSPARSE_OPERATION_NON_TRANSPOSE;

// SpMM gives 16 columns to each block along an axis that has 65,535, and leaves any others unwritten with no error.
constexpr int64_t most_columns = int64_t{1} << 19;

struct SparseDescriptor : Owned<cusparseSpMatDescr_t, CUDA(cusparseDestroySpMat)> {
    explicit SparseDescriptor(const Csr& a)
        : SparseDescriptor(a.shape, a.type(), a.entries(), a.offsets.data(), a.indices.data(), a.values.data()) {}

    SparseDescriptor(const Shape& shape, Type type, int64_t entries, void* offsets, void* indices, void* values) {
        CUDA(cusparseCreateCsr)(out(), shape[0], shape[1], entries, offsets, indices, values, CUSPARSE_INDEX_32I,
                                CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, data_type(type));
    }
};

struct VectorDescriptor : Owned<cusparseDnVecDescr_t, CUDA(cusparseDestroyDnVec)> {
    explicit VectorDescriptor(const View& x) {
        CUDA(cusparseCreateDnVec)(out(), x.size(), x.data(), data_type(x.type));
    }
};

struct DenseDescriptor : Owned<cusparseDnMatDescr_t, CUDA(cusparseDestroyDnMat)> {
    explicit DenseDescriptor(const View& x, bool by_rows) {
        const int64_t leading = blas::Matrix(by_rows ? x.transpose() : x).leading;
        CUDA(cusparseCreateDnMat)(out(), x.rows(), x.columns(), leading, x.data(), data_type(x.type),
                                  by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
    }

    explicit DenseDescriptor(const View& x) : DenseDescriptor(x, !blas::Matrix::is_column_major(x)) {}
};

struct CudaSubstitution final : sparse::Substitution {
    CudaSubstitution(const Csr& a, blas::Part part) : Substitution(a, part), descriptor(a) {
        cusparseFillMode_t fill =
            part.triangle == blas::Triangle::lower ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER;
        cusparseDiagType_t diagonal =
            part.diagonal == blas::Diagonal::unit ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT;
        CUDA(cusparseSpMatSetAttribute)(descriptor, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill);
        CUDA(cusparseSpMatSetAttribute)(descriptor, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal);
        CUDA(cusparseSpSV_createDescr)(analysis.out());
    }

    void call(auto routine, cusparseHandle_t handle, const View& b, const View& x, auto... rest) const {
        const Coefficient one = Coefficient::of(b.type, 1);
        routine(handle, as_it_is, one.element.data(), descriptor, VectorDescriptor(b), VectorDescriptor(x),
                data_type(b.type), CUSPARSE_SPSV_ALG_DEFAULT, analysis, rest...);
    }

    SparseDescriptor descriptor;
    Owned<cusparseSpSVDescr_t, CUDA(cusparseSpSV_destroyDescr)> analysis;
};

class CudaSparse final : public sparse::Routines {
public:
    explicit CudaSparse(CudaQueue& queue) : queue_(queue), binding_(queue) {}

    // In float32, equal terms lose up to 4e-6 at these lengths. The error of SpGEMM does not grow.
    [[nodiscard]] Reach reach() const override { return {.vector = 32768, .matrix = 8192, .solve = 1024}; }

    // cuSPARSE's transposed products add each term to the result, in the result's own type.
    void add_transposed(const Csr& a, bool conjugated, const View& x, const View& sums) override {
        dispatch(a.type(), [&]<class T>() {
            const sparse::Scatter<T> job{a.as_rows<T>(), conjugated, sparse::dense<T>(x), sums.data<blas::Sum<T>>()};
            run_job(queue_, divide_up(a.entries(), job.run) * job.x.columns, job);
        });
    }

    void multiply(const Coefficient& alpha, const Csr& a, const View& x, const Coefficient& beta,
                  const View& y) override {
        if (y.rank() == 1 && a.has_short_rows()) {
            return dispatch(a.type(), [&]<class T>() {
                run_job(queue_, a.rows(),
                        sparse::RowProducts<T>{a.as_rows<T>(), alpha.element.as<T>(), beta.element.as<T>(), x.data<T>(),
                                               y.data<T>()});
            });
        }
        const SparseDescriptor matrix(a);
        if (y.rank() == 1) {
            const VectorDescriptor input(x);
            const VectorDescriptor output(y);
            return with_workspace(CUDA(cusparseSpMV_bufferSize), CUDA(cusparseSpMV), as_it_is, alpha.element.data(),
                                  matrix, input, beta.element.data(), output, data_type(a.type()),
                                  CUSPARSE_SPMV_ALG_DEFAULT);
        }
        for (int64_t first = 0; first < y.columns(); first += most_columns) {
            const int64_t end = std::min(first + most_columns, y.columns());
            with_workspace(CUDA(cusparseSpMM_bufferSize), CUDA(cusparseSpMM), as_it_is, as_it_is, alpha.element.data(),
                           matrix, DenseDescriptor(x.slice(1, first, end)), beta.element.data(),
                           DenseDescriptor(y.slice(1, first, end)), data_type(a.type()), CUSPARSE_SPMM_ALG_DEFAULT);
        }
    }

    // CUDA 12's cuSPARSE takes a result to start on a multiple of 16 bytes, and loses the device if it does not.
    [[nodiscard]] bool can_write(const Csr& a, const View& y) const override {
        return (y.rank() == 1 && a.has_short_rows()) || device_pointer(y.data()) % 16 == 0 || release() > 12;
    }

    void to_dense(const Csr& a, const View& dense) override {
        with_workspace(CUDA(cusparseSparseToDense_bufferSize), CUDA(cusparseSparseToDense), SparseDescriptor(a),
                       DenseDescriptor(dense, true), CUSPARSE_SPARSETODENSE_ALG_DEFAULT);
    }

    Csr transpose(Operation& op, const Csr& a) override {
        const Csr made{{a.columns(), a.rows()},
                       op.allocate(Type::int32, {a.columns() + 1}),
                       op.allocate(Type::int32, a.indices.shape),
                       op.allocate(a.type(), a.values.shape)};
        with_workspace(CUDA(cusparseCsr2cscEx2_bufferSize), CUDA(cusparseCsr2cscEx2), a.rows(), a.columns(),
                       a.entries(), a.values.data(), a.offsets.data<Index>(), a.indices.data<Index>(),
                       made.values.data(), made.offsets.data<Index>(), made.indices.data<Index>(), data_type(a.type()),
                       CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1);
        return sparse::measured(op, made);
    }

    Csr multiply(Operation& op, const Csr& a, const Csr& b, int64_t products) override {
        narrow(products, "the number of multiplications in the product");
        Csr made{{a.rows(), b.columns()}, op.allocate(Type::int32, {a.rows() + 1})};
        const SparseDescriptor left(a);
        const SparseDescriptor right(b);
        const SparseDescriptor result(made.shape, a.type(), 0, made.offsets.data(), nullptr, nullptr);
        Owned<cusparseSpGEMMDescr_t, CUDA(cusparseSpGEMM_destroyDescr)> plan;
        CUDA(cusparseSpGEMM_createDescr)(plan.out());
        const Coefficient one = Coefficient::of(a.type(), 1);
        const Coefficient zero;
        const auto call = [&](auto routine, auto... rest) {
            routine(handle(), as_it_is, as_it_is, one.element.data(), left, right, zero.element.data(), result,
                    data_type(a.type()), CUSPARSE_SPGEMM_DEFAULT, plan, rest...);
        };
        // Each phase is asked for its memory and then given it, which must last to the end.
        const auto phase = [&](auto routine) {
            size_t bytes = 0;
            call(routine, &bytes, nullptr);
            op.budget().require(static_cast<double>(bytes), "a sparse product of ", products, " multiplications");
            Block memory = op.allocate(Type::uint8, {static_cast<int64_t>(bytes) + 1});
            call(routine, &bytes, memory.data());
            return memory;
        };
        const Block estimating = phase(CUDA(cusparseSpGEMM_workEstimation));
        const Block computing = phase(CUDA(cusparseSpGEMM_compute));
        int64_t rows = 0;
        int64_t columns = 0;
        int64_t entries = 0;
        CUDA(cusparseSpMatGetSize)(result, &rows, &columns, &entries);
        sparse::require_affordable(op.budget(), rows, columns, entries, a.type());
        made.indices = op.allocate(Type::int32, {entries});
        made.values = op.allocate(a.type(), {entries});
        CUDA(cusparseCsrSetPointers)(result, made.offsets.data(), made.indices.data(), made.values.data());
        call(CUDA(cusparseSpGEMM_copy));
        return sparse::measured(op, made);
    }

    std::unique_ptr<sparse::Substitution> analyse(Operation& op, const Csr& a, blas::Part part) override {
        auto made = std::make_unique<CudaSubstitution>(a, part);
        // The analysis wants vectors, but only their lengths matter.
        const Block vectors = op.allocate(a.type(), {2, a.rows()});
        size_t bytes = 0;
        made->call(CUDA(cusparseSpSV_bufferSize), handle(), vectors.index(0, 0), vectors.index(0, 1), &bytes);
        made->workspace = op.allocate(Type::uint8, {static_cast<int64_t>(bytes) + 1});
        made->call(CUDA(cusparseSpSV_analysis), handle(), vectors.index(0, 0), vectors.index(0, 1),
                   made->workspace.data());
        return made;
    }

    void substitute(const sparse::Substitution& substitution, const View& b, const View& x) override {
        static_cast<const CudaSubstitution&>(substitution).call(CUDA(cusparseSpSV_solve), handle(), b, x);
    }

private:
    // Made on first need: a matrix with short rows may never load cuSPARSE.
    cusparseHandle_t handle() {
        if (handle_ == nullptr) CUDA(cusparseCreate)(handle_.out());
        binding_.refresh([&](CUstream stream) { CUDA(cusparseSetStream)(handle_, stream); });
        return handle_;
    }

    // For a pair of routines whose last parameters are the size of a workspace, and that workspace.
    void with_workspace(auto measure, auto run, const auto&... arguments) {
        size_t bytes = 0;
        measure(handle(), arguments..., &bytes);
        run(handle(), arguments..., queue_.allocate(static_cast<int64_t>(bytes))->address());
    }

    CudaQueue& queue_;
    Binding binding_;
    Owned<cusparseHandle_t, CUDA(cusparseDestroy)> handle_;
};

}  // namespace

std::unique_ptr<Extension> make_sparse(Queue& queue) {
    return std::make_unique<CudaSparse>(static_cast<CudaQueue&>(queue));
}

}  // namespace culvert::cuda
