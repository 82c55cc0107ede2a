// NumPy's archives of .npy files, and SciPy's sparse matrices in them.
#pragma once

#include "handles/options.hpp"
#include "io/npz/zip.hpp"
#include "sparse/matrix.hpp"

namespace culvert::io {

class NpzFile {
public:
    explicit NpzFile(const std::string& path) : path_(path), zip_(open_zip(path)) {}

    /// Without their ending. Members that are no arrays are left out.
    [[nodiscard]] std::vector<std::string> names() const;

    [[nodiscard]] std::unique_ptr<ByteSource> open(const std::string& name) const;

private:
    std::string path_;
    std::unique_ptr<ZipArchive> zip_;
};

inline std::vector<std::string> npz_names(const std::string& path) { return NpzFile(path).names(); }

Block read_npz(Stream& stream, const std::string& path, const std::string& name, culvert_type type,
               const Options& options);
void write_npz(Stream& stream, const std::vector<Block>& arrays, const std::vector<std::string>& names,
               const std::string& path, const Options& options);

ZipMember npy_member(Stream& stream, const std::string& name, const Block& array);
bool compression_option(const Options& options);

std::shared_ptr<sparse::Matrix> read_sparse_npz(Stream& stream, const std::string& path, culvert_type type,
                                                const Options& options);
void write_sparse_npz(Stream& stream, const sparse::Csr& matrix, const std::string& path, const Options& options);

}  // namespace culvert::io
