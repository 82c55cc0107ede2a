#include <thread>

#include "harness.hpp"

namespace {

struct Log {
    std::vector<std::string> messages;
    int releases = 0;
};

void note(void* user, culvert_status status) {
    static_cast<Log*>(user)->messages.push_back(std::string(culvert_status_name(status)) + " " +
                                                culvert_error_function());
    culvert_array_close(nullptr);
}

void release(void* user) { ++static_cast<Log*>(user)->releases; }

TEST(Errors, the_record_names_the_call_and_belongs_to_its_thread) {
    EXPECT_EQ(culvert_blas_scal(nullptr, culvert_real(1), nullptr), CULVERT_INVALID_HANDLE);
    std::thread([] { EXPECT_EQ(culvert_error_status(), CULVERT_OK); }).join();
    EXPECT_EQ(culvert_error_status(), CULVERT_INVALID_HANDLE);
    EXPECT_EQ(culvert_error_library(), CULVERT_LIBRARY_BLAS);
    EXPECT_STREQ(culvert_error_function(), "culvert_blas_scal");
    EXPECT_TRUE(std::string(culvert_error_message()).starts_with("blas.scal: "));
    EXPECT_EQ(culvert_error_position(), -1);
    EXPECT_STREQ(culvert_status_name(CULVERT_INTERNAL_ERROR), "CULVERT_INTERNAL_ERROR");
}

TEST(Errors, the_handler_follows_each_librarys_switch_and_is_released_once) {
    Log log;
    ok(culvert_error_set_handler(note, &log, release));
    ok(culvert_exceptions_set(CULVERT_LIBRARY_BLAS, 0));
    EXPECT_EQ(culvert_exceptions_get(CULVERT_LIBRARY_BLAS), 0);
    EXPECT_EQ(culvert_blas_scal(nullptr, culvert_real(1), nullptr), CULVERT_INVALID_HANDLE);
    EXPECT_EQ(culvert_sparse_close(nullptr), CULVERT_INVALID_HANDLE);
    EXPECT_STREQ(culvert_error_function(), "culvert_sparse_close");
    ok(culvert_exceptions_set(CULVERT_LIBRARY_BLAS, 1));
    EXPECT_EQ(log.releases, 0);
    ok(culvert_error_set_handler(nullptr, nullptr, nullptr));
    EXPECT_EQ(log.messages, std::vector<std::string>{"CULVERT_INVALID_HANDLE culvert_sparse_close"});
    EXPECT_EQ(log.releases, 1);
    EXPECT_FAILS(culvert_exceptions_set(99, 1), CULVERT_INVALID_ARGUMENT, "library is 99");
}

TEST(Errors, a_null_output_is_refused) {
    EXPECT_FAILS(culvert_device_count(nullptr), CULVERT_INVALID_ARGUMENT, "null");
}

}  // namespace
