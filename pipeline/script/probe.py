# Describes this interpreter, one tab-separated fact a line.
import sys

sys.path[:] = [entry for entry in sys.path if entry]  # The project's own modules must not shadow the ones below.
import os
import site


def say(*fields):
    print("repro", *fields, sep="\t")


say("program", sys.executable)
say("version", sys.implementation.name, sys.version.replace("\n", " "))
installed = [os.path.realpath(p) + os.sep for p in (sys.prefix, sys.base_prefix, site.USER_BASE, *site.getsitepackages()) if p]
for folder in filter(os.path.isdir, sys.path):
    if not (os.path.realpath(folder) + os.sep).startswith(tuple(installed)):
        say("source", folder)  # From PYTHONPATH or a .pth file: it has no version that could be trusted.
        continue
    for name in sorted(os.listdir(folder)):
        entry = os.path.join(folder, name)
        if name.endswith(".py") and folder.endswith("-packages"):
            say("source", entry)
        if not name.endswith((".dist-info", ".egg-info", ".egg")):
            continue
        say("package", name)
        if os.path.exists(origin := os.path.join(entry, "direct_url.json")):
            import json

            with open(origin, encoding="utf-8") as file:
                origin = json.load(file)
            if origin.get("dir_info", {}).get("editable"):
                from urllib.parse import urlparse
                from urllib.request import url2pathname

                say("source", url2pathname(urlparse(origin["url"]).path))
            elif os.path.exists(record := os.path.join(entry, "RECORD")):
                say("source", record)  # Installed from a folder or a repository, perhaps again under one version.
