// A library as a script's author would have one, for bind and bindall. The compiler's symbols are the known answers.
#include <cstdint>
#include <numeric>

#pragma GCC visibility push(default)

namespace outer::inner {

int add(int* values, int count, int step) {
    for (int i = 0; i < count; ++i) values[i] += step;
    return count;
}

void mix(const float* x, const float* y, float* sum, float* product, const void* /*unused*/, int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
        sum[i] = x[i] + y[i];
        product[i] = x[i] * y[i];
    }
}

// More than ten things are seen before the last one comes again, so its place takes a letter.
int many(const char* /*a*/, const int16_t* /*b*/, const int* /*c*/, const int64_t* /*d*/, const float* /*e*/,
         const double* first, const double* second) {
    return static_cast<int>(*first + *second);
}

}  // namespace outer::inner

int nothing() { return 7; }

double total(bool a, char b, char16_t c, char32_t d, wchar_t e, int8_t f, int16_t g, int32_t h, int64_t i, uint8_t j,
             uint16_t k, uint32_t l, uint64_t m, long long n, unsigned long long o, float p, double q) {
    const auto sum = [](auto... values) { return (static_cast<double>(values) + ...); };
    return sum(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q);
}

extern "C" {

double sum_of(const double* values, int count) { return std::accumulate(values, values + count, 0.0); }

uint64_t same_64(uint64_t value) { return value; }

uint32_t same_32(uint32_t value) { return value; }

uint8_t same_8(uint8_t value) { return value; }

int8_t same_signed_8(int8_t value) { return value; }

float same_float(float value) { return value; }

bool is_null(const void* address) { return address == nullptr; }

const char* same_address(const char* address) { return address; }

uint8_t byte_at(const char* text, int place) { return text[place]; }

const char* name_of(int number) { return number == 5 ? "fünf" : nullptr; }
}

#pragma GCC visibility pop
