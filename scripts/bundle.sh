#!/usr/bin/env bash
# Packs the tests, samples and benchmarks with all that they need but CUDA. Usage: bundle.sh BUILD OUTPUT
# The parts that come from the toolchain are slow to compress, so they are remade only when it or this script changes.
set -euo pipefail
build=$1
output=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$output"

# Usage: pack PART LEVEL, with the part's files under $work/PART.
pack() {
  tar -C "$work/$1" -c . | xz --x86 --lzma2="preset=$2" -T0 >"$work/$1.tar.xz"
  mv "$work/$1.tar.xz" "$output/"
}

stale() { [[ ! $output/$1.tar.xz -nt $CONDA_PREFIX/made-from || ! $output/$1.tar.xz -nt ${BASH_SOURCE[0]} ]]; }

if stale cpu-libraries; then
  mkdir -p "$work/cpu-libraries/lib"
  roots=("$CONDA_PREFIX"/lib/{libopenblas.so.0,libmetis.so,libdnnl.so.3,libminiz.so.3} "$build/stage/bin/conformance")
  { printf '%s\n' "${roots[@]::4}" && ldd "${roots[@]}" | sed -n "s|.*=> \($CONDA_PREFIX/.*\) (0x.*|\1|p"; } |
    while read -r library; do cp -L "$library" "$work/cpu-libraries/lib/"; done
  "$STRIP" --strip-unneeded "$work"/cpu-libraries/lib/*
  pack cpu-libraries 6
fi

if stale java-runtime; then
  jlink --add-modules java.base,java.logging,java.sql,java.xml,jdk.httpserver,jdk.jfr,jdk.management,jdk.unsupported,jdk.zipfs \
    --strip-java-debug-attributes --no-man-pages --no-header-files --output "$work/java-runtime/jre"
  find "$work/java-runtime" -name '*.so' -exec "$STRIP" --strip-unneeded {} +
  pack java-runtime 6
fi

if stale dotnet-runtime; then
  mkdir -p "$work/dotnet-runtime/dotnet/shared"
  cp -RL "$DOTNET_ROOT"/{dotnet,host} "$work/dotnet-runtime/dotnet/"
  cp -RL "$DOTNET_ROOT/shared/Microsoft.NETCore.App" "$work/dotnet-runtime/dotnet/shared/"
  (
    cd "$work"/dotnet-runtime/dotnet/shared/*/*/
    rm -f ./*Net.{Http.,Mail,Quic,Ping,Network,WebClient,Server,WebProxy}* ./*{Xml,Data,VisualBasic,CSharp,Expressions,Linq.Parallel,Json,Regular,Brotli,ZipFile,Formats}* \
      ./*{Dataflow,Drawing,Transactions,TypeConverter,AsyncEnumerable}* \
      libmscord* libclrgc* libcoreclrtraceptprovider.so createdump
  )
  pack dotnet-runtime 6
fi

# The jars are packed again with no compression of their own, which lets xz make them far smaller.
if stale truffle || [[ -n $(find "$build/stage/truffle" -newer "$output/truffle.tar.xz") ]]; then
  mkdir -p "$work/truffle/truffle"
  python3 - "$work/truffle/truffle" "$build"/stage/truffle/*.jar <<'END'
import pathlib, sys, zipfile
for jar in map(pathlib.Path, sys.argv[2:]):
    with zipfile.ZipFile(jar) as packed, zipfile.ZipFile(pathlib.Path(sys.argv[1], jar.name), "w") as stored:
        for name in packed.namelist():
            stored.writestr(name, packed.read(name))
END
  pack truffle 6
fi

cp -a "$build/stage" "$work/culvert"
rm -rf "$work"/culvert/{truffle,graaljs,lambdas/java25,lambdas/*.java,lambdas/*.cs}
# Only the benchmarks need this peer.
mkdir -p "$work/javacpp/java"
mv "$work"/culvert/java/{cuda,javacpp}*.jar "$work/javacpp/java/"
pack javacpp 0
mv "$work/culvert/run.sh" "$output/"
"$STRIP" --strip-unneeded "$work"/culvert/{bin,lib}/*
pack culvert 2
du -h "$output"/*.tar.xz
