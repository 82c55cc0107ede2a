// Uses the facets that go wrong when two copies of libstdc++ share the symbols that number them.
#include <cstdio>
#include <locale>
#include <sstream>

extern "C" int use_locales() {
    const std::string first = "a";
    const std::string second = "b";
    std::ostringstream narrow;
    std::wostringstream wide;
    narrow << 1.5;
    wide << 2.5;
    std::printf("collates %d, formats %s and %ls\n", static_cast<int>(std::locale()(first, second)),
                narrow.str().c_str(), wide.str().c_str());
    return 0;
}
