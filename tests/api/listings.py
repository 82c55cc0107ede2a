"""Shows how the public surfaces differ from the listings in api/. With `update`, it also rewrites the listings.

An entry that users were shown stays listed until CHANGELOG.md names it.
Usage: listings.py check|update ROOT STAGE RAW_BINDINGS CLANG_FLAG..., where RAW_BINDINGS is 1 if the build has them.
"""

import hashlib
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import c_surface
import changelog

mode, root, stage = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
has_raw, flags = sys.argv[4] == "1", sys.argv[5:]


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()


def java(jar):
    """The public and protected members of the packages that the module exports to everyone."""
    path = stage / "java" / jar
    described = output("jar", "--describe-module", "--file", path)
    packages = {line.split()[1] for line in described if line.startswith("exports ")}
    names = (name[:-6].replace("/", ".") for name in zipfile.ZipFile(path).namelist() if name.endswith(".class"))
    classes = [name for name in names if name.rpartition(".")[0] in packages]
    owner, entries = None, set()
    lines = output("javap", "-protected", "-constants", "-cp", f"{path}:{stage}/java/culvert.jar", *classes)
    # A class that a program cannot name is left out of the line of descent.
    unnamed = dict(re.findall(r"^abstract class (\S+)( extends \S+|) \{$", "\n".join(lines), re.MULTILINE))
    for listed in lines:
        line = listed
        while (parent := re.search(r" extends (\S+)(?= )", line)) and parent[1] in unnamed:
            line = line.replace(parent[0], unnamed[parent[1]])
        text = re.sub(r"\bjava\.lang\.|\b(public|native|synchronized) |[;{]$", "", line.strip()).strip()
        # A program cannot name BlasForwarders or its like, and sees their methods as those of Blas.
        if hidden := re.fullmatch(r"abstract class (culvert\.\w+)Forwarders \{", line):
            owner = hidden[1]
            continue
        if line.endswith("{"):
            owner = re.search(r"(?:class|interface) ([\w.$]+)", line)[1] if line.startswith("public") else None
        if owner and line.endswith(("{", ";")):
            entries.add(f"{owner}: {text.replace(owner.rpartition('.')[0] + '.', '')}")
    # The compiler repeats each such method in the public class, without its type arguments.
    return entries - {re.sub(r"<\w+>", "", entry) for entry in entries if re.search(r"<\w+>", entry)}


def csharp(assembly):
    return output("dotnet", stage / "csharp/Culvert.Surface.dll", assembly)


def raw(entries, sources, suffix):
    """What is written by hand is listed. What is generated is one digest, of all but its constants."""
    own = {path.stem for path in (root / sources).rglob(f"*{suffix}")}
    generated = []
    for entry in entries:
        if re.search(r"(\w+)[^.]*$", entry.partition(": ")[0])[1] in own:
            yield entry
        elif " = " not in entry:
            generated.append(entry)
    digest = hashlib.sha256("\n".join(sorted(generated)).encode()).hexdigest()[:16]
    yield f"generated: {len(generated)} entries, {digest}"


surfaces = {
    "c": c_surface.entries(root / "capi/include/culvert", flags),
    "java": java("culvert.jar"),
    "csharp": csharp("Culvert"),
}
if has_raw:
    surfaces["java-jcuda"] = raw(java("culvert-jcuda.jar"), "bindings/java/culvert-jcuda/src/main", ".java")
    surfaces["csharp-cuda"] = raw(csharp("Culvert.Cuda"), "bindings/csharp/Culvert.Cuda", ".cs")
else:
    print("skipped: java-jcuda and csharp-cuda, because this build lacks the raw add-ons")

problems = []
for name, entries in surfaces.items():
    listing, now = root / "api" / f"{name}.txt", set(entries)
    listed = set(listing.read_text().splitlines()) if listing.exists() else set()
    print(f"{name}: {len(now)} entries")
    for entry in sorted(listed ^ now):
        print(f"  {'+' if entry in now else '-'} {entry}")
    owed = changelog.owed(root, name, listed - now)
    problems += [
        f"{name}: users were shown `{changelog.name_of(entry)}`, so name it in an upgrade step in CHANGELOG.md: {entry}"
        for entry in owed
    ]
    if mode == "update":
        listing.write_text("".join(f"{entry}\n" for entry in sorted(now.union(owed))))
    elif listed != now:
        problems.append(f"{name}: the surface has changed as shown. If that is meant, build the target update_api.")
sys.stdout.flush()
sys.exit("\n".join(problems) or None)
