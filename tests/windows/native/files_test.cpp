// What reading and writing do with Windows' paths, and with files that others have open.
#include <windows.h>

#include <fstream>
#include <thread>

#include "harness.hpp"

namespace {

namespace fs = std::filesystem;

constexpr const char* seven = "%%MatrixMarket matrix array real general\n1 1\n7\n";

// The form that has no limit on its length.
std::wstring native(const std::string& path) { return LR"(\\?\)" + fs::path(path).make_preferred().wstring(); }

HANDLE open_to_read(const std::string& path, DWORD sharing) {
    return CreateFileW(native(path).c_str(), GENERIC_READ, sharing, nullptr, OPEN_EXISTING, 0, nullptr);
}

std::string content_of(HANDLE file) {
    std::string bytes(1000, '\0');
    size_t filled = 0;
    DWORD count = 0;
    while (ReadFile(file, &bytes[filled], bytes.size() - filled, &count, nullptr) != FALSE && count > 0)
        filled += count;
    CloseHandle(file);
    return bytes.substr(0, filled);
}

std::string load(const std::string& path) { return content_of(open_to_read(path, FILE_SHARE_READ)); }

class Files : public OnDevice {
protected:
    culvert_status write_to(const std::string& path) {
        return culvert_io_write_dense(stream, place(CULVERT_FLOAT64, {1}, {7}), path.c_str(), nullptr);
    }

    Numbers read_from(const std::string& path) {
        return read(get(culvert_io_read_dense, stream, path.c_str(), CULVERT_FLOAT64, nullptr));
    }

    std::string old_file() {
        std::ofstream(temporary("old")) << "precious";
        return temporary("old");
    }

    int64_t files_in_folder() { return std::distance(fs::directory_iterator(temporary("")), {}); }

    std::string drawn_name() {
        constexpr std::array parts{"a", " b", "Ü", "数据", "данные", "😀", "مصفوفة", "%x", "#", ".m"};
        std::string name = "n";
        while (name.size() < 40) name += parts.at(generator() % parts.size());
        return name;
    }
};
// Listing the devices would look for CUDA before the tests of that have set their scene.
ON_DEVICES(Files, std::vector<std::string>{"cpu"});

TEST_P(Files, a_path_may_be_in_any_script_and_of_any_length_with_either_slash) {
    std::vector<std::string> folders{temporary(drawn_name())};
    while (folders.back().size() < 1500) folders.push_back(folders.back() + "/" + drawn_name());
    for (const std::string& folder : folders) {
        ASSERT_TRUE(CreateDirectoryW(native(folder).c_str(), nullptr));
        const std::string path = folder + "/" + drawn_name();
        std::string backward = path;
        std::ranges::replace(backward, '/', '\\');
        for (const std::string& spelling :
             {path, backward, R"(\\?\)" + backward, R"(\\.\)" + backward, folder + "/x/.." + &path[folder.size()]}) {
            DeleteFileW(native(path).c_str());
            ok(write_to(spelling));
            EXPECT_EQ(load(path), seven);
            EXPECT_EQ(read_from(spelling), Numbers{7});
        }
        EXPECT_TRUE(DeleteFileW(native(path).c_str()));
    }
    for (; !folders.empty(); folders.pop_back()) EXPECT_TRUE(RemoveDirectoryW(native(folders.back()).c_str()));
}

TEST_P(Files, a_dot_or_a_space_ends_a_name_only_in_the_literal_form) {
    for (const char* ending : {".", " "}) {
        const std::string path = temporary("m.gz");
        ok(write_to(path + ending));
        ok(write_to(R"(\\?\)" + path + ending));
        EXPECT_TRUE(load(path).starts_with("\x1f\x8b"));
        EXPECT_EQ(load(path + ending), seven);
        EXPECT_TRUE(DeleteFileW(native(path).c_str()) && DeleteFileW(native(path + ending).c_str()));
    }
}

TEST_P(Files, a_path_that_is_no_utf_8_or_no_name_is_refused) {
    for (const char* name : {"\xff.mtx", "a?b", "a|b"})
        EXPECT_FAILS(write_to(temporary("") + name), CULVERT_IO_ERROR, "cannot write");
    EXPECT_FAILS(write_to(temporary("")), CULVERT_IO_ERROR, "folder");
    EXPECT_EQ(files_in_folder(), 0);
}

TEST_P(Files, a_file_that_another_program_keeps_open_is_left_whole_and_the_error_says_so) {
    const std::string path = old_file();
    HANDLE reader = open_to_read(path, FILE_SHARE_READ | FILE_SHARE_WRITE);
    EXPECT_FAILS(write_to(path), CULVERT_IO_ERROR, "close it in any program that has it open");
    EXPECT_EQ(content_of(reader), "precious");
    EXPECT_EQ(files_in_folder(), 1);
}

TEST_P(Files, a_reader_that_soon_lets_go_keeps_the_old_content_and_delays_the_new) {
    const std::string path = old_file();
    for (const DWORD sharing : {0, FILE_SHARE_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE}) {
        const std::string before = load(path);
        const std::jthread reader([&, file = open_to_read(path, sharing)] {
            Sleep(200);
            EXPECT_EQ(content_of(file), before);
        });
        EXPECT_EQ(write_to(path), CULVERT_OK) << culvert_error_message();
    }
    EXPECT_EQ(load(path), seven);
    EXPECT_EQ(files_in_folder(), 1);
}

TEST_P(Files, a_files_other_names_get_the_new_content_and_a_read_only_one_is_refused) {
    const std::string path = old_file();
    SetFileAttributesW(native(path).c_str(), FILE_ATTRIBUTE_READONLY);
    EXPECT_FAILS(write_to(path), CULVERT_IO_ERROR, "cannot write");
    EXPECT_EQ(load(path), "precious");
    SetFileAttributesW(native(path).c_str(), FILE_ATTRIBUTE_NORMAL);
    std::ofstream(path) << std::string(500, 'x');
    ASSERT_TRUE(CreateHardLinkW(native(temporary("twin")).c_str(), native(path).c_str(), nullptr));
    ok(write_to(path));
    EXPECT_EQ(load(temporary("twin")), seven);
    EXPECT_EQ(files_in_folder(), 2);
}

TEST_P(Files, a_pipe_is_read_and_written_directly) {
    const std::string name = R"(\\.\pipe\culvert-)" + std::to_string(GetCurrentProcessId());
    const auto serve = [&](auto use) {
        HANDLE pipe = CreateNamedPipeA(name.c_str(), PIPE_ACCESS_DUPLEX, PIPE_TYPE_BYTE, 1, 4096, 4096, 0, nullptr);
        return std::jthread([=] {
            ConnectNamedPipe(pipe, nullptr);
            use(pipe);
        });
    };
    {
        const std::jthread server = serve([](HANDLE pipe) { EXPECT_EQ(content_of(pipe), seven); });
        EXPECT_EQ(write_to(name), CULVERT_OK) << culvert_error_message();
    }
    const std::jthread server = serve([](HANDLE pipe) {
        DWORD count = 0;
        WriteFile(pipe, seven, std::string_view(seven).size(), &count, nullptr);
        FlushFileBuffers(pipe);
        CloseHandle(pipe);
    });
    EXPECT_EQ(read_from(name), Numbers{7});
    ok(write_to("NUL"));
}

}  // namespace
