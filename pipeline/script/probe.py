# Describes this interpreter, one tab-separated fact a line.
import sys

search = [entry for entry in sys.path if entry]
import os

# The standard library is covered by the version, and the user's own modules must not shadow it here.
standard = os.path.dirname(os.__file__)
own = [standard, os.path.join(sys.base_prefix, "DLLs"), *([sys.prefix, sys.base_prefix] if os.name == "nt" else [])]
sys.path[:] = [entry for entry in search if entry in own or os.path.basename(entry) == "lib-dynload"]


def say(*fields: str) -> None:
    print("repro", *fields, sep="\t")


def editable_source(metadata: str) -> "str | None":
    """The folder that `pip install -e` left a package in, which need not be on the path."""
    name = os.path.join(metadata, "direct_url.json")
    if not os.path.isfile(name):
        return None
    with open(name, encoding="utf-8") as file:
        text = file.read()
    if '"editable"' not in text:  # Importing json takes as long as all the rest.
        return None
    import json

    origin = json.loads(text)
    if not origin.get("dir_info", {}).get("editable"):
        return None
    from urllib.parse import urlparse
    from urllib.request import url2pathname

    return url2pathname(urlparse(origin["url"]).path)


def describe(metadata: str) -> None:
    """Names a package as pip would install it. One from a folder or a URL may not be the package of that name on PyPI."""
    fields = {}
    for name in (os.path.join(metadata, "METADATA"), os.path.join(metadata, "PKG-INFO"), metadata):
        if os.path.isfile(name):
            with open(name, encoding="utf-8", errors="replace") as file:
                for line in file:
                    if not line.strip():
                        break
                    key, _, value = line.partition(":")
                    fields[key] = value.strip()
    installer = os.path.join(metadata, "INSTALLER")
    if os.path.isfile(installer):
        with open(installer, "rb") as marker:
            if marker.read().strip() == b"conda":
                return
    if "Name" in fields and "Version" in fields and fields["Name"].lower() not in described:
        described.add(fields["Name"].lower())
        installed = os.path.basename(os.path.dirname(metadata)) in ("site-packages", "dist-packages")
        published = installed and not os.path.exists(os.path.join(metadata, "direct_url.json"))
        say("software", "pip" if published else "local", fields["Name"] + "==" + fields["Version"])


def listing(folder: str) -> "list[str]":
    return sorted(os.listdir(folder)) if os.path.isdir(folder) else []


described: "set[str]" = set()  # Of two packages with one name, the first on the path is imported.
print()  # A start-up file may have left a line open.
say("program", sys.executable)
say("version", sys.implementation.name, sys.version.replace("\n", " "))
for name in ("PATH", "PYTHONPATH", "PYTHONHOME", "PYTHONNOUSERSITE", "PYTHONUSERBASE", "LD_LIBRARY_PATH"):
    if name in os.environ:
        say("variable", name + "=" + os.environ[name])  # The stage bypasses a shim, which may have set these.
for entry in search:
    if entry not in sys.path and os.path.exists(entry):
        say("modules", entry)
        for name in listing(entry):
            if name.endswith((".dist-info", ".egg-info")):
                describe(os.path.join(entry, name))
            source = name.endswith(".dist-info") and editable_source(os.path.join(entry, name))
            if source:
                say("modules", source)
for name in listing(os.path.join(sys.base_prefix, "conda-meta")):
    if name.endswith(".json"):
        say("package", name)  # conda also installs the C libraries.
        say("software", "conda", "=".join(name[: -len(".json")].rsplit("-", 2)))
