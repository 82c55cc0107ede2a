// What writing does to the file, the link or the descriptor that a path names. Every writer shares this.
#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <csignal>
#include <fstream>
#include <set>
#include <thread>

#include "harness.hpp"

namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using Names = std::set<std::string>;

constexpr const char* written = "%%MatrixMarket matrix array real general\n1 1\n7\n";
constexpr const char* access_list = "system.posix_acl_access";
constexpr uid_t nobody = 65534;

class Replace : public OnDevice {
protected:
    culvert_status write_to(const std::string& path) {
        return culvert_io_write_dense(stream, place(CULVERT_FLOAT64, {1}, {7}), path.c_str(), nullptr);
    }

    std::string old_file(const std::string& name = "old") {
        std::ofstream(temporary(name)) << std::string(100, 'x');
        return temporary(name);
    }

    static std::string load(const std::string& path) {
        std::ifstream file(path, std::ios::binary);
        return {std::istreambuf_iterator<char>(file), {}};
    }

    static std::tuple<uid_t, gid_t, mode_t> rights(const std::string& path) {
        struct stat facts{};
        EXPECT_EQ(stat(path.c_str(), &facts), 0);
        return {facts.st_uid, facts.st_gid, facts.st_mode & ALLPERMS};
    }

    static std::string attribute(const std::string& path, const char* name) {
        std::string value(256, '\0');
        value.resize(std::max<ssize_t>(getxattr(path.c_str(), name, value.data(), value.size()), 0));
        return value;
    }

    Names names() {
        Names all;
        for (const auto& entry : fs::directory_iterator(temporary(""))) all.insert(entry.path().filename());
        return all;
    }

    // A child of a death test would make a folder of its own, so the parent names its own in the environment.
    std::string parents_folder() {
        GTEST_FLAG_SET(death_test_style, "threadsafe");
        if (std::getenv("REPLACE_TEST_FOLDER") == nullptr)
            shared_.emplace("REPLACE_TEST_FOLDER", temporary("").c_str());
        const char* folder = std::getenv("REPLACE_TEST_FOLDER");
        return folder != nullptr ? folder : "";
    }

private:
    std::optional<Variable> shared_;
};
ON_DEVICES(Replace, std::vector<std::string>{"cpu"});

TEST_P(Replace, the_owner_and_every_bit_of_the_mode_stay) {
    const std::string path = old_file();
    if (geteuid() == 0) {
        ASSERT_EQ(chown(path.c_str(), 1234, 5678), 0);
    }
    ASSERT_EQ(chmod(path.c_str(), 06751), 0);
    const auto before = rights(path);
    std::ifstream reader(path);
    ok(write_to(path));
    EXPECT_EQ(load(path), written);
    EXPECT_EQ(rights(path), before);
    EXPECT_EQ(reader.get(), 'x') << "who has the old file open goes on reading it";
}

TEST_P(Replace, the_access_list_and_other_attributes_stay_and_none_is_gained) {
    // Version 2, and the rights of the owner, of user 1234, of the group, of the mask and of others.
    const std::string list =
        "\2\0\0\0"
        "\1\0\6\0\xff\xff\xff\xff"
        "\2\0\6\0\xd2\4\0\0"
        "\4\0\0\0\xff\xff\xff\xff"
        "\x10\0\6\0\xff\xff\xff\xff"
        "\x20\0\0\0\xff\xff\xff\xff"s;
    const std::string with = old_file("with");
    const std::string without = old_file("without");
    if (setxattr(with.c_str(), access_list, list.data(), list.size(), 0) != 0 ||
        setxattr(with.c_str(), "user.origin", "lab", 3, 0) != 0)
        GTEST_SKIP() << "this file system has no access lists or no attributes";
    ok(write_to(with));
    EXPECT_EQ(attribute(with, access_list), list);
    EXPECT_EQ(attribute(with, "user.origin"), "lab");
    ASSERT_EQ(setxattr(temporary("").c_str(), "system.posix_acl_default", list.data(), list.size(), 0), 0);
    ok(write_to(without));
    EXPECT_EQ(attribute(without, access_list), "");
    ok(write_to(temporary("new")));
    EXPECT_EQ(attribute(temporary("new"), access_list), list);
}

