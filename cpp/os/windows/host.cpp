#include "os/host.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "os/windows/win32.hpp"

namespace culvert::host {
namespace {

// A container is a job. Outside one, this is all zeros.
template <class T>
T of_own_job(JOBOBJECTINFOCLASS which) {
    T facts{};
    QueryInformationJobObject(nullptr, which, &facts, sizeof facts, nullptr);
    return facts;
}

MEMORYSTATUSEX memory_status() {
    MEMORYSTATUSEX status{sizeof status};
    GlobalMemoryStatusEx(&status);
    return status;
}

template <class T>
T of_first_processor(const wchar_t* name, DWORD type) {
    T value{};
    DWORD bytes = sizeof value;
    RegGetValueW(HKEY_LOCAL_MACHINE, LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", name, type, nullptr, &value,
                 &bytes);
    return value;
}

}  // namespace

int count_cores() {
    const int64_t all = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    int64_t count = all;
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present) != FALSE && allowed != present)
        count = std::popcount(allowed);
    // The rate is in hundredths of a per cent of the whole machine.
    const auto cap = of_own_job<JOBOBJECT_CPU_RATE_CONTROL_INFORMATION>(JobObjectCpuRateControlInformation);
    constexpr DWORD capped = JOB_OBJECT_CPU_RATE_CONTROL_ENABLE | JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP;
    if ((cap.ControlFlags & capped) == capped) count = std::min(count, (cap.CpuRate * all + 9999) / 10000);
    return static_cast<int>(std::max<int64_t>(count, 1));
}

int64_t count_memory() {
    uint64_t bytes = memory_status().ullTotalPhys;
    const auto limits = of_own_job<JOBOBJECT_EXTENDED_LIMIT_INFORMATION>(JobObjectExtendedLimitInformation);
    const DWORD set = limits.BasicLimitInformation.LimitFlags;
    if ((set & JOB_OBJECT_LIMIT_JOB_MEMORY) != 0) bytes = std::min(bytes, limits.JobMemoryLimit);
    if ((set & JOB_OBJECT_LIMIT_PROCESS_MEMORY) != 0) bytes = std::min(bytes, limits.ProcessMemoryLimit);
    return static_cast<int64_t>(bytes);
}

// The second figure is what this process may still commit.
int64_t free_memory() {
    const MEMORYSTATUSEX status = memory_status();
    return std::min(total_memory(), static_cast<int64_t>(std::min(status.ullAvailPhys, status.ullAvailPageFile)));
}

// The registry has a key for each device that has been on the bus, with or without a driver.
bool has_nvidia_card() {
    HKEY bus = nullptr;
    if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, LR"(SYSTEM\CurrentControlSet\Enum\PCI)", 0, KEY_READ, &bus) != ERROR_SUCCESS)
        return false;
    std::array<wchar_t, 256> name{};
    bool found = false;
    for (DWORD place = 0; !found && RegEnumKeyW(bus, place, name.data(), name.size()) == ERROR_SUCCESS; ++place)
        found = std::wstring_view(name.data()).starts_with(L"VEN_10DE");
    RegCloseKey(bus);
    return found;
}

Processor processor() {
    const auto words = [](const wchar_t* name) {
        const std::string all = win32::narrow(of_first_processor<std::array<wchar_t, 128>>(name, RRF_RT_REG_SZ).data());
        return all.substr(0, all.find_last_not_of(' ') + 1);
    };
    return {words(L"ProcessorNameString"), words(L"VendorIdentifier"),
            of_first_processor<DWORD>(L"~MHz", RRF_RT_REG_DWORD)};
}

}  // namespace culvert::host
