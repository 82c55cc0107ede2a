#include "os/windows/win32.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace culvert::win32 {
namespace {

constexpr std::wstring_view any_length = LR"(\\?\)";
constexpr std::wstring_view on_a_server = LR"(\\?\UNC\)";
constexpr std::wstring_view device = LR"(\\.\)";

}  // namespace

std::wstring wide(std::string_view utf8) {
    std::wstring utf16(utf8.size(), L'\0');
    utf16.resize(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, utf8.data(), static_cast<int>(utf8.size()),
                                     utf16.data(), static_cast<int>(utf16.size())));
    return utf16;
}

std::string narrow(std::wstring_view utf16) {
    std::string utf8(3 * utf16.size(), '\0');
    utf8.resize(WideCharToMultiByte(CP_UTF8, 0, utf16.data(), static_cast<int>(utf16.size()), utf8.data(),
                                    static_cast<int>(utf8.size()), nullptr, nullptr));
    return utf8;
}

std::wstring native_path(const std::string& path) {
    std::wstring given = wide(path);
    // This form names a file to the letter, even one whose name ends in a dot.
    if (given.starts_with(any_length)) return std::ranges::replace(given, L'/', L'\\'), given;
    std::wstring full =
        fetched([&](wchar_t* into, DWORD size) { return GetFullPathNameW(given.c_str(), size, into, nullptr); });
    if (full.starts_with(device) && full.find(LR"(:\)") == device.size() + 1) full.erase(0, device.size());
    if (full.empty() || full.starts_with(any_length) || full.starts_with(device)) return full;
    return full.starts_with(LR"(\\)") ? full.replace(0, 2, on_a_server) : full.insert(0, any_length);
}

std::string plain_path(std::wstring_view native) {
    std::string path = native.starts_with(on_a_server) ? "//" + narrow(native.substr(on_a_server.size()))
                       : native.starts_with(any_length) && native.substr(any_length.size()).find(L':') == 1
                           ? narrow(native.substr(any_length.size()))
                           : narrow(native);
    std::ranges::replace(path, '\\', '/');
    return path;
}

std::string reason(DWORD code) {
    if (code == ERROR_DIRECTORY_NOT_SUPPORTED) return "it is a folder";
    std::wstring words(1024, L'\0');
    words.resize(FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, code, 0,
                                words.data(), static_cast<DWORD>(words.size()), nullptr));
    words.resize(words.find_last_not_of(L". \r\n") + 1);
    return words.empty() ? text("error ", code) : narrow(words);
}

void fail_system(const char* action, const std::string& path, DWORD code) {
    Error error(CULVERT_IO_ERROR, text("cannot ", action, " '", path, "': ", reason(code)));
    error.vendor_code = static_cast<int32_t>(code);
    throw error;
}

Handle open(const std::wstring& native, DWORD access, DWORD disposition, DWORD flags, SECURITY_ATTRIBUTES* security) {
    HANDLE file = CreateFileW(native.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, security,
                              disposition, flags, nullptr);
    return Handle(file != INVALID_HANDLE_VALUE ? file : nullptr);
}

std::wstring path_of(const Handle& file) {
    return fetched([&](wchar_t* into, DWORD size) { return GetFinalPathNameByHandleW(file.get(), into, size, 0); });
}

// A network drive refuses a very large piece.
bool write_all(const Handle& file, std::string_view bytes) {
    for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
        const auto size = static_cast<DWORD>(std::min<size_t>(bytes.size(), 16 << 20));
        if (WriteFile(file.get(), bytes.data(), size, &count, nullptr) == FALSE) return false;
    }
    return true;
}

}  // namespace culvert::win32