TEST_P(Replace, links_stay_links) {
    fs::create_directory(temporary("folder"));
    fs::create_symlink("folder/second", temporary("first"));
    fs::create_symlink("../absent", temporary("folder/second"));
    ok(write_to(temporary("first")));
    EXPECT_TRUE(fs::is_symlink(temporary("first")) && fs::is_symlink(temporary("folder/second")));
    EXPECT_EQ(load(temporary("absent")), written);

    fs::create_hard_link(old_file(), temporary("twin"));
    ok(write_to(temporary("twin")));
    EXPECT_EQ(load(temporary("old")), written);
    EXPECT_TRUE(fs::equivalent(temporary("old"), temporary("twin")));

    fs::create_symlink("loop", temporary("loop"));
    EXPECT_FAILS(write_to(temporary("loop")), CULVERT_IO_ERROR, "Too many levels");
    fs::create_symlink("no/folder", temporary("astray"));
    EXPECT_FAILS(write_to(temporary("astray")), CULVERT_IO_ERROR, "No such file");
    EXPECT_FAILS(write_to(temporary("folder")), CULVERT_IO_ERROR, "Is a directory");
    EXPECT_FAILS(write_to(""), CULVERT_IO_ERROR, "No such file");
    EXPECT_EQ(names(), (Names{"absent", "astray", "first", "folder", "loop", "old", "twin"}));
}

TEST_P(Replace, a_descriptors_file_is_replaced_and_an_output_stream_is_continued) {
    for (const std::string folder : {"/proc/self/fd/", "/dev/fd/", "/proc/thread-self/fd/"}) {
        const int deleted = open(old_file("deleted").c_str(), O_RDWR);
        fs::remove(temporary("deleted"));
        for (const int file : {open(old_file().c_str(), O_RDWR), deleted, memfd_create("in memory", 0)}) {
            const std::string path = folder + std::to_string(file);
            for (int i = 0; i < 2; ++i) ok(write_to(path));
            EXPECT_EQ(load(path), written);
            close(file);
        }
        for (const int flags : {O_WRONLY, O_RDWR | O_APPEND}) {
            const int file = open(old_file().c_str(), flags);
            EXPECT_EQ(write(file, "<", 1), 1);
            ok(write_to(folder + std::to_string(file)));
            EXPECT_EQ(write(file, ">", 1), 1);
            close(file);
            EXPECT_EQ(load(temporary("old")), std::string(flags == O_WRONLY ? 0 : 100, 'x') + "<" + written + ">");
        }
    }
    EXPECT_EQ(names(), Names{"old"});

    testing::internal::CaptureStdout();
    std::cout << "<" << std::flush;
    const culvert_status status = write_to("/dev/stdout");
    std::cout << ">" << std::flush;
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "<"s + written + ">");
    ok(status);
}

TEST_P(Replace, a_full_pipe_is_waited_for_and_a_closed_one_is_an_error) {
    constexpr int64_t size = 1 << 20;
    culvert_array x = create(CULVERT_INT8, {size});
    ok(culvert_array_fill(stream, culvert_integer(0), x));
    for (const bool as_socket : {false, true}) {
        std::array<int, 2> ends{};
        ASSERT_EQ(as_socket ? socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) : pipe(ends.data()), 0);
        fcntl(ends[1], F_SETFL, O_NONBLOCK);
        const std::string path = "/dev/fd/" + std::to_string(ends[1]);
        int64_t total = 0;
        std::jthread reader([&] {
            std::array<char, 4096> piece{};
            for (ssize_t count = 1; count > 0 && total < size + 128; total += count)
                count = ::read(ends[0], piece.data(), piece.size());
            close(ends[0]);
        });
        EXPECT_EQ(culvert_io_write_npy(stream, x, path.c_str(), nullptr), CULVERT_OK);
        reader.join();
        EXPECT_EQ(total, size + 128);
        EXPECT_FAILS(write_to(path), CULVERT_IO_ERROR, "Broken pipe");
        close(ends[1]);
    }
}

TEST_P(Replace, a_write_that_fails_midway_leaves_the_old_file_alone) {
    const std::string path = old_file();
    fs::create_hard_link(old_file("linked"), temporary("twin"));
    for (const char* name : {"old", "linked", "new"}) {
        rlimit limit{};
        getrlimit(RLIMIT_FSIZE, &limit);
        const rlimit small{10, limit.rlim_max};
        setrlimit(RLIMIT_FSIZE, &small);
        const culvert_status status = write_to(temporary(name));
        setrlimit(RLIMIT_FSIZE, &limit);
        EXPECT_FAILS(status, CULVERT_IO_ERROR, "File too large");
    }
    EXPECT_EQ(load(path) + load(temporary("twin")), std::string(200, 'x'));
    EXPECT_EQ(names(), (Names{"linked", "old", "twin"}));
}

TEST_P(Replace, a_process_that_is_killed_midway_leaves_nothing_behind) {
    const std::string folder = parents_folder();
    const int probe = open(folder.c_str(), O_TMPFILE | O_RDWR, 0600);
    if (probe < 0) GTEST_SKIP() << "this file system has no files without names";
    close(probe);
    std::ofstream(folder + "/old.gz") << "precious";
    const auto die_at_the_first_write = [&] {
        culvert_array x = create(CULVERT_INT8, {200 << 20});
        const int watch = inotify_init();
        inotify_add_watch(watch, folder.c_str(), IN_MODIFY);
        const std::jthread killer([&] {
            std::array<char, 4096> events{};
            if (::read(watch, events.data(), events.size()) > 0) kill(getpid(), SIGKILL);
        });
        culvert_io_write_npy(stream, x, (folder + "/old.gz").c_str(), nullptr);
    };
    EXPECT_EXIT(die_at_the_first_write(), testing::KilledBySignal(SIGKILL), "");
    EXPECT_EQ(load(temporary("old.gz")), "precious");
    EXPECT_EQ(names(), Names{"old.gz"});
}

TEST_P(Replace, a_user_who_may_only_write_the_file_keeps_its_owner) {
    if (geteuid() != 0) GTEST_SKIP() << "only root can be another user";
    const std::string path = old_file();
    const std::string locked = old_file("locked");
    ASSERT_EQ(chmod(path.c_str(), 0666), 0);
    const auto before = rights(path);
    for (const mode_t folder_mode : {0777, 01777, 0755}) {
        old_file();
        ASSERT_EQ(chmod(temporary("").c_str(), folder_mode), 0);
        ASSERT_EQ(seteuid(nobody), 0);
        EXPECT_EQ(write_to(path), CULVERT_OK) << culvert_error_message();
        EXPECT_FAILS(write_to(locked), CULVERT_IO_ERROR, "Permission denied");
        ASSERT_EQ(seteuid(0), 0);
        EXPECT_EQ(load(path), written);
        EXPECT_EQ(rights(path), before);
    }
    EXPECT_EQ(names(), (Names{"locked", "old"}));
}

TEST_P(Replace, concurrent_writers_of_one_path_all_succeed) {
    const std::string path = temporary("shared");
    culvert_array x = place(CULVERT_FLOAT64, {1}, {7});
    {
        std::array<std::jthread, 4> threads;
        for (std::jthread& thread : threads) {
            thread = std::jthread([&] {
                for (int i = 0; i < 10; ++i) {
                    EXPECT_EQ(culvert_io_write_dense(stream, x, path.c_str(), nullptr), CULVERT_OK);
                    EXPECT_EQ(load(path), written);
                }
            });
        }
    }
    EXPECT_EQ(names(), Names{"shared"});
}

}  // namespace
